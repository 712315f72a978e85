package dev.tapsight.jvm.system;

import android.app.ActivityManager;
import android.app.ContentProviderHolder;
import android.app.IActivityManager;
import android.app.IApplicationThread;
import android.app.IServiceConnection;
import android.app.Notification;
import android.content.ComponentName;
import android.content.IIntentReceiver;
import android.content.IIntentSender;
import android.content.Intent;
import android.content.IntentFilter;
import android.net.Uri;
import android.os.Bundle;
import android.os.IBinder;
import android.os.RemoteCallback;
import android.os.RemoteException;
import dev.tapsight.jvm.Reports;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Android's activity manager: the way in to the app's process, its services, broadcasts and pending intents. */
final class ActivityService extends IActivityManager.Default {
  private static final Set<String> PERSONAL_DATA =
      Set.of("com.android.contacts", "contacts", "com.android.calendar", "media", "sms", "call_log");
  private static final long MEMORY_BYTES = 4L << 30;

  @Override
  public void attachApplication(IApplicationThread app, long sequence) throws RemoteException {
    Phone.attach(app);
  }

  /** The app's own providers are installed at its start, so this is asked only for others, or too early. */
  @Override
  public ContentProviderHolder getContentProvider(
      IApplicationThread app, String name, String authority, int user, boolean stable) {
    if (PERSONAL_DATA.contains(authority)) {
      Reports.gap("contacts, calendar, messages or media");
      return EmptyProvider.holderFor(authority);
    }
    return null;
  }

  @Override
  public void getMimeTypeFilterAsync(Uri uri, int user, RemoteCallback callback) {
    callback.sendResult(Bundle.EMPTY);
  }

  @Override
  public int checkPermission(String permission, int pid, int uid) {
    return Phone.PERMISSIONS.check(permission);
  }

  @Override
  public int checkPermissionForDevice(String permission, int pid, int uid, int device) {
    return Phone.PERMISSIONS.check(permission);
  }

  @Override
  public Intent registerReceiverWithFeature(IApplicationThread app, String name, String feature, String id,
      IIntentReceiver receiver, IntentFilter filter, String permission, int user, int flags) {
    return Phone.BROADCASTS.register(receiver, filter);
  }

  @Override
  public void unregisterReceiver(IIntentReceiver receiver) {
    Phone.BROADCASTS.unregister(receiver);
  }

  @Override
  public int broadcastIntentWithFeature(IApplicationThread app, String feature, Intent intent, String type,
      IIntentReceiver resultTo, int resultCode, String resultData, Bundle resultExtras, String[] permissions,
      String[] excludedPermissions, String[] excludedPackages, int operation, Bundle options, boolean ordered,
      boolean sticky, int user) {
    Phone.BROADCASTS.send(intent, type, ordered, resultTo, new Broadcasts.Result(resultCode, resultData, resultExtras));
    return ActivityManager.BROADCAST_SUCCESS;
  }

  @Override
  public void finishReceiver(IBinder receiver, int code, String data, Bundle extras, boolean aborts, int flags) {
    Phone.BROADCASTS.finish(new Broadcasts.Result(code, data, extras), aborts);
  }

  @Override
  public ComponentName startService(
      IApplicationThread app, Intent intent, String type, boolean foreground, String name, String feature, int user) {
    return Phone.SERVICES.start(intent);
  }

  @Override
  public int stopService(IApplicationThread app, Intent intent, String type, int user) {
    return Phone.SERVICES.stop(Services.resolve(intent), -1) ? 1 : 0;
  }

  @Override
  public boolean stopServiceToken(ComponentName name, IBinder token, int startId) {
    return Phone.SERVICES.stop(name, startId);
  }

  @Override
  public int bindServiceInstance(IApplicationThread app, IBinder activity, Intent intent, String type,
      IServiceConnection connection, long flags, String instance, String name, int user) {
    return Phone.SERVICES.bind(intent, connection, flags) ? 1 : 0;
  }

  @Override
  public boolean unbindService(IServiceConnection connection) {
    Phone.SERVICES.unbind(connection);
    return true;
  }

  @Override
  public void publishService(IBinder token, Intent intent, IBinder binder) {
    Phone.SERVICES.publish(token, intent, binder);
  }

  @Override
  public void setServiceForeground(
      ComponentName name, IBinder token, int id, Notification notification, int flags, int type) {
    if (notification != null) {
      Phone.NOTIFICATIONS.enqueueNotificationWithTag(null, null, null, id, notification, 0);
    }
  }

  @Override
  public List<ActivityManager.RunningServiceInfo> getServices(int max, int flags) {
    return Phone.SERVICES.describe();
  }

  @Override
  public IIntentSender getIntentSenderWithFeature(int kind, String name, String feature, IBinder token,
      String resultWho, int requestCode, Intent[] intents, String[] types, int flags, Bundle options, int user) {
    return PendingSender.obtain(kind, requestCode, intents, flags);
  }

  @Override
  public int sendIntentSender(IApplicationThread app, IIntentSender target, IBinder allowList, int code, Intent fillIn,
      String type, IIntentReceiver finished, String permission, Bundle options) {
    return ((PendingSender) target).send(fillIn, null, null, -1);
  }

  @Override
  public void cancelIntentSender(IIntentSender target) {
    ((PendingSender) target).cancel();
  }

  @Override
  public ActivityManager.PendingIntentInfo getInfoForIntentSender(IIntentSender target) {
    return ((PendingSender) target).describe();
  }

  @Override
  public List<ActivityManager.RunningAppProcessInfo> getRunningAppProcesses() {
    ActivityManager.RunningAppProcessInfo process = new ActivityManager.RunningAppProcessInfo(
        Phone.PACKAGES.name(), Phone.PID, new String[] {Phone.PACKAGES.name()});
    getMyMemoryState(process);
    return new ArrayList<>(List.of(process));
  }

  @Override
  public void getMyMemoryState(ActivityManager.RunningAppProcessInfo process) {
    process.uid = Phone.UID;
    process.importance = ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
  }

  @Override
  public void getMemoryInfo(ActivityManager.MemoryInfo memory) {
    memory.totalMem = MEMORY_BYTES;
    memory.availMem = MEMORY_BYTES / 2;
  }
}
