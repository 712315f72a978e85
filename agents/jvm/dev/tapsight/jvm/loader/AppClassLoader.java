package dev.tapsight.jvm.loader;

import dev.tapsight.jvm.Ending;
import dev.tapsight.jvm.Main;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.dex.DexClasses;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/** Loads the app's classes from its dex files. The app sees Java and Android, but none of the device's libraries. */
public final class AppClassLoader extends URLClassLoader {
  /** What Android's boot class path has, and what the app's redirected calls need. */
  private static final Pattern PLATFORM =
      Pattern.compile("(android|com\\.android|dalvik|libcore|java|javax|jdk|sun)\\..*|"
          + "org\\.(json|w3c\\.dom|xml\\.sax|xmlpull|apache\\.http|ccil|kxml2)\\..*|dev\\.tapsight\\.jvm\\..*");
  /** Of those, what an app may well have its own copy of, and a phone does not have. */
  private static final Pattern BUNDLED = Pattern.compile("javax\\.(inject|annotation)\\..*|com\\.android\\.tools\\..*");
  private static final CompletableFuture<AppClassLoader> INSTANCE = new CompletableFuture<>();

  private static volatile long lastLoadNanos = System.nanoTime();

  static {
    registerAsParallelCapable();
  }

  private final DexClasses classes;
  private final ClassCache cache;

  private AppClassLoader(Path apk, Path cacheFolder) throws IOException {
    super(new URL[] {apk.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    try (ZipFile zip = new ZipFile(apk.toFile())) {
      classes = new DexClasses(zip, ClassLoader.getSystemClassLoader());
    }
    cache = new ClassCache(cacheFolder, classes.signatures());
  }

  /** Reads the APK while Android starts. */
  public static void openInBackground(Path apk, Path cacheFolder) {
    Main.startThread("dex", () -> {
      try {
        INSTANCE.complete(new AppClassLoader(apk, cacheFolder));
      } catch (IOException | RuntimeException unreadable) {
        INSTANCE.completeExceptionally(new LinkageError("the APK's code cannot be read: " + unreadable));
      }
    });
  }

  /** When a class was last loaded. Until then, the app has been making progress. */
  public static long lastLoadNanos() {
    return lastLoadNanos;
  }

  public static AppClassLoader get() {
    return INSTANCE.join();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded == null && PLATFORM.matcher(name).matches() && !BUNDLED.matcher(name).matches()) {
        loaded = platformClass(name);
      }
      return loaded == null ? findClass(name) : loaded;
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String type = "L".concat(name.replace('.', '/')).concat(";");
    String signature = classes.signatureOf(type);
    if (signature == null) {
      throw Ending.asOnAPhone(new ClassNotFoundException(name));
    }
    if ("com.google.android.gms.common.api.GoogleApi".equals(name)) {
      Reports.gap("Google Play services");
    }
    byte[] bytes = cache.take(name);
    if (bytes == null) {
      bytes = classes.translate(type, output -> Redirects.apply(name, output));
      cache.add(signature, name, bytes);
    }
    lastLoadNanos = System.nanoTime();
    return defineClass(name, bytes, 0, bytes.length);
  }

  private static Class<?> platformClass(String name) {
    try {
      return ClassLoader.getSystemClassLoader().loadClass(name);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }
}
