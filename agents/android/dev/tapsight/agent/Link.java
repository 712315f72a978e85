package dev.tapsight.agent;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One connection from the host. A thread reads it all the time, since the host closes it to cancel a request. */
final class Link {
  private final OutputStream out;
  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
  private final CountDownLatch dropped = new CountDownLatch(1);

  Link(final InputStream in, OutputStream out) {
    this.out = out;
    new Thread("link reader") {
      @Override
      public void run() {
        readLines(new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8)));
      }
    }.start();
  }

  /** Milliseconds on a clock that only goes forward. */
  static long now() {
    return System.nanoTime() / 1000000;
  }

  private void readLines(BufferedReader lines) {
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        requests.add(line);
      }
    } catch (IOException closed) {
      requests.clear();
    }
    dropped.countDown();
    requests.add("");
  }

  /** Waits for the next request. Throws once the link has dropped, so that queued input is never played. */
  String take() throws IOException, InterruptedException {
    String request = requests.take();
    checkConnected();
    return request;
  }

  /** Throws if the link has dropped. */
  void checkConnected() throws IOException, InterruptedException {
    waitUntil(now());
  }

  /** Waits for an instant of {@link #now}. Throws if the link drops first. */
  void waitUntil(long instant) throws IOException, InterruptedException {
    if (dropped.await(instant - now(), TimeUnit.MILLISECONDS)) {
      throw new IOException("the link dropped");
    }
  }

  void send(String line) throws IOException {
    out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
  }
}
