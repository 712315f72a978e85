package dev.tapsight.jvm.link;

import dev.tapsight.jvm.patches.Patches;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** Makes the files that the device runs from, out of Robolectric's jars. It runs with those jars on its class path. */
public final class Linker {
  /** The parts of Android that only the system's own processes run. */
  private static final Pattern UNUSED =
      Pattern.compile("android/car/.*|com/android/(server/(?!LocalServices|SystemConfig|.*Flags)|car/).*");
  private static final Pattern RESOURCES = Pattern.compile("res/.*|assets/.*|resources\\.arsc|AndroidManifest\\.xml");
  private static final Pattern NATIVE_FILES = Pattern.compile("icu/.*|hyphen-data/.*|fonts/.*");

  private final ZipFile android;
  private final Shadows shadows = Shadows.install();
  private final Replacements replacements = new Replacements(Patches.ALL);
  private final Set<String> used = ConcurrentHashMap.newKeySet();
  private final Set<String> shadowedNames = new HashSet<>();
  private final Map<String, Boolean> instrumented = new ConcurrentHashMap<>();

  private Linker(ZipFile android) {
    this.android = android;
    org.robolectric.Shadows provider = new org.robolectric.Shadows();
    provider.getShadows().forEach(shadow -> shadowedNames.add(shadow.getKey().replace('$', '.')));
    provider.getShadowPickerMap().keySet().forEach(name -> shadowedNames.add(name.replace('$', '.')));
  }

  /** Takes Android's jar, the jar with the fonts, and an empty folder to fill. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[2]);
    try (ZipFile android = new ZipFile(arguments[0]); ZipFile fonts = new ZipFile(arguments[1])) {
      new Linker(android).write(folder);
      extract(android, NATIVE_FILES, folder);
      extract(fonts, Pattern.compile("fonts/.*"), folder);
      extract(android, Pattern.compile("native/" + NativeRuntime.platformFolder() + "/.*"), folder);
    }
  }

  private void write(Path folder) throws IOException {
    try (ZipOutputStream classes = create(folder.resolve("android.jar"));
         ZipOutputStream resources = create(folder.resolve("framework-res.apk"))) {
      android.stream().filter(entry -> !entry.isDirectory()).toList().parallelStream().forEach(entry -> {
        String name = entry.getName();
        if (RESOURCES.matcher(name).matches()) {
          store(resources, name, read(entry));
        } else if (!UNUSED.matcher(name).matches() && !NATIVE_FILES.matcher(name).matches()
            && !name.startsWith("native/") && !name.startsWith("META-INF/")) {
          store(classes, name, name.endsWith(".class") ? link(read(entry)) : read(entry));
        }
      });
    }
    List<String> unused = new ArrayList<>(replacements.describe());
    unused.removeAll(used);
    if (!unused.isEmpty()) {
      throw new IllegalStateException("these replace no method: " + unused);
    }
  }

  private byte[] link(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
    new ClassLinker(node, shadowedClass(node.name), shadows, replacements).link(isInstrumented(node.superName), used);
    EmptyAnswers.apply(node);
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    return writer.toByteArray();
  }

  private Class<?> shadowedClass(String internalName) {
    String name = internalName.replace('/', '.');
    try {
      return shadowedNames.contains(name.replace('$', '.')) ? Class.forName(name, false, getClass().getClassLoader())
                                                            : null;
    } catch (ClassNotFoundException | LinkageError unusable) {
      return null;
    }
  }

  private boolean isInstrumented(String name) {
    return name != null && instrumented.computeIfAbsent(name, key -> {
      ZipEntry entry = android.getEntry(name + ".class");
      return entry != null
          && List.of(new ClassReader(read(entry)).getInterfaces())
                 .contains("org/robolectric/internal/bytecode/ShadowedObject");
    });
  }

  private byte[] read(ZipEntry entry) {
    try {
      return android.getInputStream(entry).readAllBytes();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  private static ZipOutputStream create(Path file) throws IOException {
    return new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 20));
  }

  /** Without compression, which would cost time at each start. */
  private static void store(ZipOutputStream zip, String name, byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(bytes.length);
    entry.setCrc(checksum.getValue());
    try {
      synchronized (zip) {
        zip.putNextEntry(entry);
        zip.write(bytes);
      }
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  private static void extract(ZipFile jar, Pattern names, Path folder) throws IOException {
    for (ZipEntry entry : jar.stream().toList()) {
      if (!entry.isDirectory() && names.matcher(entry.getName()).matches()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(jar.getInputStream(entry), file);
      }
    }
  }
}
