package dev.tapsight.jvm.loader;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * The classes that earlier runs have translated, in one file for each dex file. A debug build keeps its libraries in
 * dex files of their own, so a rebuild translates only the app's code again.
 */
final class ClassCache {
  private static final int HEADER_BYTES = 3 * Integer.BYTES;

  private final Path folder;
  private final Map<String, byte[]> classes = new ConcurrentHashMap<>();
  private final Map<String, OutputStream> files = new HashMap<>();

  /** Reads the files of these dex files, and deletes the others. */
  ClassCache(Path folder, Set<String> signatures) throws IOException {
    this.folder = folder;
    try (Stream<Path> listed = Files.list(folder)) {
      for (Path file : listed.toList()) {
        if (!signatures.contains(file.getFileName().toString()) || !read(ByteBuffer.wrap(Files.readAllBytes(file)))) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  /** Returns null if the class has not been translated. A class is loaded once, so its bytes are then dropped. */
  byte[] take(String name) {
    return classes.remove(name);
  }

  /** One write adds a whole entry, so that several devices can share the file. */
  synchronized void add(String signature, String name, byte[] bytes) {
    byte[] key = name.getBytes(StandardCharsets.UTF_8);
    ByteBuffer entry = ByteBuffer.allocate(HEADER_BYTES + key.length + bytes.length);
    entry.putInt(key.length).putInt(bytes.length).putInt(checksum(key, bytes)).put(key).put(bytes);
    try {
      if (!files.containsKey(signature)) {
        files.put(signature, new FileOutputStream(folder.resolve(signature).toFile(), true));
      }
      files.get(signature).write(entry.array());
    } catch (IOException unwritable) {
      files.put(signature, OutputStream.nullOutputStream()); // The next run translates the class again.
    }
  }

  /** Returns false if the file is damaged, as it is when a process was killed while it wrote. */
  private boolean read(ByteBuffer file) {
    while (file.remaining() >= HEADER_BYTES) {
      int keyLength = file.getInt();
      int length = file.getInt();
      int expected = file.getInt();
      if (keyLength < 0 || length < 0 || (long) keyLength + length > file.remaining()) {
        return false;
      }
      byte[] key = new byte[keyLength];
      byte[] bytes = new byte[length];
      file.get(key).get(bytes);
      if (checksum(key, bytes) != expected) {
        return false;
      }
      classes.put(new String(key, StandardCharsets.UTF_8), bytes);
    }
    return !file.hasRemaining();
  }

  private static int checksum(byte[] key, byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(key);
    checksum.update(bytes);
    return (int) checksum.getValue();
  }
}
