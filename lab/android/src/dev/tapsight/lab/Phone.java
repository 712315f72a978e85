package dev.tapsight.lab;

import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.app.Application;
import android.content.Intent;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.net.Uri;
import android.os.Handler;
import android.os.Looper;
import android.util.Log;
import android.view.accessibility.AccessibilityEvent;
import dev.tapsight.apps.App;
import dev.tapsight.apps.ComposePerch;
import dev.tapsight.apps.Launcher;
import dev.tapsight.apps.Perch;
import dev.tapsight.apps.Settings;
import dev.tapsight.kit.Tapsight;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.robolectric.Robolectric;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.shadows.ShadowBinder;

/** What a phone's system does above the framework: it runs one app at a time, sleeps and locks. */
final class Phone {
  static final String PERCH = "dev.tapsight.perch";
  static final String LAUNCHER = "com.android.launcher3";
  static final Map<String, Class<? extends App>> APPS =
      Map.of(PERCH, Perch.class, "com.android.settings", Settings.class, LAUNCHER, Launcher.class);

  final Path root;
  final Application application = RuntimeEnvironment.getApplication();
  final Logbook log = new Logbook();
  final Windows windows;
  final Events events;
  final Tapsight kit;
  /** The faults and traits that a test has set with `lab set`. */
  final Map<String, String> switches = new ConcurrentHashMap<>();
  /** The system's settings that are not as on a new device. */
  final Map<String, String> settings = new ConcurrentHashMap<>();
  final Map<String, Boolean> installed = new TreeMap<>();
  volatile String front = "";
  volatile int pid = 4000;
  private ActivityController<? extends App> controller;

  Phone(Path root) {
    this.root = root;
    application.getApplicationInfo().flags |= ApplicationInfo.FLAG_DEBUGGABLE;
    ShadowBinder.setCallingUid(2000);
    kit = Robolectric.buildContentProvider(Tapsight.class).create().get();
    events = new Events(application);
    windows = new Windows(this);
    APPS.forEach((name, type) -> {
      PackageInfo info = new PackageInfo();
      info.packageName = name;
      info.applicationInfo = new ApplicationInfo();
      info.applicationInfo.packageName = name;
      info.applicationInfo.nonLocalizedLabel = type.getSimpleName();
      shadowOf(application.getPackageManager()).installPackage(info);
      installed.put(name, name.equals(PERCH));
    });
    launch(PERCH, null);
  }

  static <T> T onMain(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    new Handler(Looper.getMainLooper()).post(task);
    return task.get();
  }

  boolean is(String name, String value) {
    return value.equals(switches.get(name));
  }

  App app() {
    return controller.get();
  }

  /** Ends the app in front, unless it is the one asked for and no link is given. */
  void launch(String name, Uri link) {
    if (name.equals(front) && link == null) {
      return;
    }
    windows.hideKeyboard();
    if (controller != null) {
      log.drain(pid);
      windows.closeDialogs();
      controller.pause().stop().destroy();
    }
    front = name;
    pid++;
    log.add(Logbook.SYSTEM, Log.INFO, "ActivityManager", "Start proc " + pid + ":" + name + "/u0a100 for top-activity");
    String toolkit = switches.getOrDefault("toolkit", "views");
    Class<? extends App> type = PERCH.equals(name) && "compose".equals(toolkit) ? ComposePerch.class : APPS.get(name);
    controller = Robolectric.buildActivity(type, new Intent(Intent.ACTION_VIEW, link));
    controller.get().attachTo(root, pid, toolkit);
    controller.setup();
    events.send(new AccessibilityEvent(AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED));
  }

  /** Starts the app in front again under the current settings, as a change of configuration does. */
  void reconfigure() {
    String name = front;
    Uri link = controller.get().getIntent().getData();
    windows.rotate(Windows.display().getRotation());
    front = "";
    pid--;
    launch(name, link);
  }

  void stop(String name) {
    if (name.equals(front)) {
      launch(LAUNCHER, null);
    }
  }

  /** Logs it as Android's runtime does, and ends the app. */
  void crash(RuntimeException uncaught) {
    log.drain(pid);
    log.add(pid, Log.ERROR, "AndroidRuntime",
        "FATAL EXCEPTION: main\nProcess: " + front + ", PID: " + pid + "\n" + Log.getStackTraceString(uncaught));
    stop(front);
  }

  /** Once for each turn of the main loop. */
  void tick() {
    Activity activity = controller.get();
    if (activity.isFinishing()) {
      stop(front);
    }
    Intent asked = shadowOf(application).getNextStartedActivity();
    if (asked != null) {
      launch(asked.getPackage(), null);
    }
    log.drain(pid);
    windows.tick();
    events.drain();
  }
}
