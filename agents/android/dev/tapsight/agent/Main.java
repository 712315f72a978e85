package dev.tapsight.agent;

import android.content.Context;
import android.net.LocalServerSocket;
import android.net.LocalSocket;
import android.os.Build;
import android.os.Looper;
import android.os.Process;
import android.system.Os;
import android.util.DisplayMetrics;
import android.util.Log;
import java.util.UUID;

/**
 * Run by app_process, with the idle time in milliseconds. It prints one line, "ready SOCKET" or "error CAUSE", and then
 * nothing more, since the host closes that stream.
 */
public final class Main {
  private Main() {}

  /** The entry point. */
  public static void main(final String[] arguments) throws Exception {
    if (Process.myUid() == 0) {
      Os.setuid(ShellContext.UID); // The clipboard refuses root.
    }
    Looper.prepareMainLooper();
    final Context context = contextOrNull();
    new Thread("agent") {
      @Override
      public void run() {
        try {
          Platform platform = new DevicePlatform(context);
          // If a vendor's code throws in these calls, fail now, so that the host falls back to the stock commands.
          platform.windows();
          platform.display().getRealMetrics(new DisplayMetrics());
          Agent agent = new Agent(platform);
          // The name is random, since any app could bind a known name first.
          String name = "tapsight_agent_" + UUID.randomUUID();
          acceptInBackground(new LocalServerSocket(name), agent);
          System.out.println("ready " + name);
          agent.awaitEnd(Long.parseLong(arguments[0]));
        } catch (Exception | LinkageError fault) {
          System.out.println("error " + fault.toString().replace('\n', ' '));
        }
        // Exit without disconnect(), which would restore the rotation that the device had at the start.
        System.exit(0);
      }
    }.start();
    Looper.loop();
  }

  private static Context contextOrNull() {
    try {
      // Given a context, the display code of ONYX readers asks for settings that the shell may not read.
      return "ONYX".equalsIgnoreCase(Build.BRAND) ? null : ShellContext.create();
    } catch (Exception | LinkageError fault) {
      Log.w("tapsight", "there will be no clipboard", fault);
      return null;
    }
  }

  private static void acceptInBackground(final LocalServerSocket server, final Agent agent) {
    new Thread("accept") {
      @Override
      public void run() {
        try {
          while (true) {
            LocalSocket peer = server.accept();
            agent.accept(peer.getPeerCredentials().getUid(), peer.getInputStream(), peer.getOutputStream(), peer);
          }
        } catch (java.io.IOException fault) {
          agent.end();
        }
      }
    }.start();
  }
}
