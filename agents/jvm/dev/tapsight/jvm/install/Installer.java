package dev.tapsight.jvm.install;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Downloads the pinned jars and links the framework. It is written in Java so that it trusts the same certificates as
 * the user's Maven and Gradle. Each line that it prints shows its progress, and a failure's last line is the cause.
 */
public final class Installer {
  private static final int BAR_WIDTH = 24;
  private static final int MEGABYTE = 1_000_000;

  private static String shown = "";

  private Installer() {}

  /** Takes the folder for the downloads, and the runtime's folder, which has this jar as device.jar. */
  public static void main(String[] arguments) throws InterruptedException {
    try {
      install(Path.of(arguments[0]), Path.of(arguments[1]));
    } catch (IOException | IllegalArgumentException failed) {
      System.out.println(failed.getMessage());
      System.exit(1);
    }
  }

  private static void install(Path downloads, Path runtime) throws IOException, InterruptedException {
    List<Download> jars;
    try (InputStream list = Installer.class.getResourceAsStream("/jars.txt")) {
      jars = new String(list.readAllBytes(), StandardCharsets.UTF_8)
                 .lines()
                 .filter(line -> line.matches("\\w.*"))
                 .map(Download::parse)
                 .toList();
    }
    download(jars.stream().filter(jar -> !Files.exists(downloads.resolve(jar.fileName()))).toList(), downloads);
    // The first two are only unpacked: Android itself, and its fonts.
    List<String> paths =
        new ArrayList<>(jars.stream().map(jar -> downloads.resolve(jar.fileName()).toString()).toList());
    String android = paths.remove(0);
    String fonts = paths.remove(0);
    paths.add(0, runtime.resolve("device.jar").toString());
    String libraries = String.join(File.pathSeparator, paths);
    show("Preparing Android");
    Process linker = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx1g",
        "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", libraries + File.pathSeparator + android,
        "dev.tapsight.jvm.link.Linker", android, fonts, runtime.toString())
                         .redirectErrorStream(true)
                         .start();
    Runtime.getRuntime().addShutdownHook(new Thread(linker::destroyForcibly));
    String output = new String(linker.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (linker.waitFor() != 0) {
      throw new IOException("could not prepare Android: " + output.replaceAll("\\s+", " "));
    }
    paths.add(1, runtime.resolve("android.jar").toString());
    Files.writeString(runtime.resolve("classpath.new"), String.join(File.pathSeparator, paths));
    Files.move(runtime.resolve("classpath.new"), runtime.resolve("classpath"));
  }

  private static void download(List<Download> missing, Path folder) throws IOException {
    long total = missing.stream().mapToLong(Download::size).sum();
    long done = 0;
    for (Download jar : missing) {
      long before = done;
      jar.fetch(folder, new MavenSettings(), bytes -> {
        int filled = (int) ((before + bytes) * BAR_WIDTH / total);
        show(String.format("Downloading Android [%-" + BAR_WIDTH + "s] %d of %d MB",
            "#".repeat(Math.min(filled, BAR_WIDTH)), (before + bytes) / MEGABYTE, total / MEGABYTE));
      });
      done += jar.size();
    }
  }

  private static void show(String line) {
    if (!line.equals(shown)) {
      shown = line;
      System.out.println(line);
    }
  }
}
