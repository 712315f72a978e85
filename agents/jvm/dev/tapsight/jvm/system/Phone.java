package dev.tapsight.jvm.system;

import android.app.IActivityManager;
import android.app.IActivityTaskManager;
import android.app.IAlarmManager;
import android.app.IApplicationThread;
import android.app.INotificationManager;
import android.app.ISearchManager;
import android.app.IUriGrantsManager;
import android.app.job.IJobScheduler;
import android.content.Context;
import android.content.IClipboard;
import android.content.IContentService;
import android.content.pm.IPackageManager;
import android.content.pm.ProviderInfoList;
import android.content.res.CompatibilityInfo;
import android.hardware.display.IDisplayManager;
import android.os.Binder;
import android.os.Bundle;
import android.os.IInterface;
import android.os.Parcel;
import android.os.Parcelable;
import android.os.RemoteException;
import android.os.SystemClock;
import android.os.SystemProperties;
import android.permission.IPermissionManager;
import android.view.IWindowManager;
import android.view.accessibility.IAccessibilityManager;
import com.android.internal.view.IInputMethodManager;
import dev.tapsight.jvm.window.Accessibility;
import dev.tapsight.jvm.window.Display;
import dev.tapsight.jvm.window.Input;
import dev.tapsight.jvm.window.Keyboard;
import dev.tapsight.jvm.window.WindowService;
import dev.tapsight.jvm.window.Windows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.json.JSONObject;
import org.robolectric.shadows.ShadowServiceManager;

/**
 * The system's side of a phone with one app. Each service implements Android's own binder interface, so the app's side
 * is Android's unchanged code.
 */
public final class Phone {
  public static final int UID = 10100;
  public static final int PID = (int) ProcessHandle.current().pid();

  public static final Accessibility ACCESSIBILITY = new Accessibility();
  public static final Broadcasts BROADCASTS = new Broadcasts();
  public static final Conditions CONDITIONS = new Conditions();
  public static final Display DISPLAY = new Display();
  public static final Input INPUT = new Input();
  public static final Keyboard KEYBOARD = new Keyboard();
  public static final Launcher LAUNCHER = new Launcher();
  public static final Packages PACKAGES = new Packages();
  public static final Permissions PERMISSIONS = new Permissions();
  public static final Tasks TASKS = new Tasks();
  public static final Windows WINDOWS = new Windows();
  static final Notifications NOTIFICATIONS = new Notifications();
  static final Services SERVICES = new Services();

  /** A call into the app, which cannot fail since the app is in this process. */
  public interface AppCall {
    void run() throws RemoteException;
  }

  /** The app's side of the system. Each call only queues a message for its main thread. */
  static volatile IApplicationThread app;
  private static Path appFolder;
  private static Runnable onStart;

  private Phone() {}

  /** Registers the services. `started` runs once the main thread has its looper. */
  public static void boot(Path folder, JSONObject conditions, Runnable started) throws Exception {
    appFolder = folder;
    onStart = started;
    // Robolectric's own settings keep SQLite's journal in memory, where a killed process would lose it.
    for (String setting : new String[] {"syncmode", "wal.syncmode", "journalmode"}) {
      SystemProperties.set("debug.sqlite." + setting, null);
    }
    register(Context.ACCESSIBILITY_SERVICE, IAccessibilityManager.class, ACCESSIBILITY);
    register(Context.ACTIVITY_SERVICE, IActivityManager.class, new ActivityService());
    register(Context.ACTIVITY_TASK_SERVICE, IActivityTaskManager.class, new TaskService());
    register(Context.ALARM_SERVICE, IAlarmManager.class, new Alarms());
    register(Context.CLIPBOARD_SERVICE, IClipboard.class, new Clipboard());
    register("content", IContentService.class, new ContentObservers());
    register(Context.DISPLAY_SERVICE, IDisplayManager.class, DISPLAY);
    register(Context.INPUT_METHOD_SERVICE, IInputMethodManager.class, KEYBOARD);
    register(Context.JOB_SCHEDULER_SERVICE, IJobScheduler.class, new Jobs());
    register(Context.NOTIFICATION_SERVICE, INotificationManager.class, NOTIFICATIONS);
    register("package", IPackageManager.class, PACKAGES);
    register("permissionmgr", IPermissionManager.class, PERMISSIONS);
    register(Context.SEARCH_SERVICE, ISearchManager.class, new Searchables());
    register(Context.URI_GRANTS_SERVICE, IUriGrantsManager.class, new IUriGrantsManager.Default());
    register(Context.WINDOW_SERVICE, IWindowManager.class, new WindowService());
    CONDITIONS.start(conditions);
  }

  /** A subfolder of the one place where the app may write. */
  public static Path folder(String name) {
    try {
      return Files.createDirectories(appFolder.resolve("data").resolve(name));
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  public static void call(AppCall call) {
    try {
      call.run();
    } catch (RemoteException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** A file of the system's own. Null if there is none. */
  public static byte[] load(String name) {
    try {
      Path file = folder("system").resolve(name);
      return Files.exists(file) ? Files.readAllBytes(file) : null;
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Replaces a file of the system's own in one step. */
  public static synchronized void save(String name, byte[] bytes) {
    try {
      Path written = Files.write(folder("system").resolve(name + ".new"), bytes);
      Files.move(written, written.resolveSibling(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  /** The value as it would arrive in another process. */
  static <T extends Parcelable> T copy(T value, Parcelable.Creator<T> creator) {
    Parcel parcel = Parcel.obtain();
    parcel.writeTypedObject(value, 0);
    parcel.setDataPosition(0);
    return parcel.readTypedObject(creator);
  }

  static void attach(IApplicationThread thread) throws RemoteException {
    app = thread;
    PACKAGES.install(appFolder.resolve("base.apk"));
    thread.bindApplication(PACKAGES.name(), PACKAGES.getApplicationInfo(PACKAGES.name(), Packages.DETAILS, 0), null,
        null, false, ProviderInfoList.fromList(PACKAGES.providers()), null, null, null, null, null, 0, false, false,
        false, false, CONDITIONS.configuration(), CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO, null, new Bundle(),
        "unknown", null, null, CompatChanges.disabledFor(PACKAGES.targetSdk()), new long[0], null,
        SystemClock.elapsedRealtime(), SystemClock.uptimeMillis());
    onStart.run();
  }

  /** A binder that leads back to this object, as that of a service in the same process does. */
  public static Binder binderOf(IInterface service, Class<? extends IInterface> type) {
    Binder binder = new Binder();
    binder.attachInterface(service, type.getName());
    return binder;
  }

  private static <T extends IInterface> void register(String name, Class<T> type, T service) {
    ShadowServiceManager.addBinderService(name, type, service);
  }
}
