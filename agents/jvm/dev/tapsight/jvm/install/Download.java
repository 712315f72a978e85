package dev.tapsight.jvm.install;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.LongConsumer;

/** One pinned jar. A file has its final name only once its checksum is right. */
record Download(String repository, String coordinates, long size, String sha256) {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int MAX_TRIES = 3;

  /** Reads a line of jars.txt. */
  static Download parse(String line) {
    String[] words = line.split(" +");
    return new Download(words[0], words[1], Long.parseLong(words[2]), words[3]);
  }

  static void useProxyPassword(String user, String password) {
    System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    Authenticator.setDefault(new Authenticator() {
      @Override
      protected PasswordAuthentication getPasswordAuthentication() {
        return getRequestorType() == RequestorType.PROXY ? new PasswordAuthentication(user, password.toCharArray())
                                                         : null;
      }
    });
  }

  String artifact() {
    return coordinates.split(":")[1];
  }

  String fileName() {
    return artifact() + "-" + coordinates.split(":")[2] + ".jar";
  }

  /** `progress` gets the number of bytes that are there. */
  void fetch(Path folder, MavenSettings maven, LongConsumer progress) throws IOException {
    String[] parts = coordinates.split(":");
    String path = String.join("/", parts[0].replace('.', '/'), parts[1], parts[2], fileName());
    Path partial = folder.resolve(fileName() + ".part");
    if (isWhole(maven.localRepository().resolve(path))) {
      Files.copy(maven.localRepository().resolve(path), partial, StandardCopyOption.REPLACE_EXISTING);
    }
    for (int tries = 1; !isWhole(partial); tries++) {
      MavenSettings.Repository source = maven.repository(repository);
      URI url = source.url().resolve(path);
      try {
        resume(url, source, partial, progress);
      } catch (IOException failed) {
        if (tries == MAX_TRIES) {
          throw new IOException("could not download " + url + ": " + failed, failed);
        }
      }
    }
    Files.move(partial, folder.resolve(fileName()), StandardCopyOption.ATOMIC_MOVE);
  }

  private void resume(URI url, MavenSettings.Repository source, Path partial, LongConsumer progress)
      throws IOException {
    long have = Files.exists(partial) && Files.size(partial) < size ? Files.size(partial) : 0;
    HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection(source.proxy());
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    if (have > 0) {
      connection.setRequestProperty("Range", "bytes=" + have + "-");
    }
    if (!source.authorization().isEmpty()) {
      connection.setRequestProperty("Authorization", source.authorization());
    }
    int status = connection.getResponseCode();
    if (status != HttpURLConnection.HTTP_OK && status != HttpURLConnection.HTTP_PARTIAL) {
      throw new IOException("HTTP " + status);
    }
    have = status == HttpURLConnection.HTTP_OK ? 0 : have;
    try (InputStream in = connection.getInputStream();
         OutputStream out = Files.newOutputStream(partial, StandardOpenOption.CREATE,
             have > 0 ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING)) {
      byte[] buffer = new byte[1 << 16];
      for (int count = in.read(buffer); count >= 0 && have < size; count = in.read(buffer)) {
        out.write(buffer, 0, count);
        have += count;
        progress.accept(have);
      }
    }
    if (have < size) {
      throw new IOException("the connection ended early");
    }
    if (!isWhole(partial)) {
      Files.delete(partial);
      throw new IOException("its checksum is not the pinned one");
    }
  }

  private boolean isWhole(Path file) throws IOException {
    if (!Files.isRegularFile(file) || Files.size(file) != size) {
      return false;
    }
    try (DigestInputStream in =
             new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("SHA-256"))) {
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest()).equals(sha256);
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
