package dev.tapsight.lab;

import android.content.Context;
import android.graphics.Bitmap;
import android.os.Bundle;
import android.view.Display;
import android.view.InputEvent;
import android.view.MotionEvent;
import dev.tapsight.agent.Agent;
import dev.tapsight.agent.Platform;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/** Stands in for app_process: it runs the agent's own classes, on this device's implementation of their platform. */
final class AgentProcess implements Platform {
  static final AtomicReference<AgentProcess> SLOT = new AtomicReference<>();

  private final Phone phone;
  private final List<Socket> peers = new CopyOnWriteArrayList<>();
  private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final Path socketFile;
  private volatile boolean frozen;

  private AgentProcess(Phone phone) throws IOException {
    this.phone = phone;
    socketFile = phone.root.resolve("sockets/tapsight_agent_" + UUID.randomUUID());
  }

  static void run(Phone phone, Call call) throws Exception {
    Path jar = Path.of(call.classPath);
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      if (zip.getEntry("classes.dex") == null || !call.has("dev.tapsight.agent.Main") || phone.is("agent", "broken")
          || Files.getPosixFilePermissions(jar).contains(PosixFilePermission.OWNER_WRITE)) {
        call.fail(134, "Aborted");
        return;
      }
    }
    call.print("WARNING: linker: unused DT entry\n");
    AgentProcess process = new AgentProcess(phone);
    if (phone.is("slot", "taken") || !SLOT.compareAndSet(null, process)) {
      process.server.close();
      call.print(
          "error java.lang.IllegalStateException: UiAutomationService IAccessibilityServiceClient@1already registered!\n");
      return;
    }
    try {
      Agent agent = new Agent(process);
      Files.writeString(process.socketFile, String.valueOf(process.server.getLocalPort()));
      new Thread(() -> process.accept(agent)).start();
      call.print("ready " + process.socketFile.getFileName() + "\n");
      agent.awaitEnd(Long.parseLong(call.word(2)));
    } finally {
      process.kill();
    }
  }

  static void killIfNamed(String pattern) throws IOException {
    AgentProcess agent = SLOT.get();
    if (agent != null && Pattern.compile(pattern).matcher("app_process / dev.tapsight.agent.Main").find()) {
      agent.kill();
    }
  }

  /** From now on it takes no connection, reads no screen and sends no input, until it is killed. */
  void freeze() {
    frozen = true;
  }

  private void waitWhileFrozen() {
    while (frozen && SLOT.get() == this) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  private void accept(Agent agent) {
    try {
      while (true) {
        Socket peer = server.accept();
        peer.setTcpNoDelay(true);
        peers.add(peer);
        waitWhileFrozen();
        agent.accept(Integer.parseInt(phone.switches.getOrDefault("peer-uid", "2000")), peer.getInputStream(),
            peer.getOutputStream(), peer);
      }
    } catch (IOException ended) {
      return;
    }
  }

  /** After this its threads can reach nothing, as if they had died. */
  void kill() throws IOException {
    if (SLOT.compareAndSet(this, null)) {
      phone.events.listener = null;
      Files.deleteIfExists(socketFile);
      server.close();
      for (Socket peer : peers) {
        peer.close();
      }
    }
  }

  @Override
  public List<Window> windows() throws Exception {
    waitWhileFrozen();
    return Phone.onMain(()
                            -> phone.windows.listed()
                                   .stream()
                                   .map(pane
                                       -> new Window(pane.type(), phone.windows.regionOf(pane), pane.active(),
                                           phone.windows.rootOf(pane)))
                                   .toList());
  }

  @Override
  public void listen(Listener listener) {
    phone.events.listener = listener;
  }

  @Override
  public boolean inject(InputEvent event) throws Exception {
    if (phone.is("inject", "forbidden")) {
      throw new SecurityException("Injecting to another application requires INJECT_EVENTS permission");
    }
    waitWhileFrozen();
    boolean taken = SLOT.get() == this && Phone.onMain(() -> phone.windows.inject(event));
    while (event instanceof MotionEvent touch && phone.is("stall", MotionEvent.actionToString(touch.getAction()))) {
      Thread.sleep(10);
    }
    return taken;
  }

  @Override
  public Bitmap screenshot() {
    try {
      return Phone.onMain(phone.windows::screenshot);
    } catch (Exception fault) {
      throw new IllegalStateException(fault);
    }
  }

  @Override
  public Display display() {
    return Windows.display();
  }

  @Override
  public Context context() {
    return phone.application;
  }

  @Override
  public Bundle callProvider(String authority, String method, String argument) {
    return authority.equals(Phone.PERCH + ".tapsight") ? phone.kit.call(method, argument, null) : null;
  }
}
