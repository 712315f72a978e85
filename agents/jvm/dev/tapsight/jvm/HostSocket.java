package dev.tapsight.jvm;

import dev.tapsight.agent.Agent;
import dev.tapsight.jvm.web.Browser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Accepts the host's connections, on the listening socket that it has passed as standard input. The first byte tells
 * what a connection is: 'A' for the agent's requests, 'B' for the browser behind WebViews, or 'L' for the lifeline,
 * without which the JVM ends.
 */
final class HostSocket {
  private static final AtomicInteger LIFELINES = new AtomicInteger();

  private HostSocket() {}

  /** `agent` completes once Android is up. */
  static void listen(CompletableFuture<Agent> agent) throws IOException {
    ServerSocketChannel server = (ServerSocketChannel) System.inheritedChannel();
    Main.startThread("accept", () -> {
      while (true) {
        SocketChannel peer = server.accept();
        Main.startThread("connection", () -> serve(peer, agent));
      }
    });
  }

  private static void serve(SocketChannel peer, CompletableFuture<Agent> agent) throws Exception {
    InputStream in = inputOf(peer);
    OutputStream out = Channels.newOutputStream(peer);
    int kind = in.read();
    if (kind == 'B') {
      agent.get();
      Browser.serve(in, out);
      return;
    }
    if (kind == 'A') {
      agent.get().accept(0, in, out, peer);
      return;
    }
    int number = LIFELINES.incrementAndGet();
    Ending.RESULT.thenRun(() -> signal(out));
    try {
      // A host that hands the device over says how many milliseconds the next one may take to connect.
      String handOver = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      peer.close();
      Thread.sleep(handOver.isEmpty() ? 0 : Long.parseLong(handOver));
    } finally {
      if (LIFELINES.get() == number) {
        Runtime.getRuntime().halt(0);
      }
    }
  }

  private static void signal(OutputStream lifeline) {
    try {
      lifeline.write('\n');
    } catch (IOException handedOver) {
      return;
    }
  }

  /** A stream that is made from the socket itself would block writing while it waits to read. */
  private static InputStream inputOf(SocketChannel peer) {
    return Channels.newInputStream(new ReadableByteChannel() {
      @Override
      public int read(ByteBuffer buffer) throws IOException {
        return peer.read(buffer);
      }

      @Override
      public boolean isOpen() {
        return peer.isOpen();
      }

      @Override
      public void close() throws IOException {
        peer.close();
      }
    });
  }
}
