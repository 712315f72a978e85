package dev.tapsight.jvm.system;

import android.Manifest;
import android.app.INotificationManager;
import android.app.ITransientNotification;
import android.app.ITransientNotificationCallback;
import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.content.pm.ParceledListSlice;
import android.os.Binder;
import android.os.IBinder;
import android.os.UserHandle;
import android.service.notification.StatusBarNotification;
import android.widget.Toast;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.window.SystemScreen;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Toasts and notifications. The host hears of each, and the home screen lists the notifications, to be tapped. */
final class Notifications extends INotificationManager.Default {
  private static final long SHORT_TOAST_MILLIS = 2000;
  private static final long LONG_TOAST_MILLIS = 3500;

  private final Map<String, NotificationChannel> channels = new LinkedHashMap<>();
  private final Map<String, StatusBarNotification> posted = new LinkedHashMap<>();

  @Override
  public boolean enqueueTextToast(String name, IBinder token, CharSequence text, int duration, boolean isUi,
      int display, ITransientNotificationCallback callback) {
    Reports.event("toast", String.valueOf(text));
    return true;
  }

  /** A toast that the app draws itself announces its text through accessibility. */
  @Override
  public boolean enqueueToast(
      String name, IBinder token, ITransientNotification toast, int duration, boolean isUi, int display) {
    Phone.call(() -> toast.show(new Binder()));
    MainThread.postDelayed(
        () -> Phone.call(toast::hide), duration == Toast.LENGTH_LONG ? LONG_TOAST_MILLIS : SHORT_TOAST_MILLIS);
    return true;
  }

  @Override
  public synchronized void enqueueNotificationWithTag(
      String name, String operator, String tag, int id, Notification notification, int user) {
    if (!areNotificationsEnabled(name)) {
      Reports.log(
          "warning", "NotificationService", "not shown, for lack of POST_NOTIFICATIONS: " + textOf(notification));
      return;
    }
    if (Phone.PACKAGES.targetSdk() >= 26 && !channels.containsKey(notification.getChannelId())) {
      Reports.log("error", "NotificationService", "not shown, for lack of the channel " + notification.getChannelId());
      return;
    }
    String app = Phone.PACKAGES.name();
    StatusBarNotification old = posted.put(tag + ":" + id,
        new StatusBarNotification(app, app, id, tag, Phone.UID, Phone.PID, notification, UserHandle.SYSTEM, null,
            System.currentTimeMillis()));
    if (old == null || !textOf(old.getNotification()).equals(textOf(notification))) {
      Reports.event("notification", textOf(notification));
    }
  }

  @Override
  public synchronized void cancelNotificationWithTag(String name, String operator, String tag, int id, int user) {
    posted.remove(tag + ":" + id);
  }

  @Override
  public synchronized void cancelAllNotifications(String name, int user) {
    posted.clear();
  }

  @Override
  public synchronized ParceledListSlice<StatusBarNotification> getAppActiveNotifications(String name, int user) {
    return new ParceledListSlice<>(new ArrayList<>(posted.values()));
  }

  @Override
  public boolean areNotificationsEnabled(String name) {
    return Phone.PACKAGES.targetSdk() < 33 || Phone.PERMISSIONS.isGranted(Manifest.permission.POST_NOTIFICATIONS);
  }

  @Override
  public int getPackageImportance(String name) {
    return NotificationManager.IMPORTANCE_UNSPECIFIED;
  }

  @Override
  public synchronized void createNotificationChannels(
      String name, @SuppressWarnings("rawtypes") ParceledListSlice added) {
    for (Object channel : added.getList()) {
      channels.putIfAbsent(((NotificationChannel) channel).getId(), (NotificationChannel) channel);
    }
  }

  @Override
  public synchronized NotificationChannel getNotificationChannel(String caller, int user, String name, String id) {
    return channels.get(id);
  }

  @Override
  public synchronized ParceledListSlice<NotificationChannel> getNotificationChannels(
      String caller, String name, int user) {
    return new ParceledListSlice<>(new ArrayList<>(channels.values()));
  }

  @Override
  public synchronized void deleteNotificationChannel(String name, String id) {
    channels.remove(id);
  }

  synchronized void addTo(SystemScreen home) {
    if (!posted.isEmpty()) {
      home.addText("Notifications");
    }
    posted.forEach((key, shown) -> home.addButton(textOf(shown.getNotification()), () -> open(shown)));
  }

  private void open(StatusBarNotification shown) {
    Notification notification = shown.getNotification();
    if ((notification.flags & Notification.FLAG_AUTO_CANCEL) != 0) {
      cancelNotificationWithTag(null, null, shown.getTag(), shown.getId(), 0);
    }
    if (notification.contentIntent != null) {
      ((PendingSender) notification.contentIntent.getTarget()).send(null, null, null, -1);
    }
  }

  private static String textOf(Notification notification) {
    return String.join(": ",
        List.of(Notification.EXTRA_TITLE, Notification.EXTRA_TEXT)
            .stream()
            .map(notification.extras::getCharSequence)
            .filter(Objects::nonNull)
            .toList());
  }
}
