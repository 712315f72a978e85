package dev.tapsight.lab;

import android.util.Log;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Runs the device's programs for command.py, which the stand-in adbd's shell finds under their names. */
final class CommandServer {
  private final Phone phone;

  CommandServer(Phone phone) {
    this.phone = phone;
  }

  /** Gives the port. */
  int start() throws IOException {
    ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    new Thread(() -> {
      try (server) {
        while (true) {
          Socket client = server.accept();
          new Thread(() -> serve(client)).start();
        }
      } catch (IOException fault) {
        throw new IllegalStateException(fault);
      }
    }).start();
    return server.getLocalPort();
  }

  private void serve(Socket client) {
    try (client) {
      client.setTcpNoDelay(true);
      String request = new String(client.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      Call call = new Call(
          List.of(request.split("\0", -1)), new DataOutputStream(new BufferedOutputStream(client.getOutputStream())));
      try {
        run(call);
      } catch (Exception fault) {
        call.fail(255, "Exception occurred while executing '" + call.name + "':\n" + Log.getStackTraceString(fault));
      }
      call.end();
    } catch (IOException gone) {
      return;
    }
  }

  private void run(Call call) throws Exception {
    if (SettingsCommands.takes(call)) {
      new SettingsCommands(phone).run(call);
      return;
    }
    switch (call.name) {
      case "app_process" -> AgentProcess.run(phone, call);
      case "pkill" -> AgentProcess.killIfNamed(call.after("-f"));
      case "input" -> new InputCommand(phone).run(call);
      case "uiautomator" -> new DumpCommand(phone).run(call);
      case "am", "pm", "cmd", "content", "pidof" -> new AppCommands(phone).run(call);
      case "lab" -> new LabCommand(phone).run(call);
      case "logcat" -> phone.log.follow(call.after("-T"), call);
      default -> new SystemCommands(phone).run(call);
    }
  }
}
