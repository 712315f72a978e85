package dev.tapsight.jvm;

import android.app.ActivityThread;
import android.os.Looper;
import dev.tapsight.agent.Agent;
import dev.tapsight.jvm.link.NativeRuntime;
import dev.tapsight.jvm.link.Shadows;
import dev.tapsight.jvm.loader.AppClassLoader;
import dev.tapsight.jvm.net.UrlConnection;
import dev.tapsight.jvm.patches.LogPatches;
import dev.tapsight.jvm.security.KeyStoreProvider;
import dev.tapsight.jvm.system.Phone;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.json.JSONObject;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.util.TempDirectory;

/** Runs one app's process, with Android's own main loop. docs/jvm.md has the design. */
public final class Main {
  /** The work of a thread. */
  public interface Task {
    void run() throws Exception;
  }

  /** The device's own threads, as opposed to the app's. */
  static final ThreadGroup THREADS = new ThreadGroup("device");

  private Main() {}

  /** Takes the runtime's folder, the app's folder, and the folder for translated classes. */
  public static void main(String[] arguments) throws Exception {
    KeyStoreProvider.install(); // Java reads its list of providers only once.
    CompletableFuture<Agent> agent = new CompletableFuture<>();
    HostSocket.listen(agent);
    Path folder = Path.of(arguments[1]);
    AppClassLoader.openInBackground(folder.resolve("base.apk"), Path.of(arguments[2]));
    try {
      Shadows.install();
      RuntimeEnvironment.setTempDirectory(new TempDirectory("device"));
      RuntimeEnvironment.setApplicationSupplier(ActivityThread::currentApplication);
      NativeRuntime.load(Path.of(arguments[0]));
      UrlConnection.install();
      Phone.boot(folder, new JSONObject(Files.readString(folder.resolve("start.json"))),
          () -> agent.complete(new Agent(new JvmPlatform())));
      LogPatches.captureStandardStreams();
      Thread.setDefaultUncaughtExceptionHandler(Ending::crash);
      ActivityThread.main(new String[0]);
    } catch (Throwable thrown) {
      if (!agent.isDone()) {
        thrown.printStackTrace(LogPatches.STANDARD_ERROR);
        Runtime.getRuntime().halt(1);
      }
      Thread main = Looper.getMainLooper().getThread();
      main.getUncaughtExceptionHandler().uncaughtException(main, thrown);
      if (!Ending.RESULT.isDone()) { // The app has a handler of its own.
        Ending.crash(main, thrown);
      }
      Ending.exit("");
    }
  }

  /** A thread of the device's own, for an executor. */
  public static Thread newThread(Runnable work) {
    return new Thread(THREADS, work, "executor");
  }

  /** Starts a thread of the device's own. */
  public static void startThread(String name, Task task) {
    new Thread(THREADS, () -> {
      try {
        task.run();
      } catch (Exception failed) {
        failed.printStackTrace(LogPatches.STANDARD_ERROR);
      }
    }, name).start();
  }
}
