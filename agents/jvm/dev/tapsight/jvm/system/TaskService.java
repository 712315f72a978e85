package dev.tapsight.jvm.system;

import android.app.ActivityManager;
import android.app.IActivityClientController;
import android.app.IActivityTaskManager;
import android.app.IApplicationThread;
import android.app.ProfilerInfo;
import android.content.ComponentName;
import android.content.IIntentSender;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ConfigurationInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.os.Bundle;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;

/** Starts activities. */
final class TaskService extends IActivityTaskManager.Default {
  private final ActivityClients clients = new ActivityClients();

  /** Returns one of ActivityManager's START codes. With a `requestCode` below 0, no result is awaited. */
  static int start(Intent original, String type, IBinder caller, String resultWho, int requestCode) {
    Intent intent = Phone.copy(original, Intent.CREATOR);
    ResolveInfo resolved = Phone.PACKAGES.resolveIntent(intent, type, PackageManager.MATCH_DEFAULT_ONLY, 0);
    if (Intent.ACTION_MAIN.equals(intent.getAction()) && intent.hasCategory(Intent.CATEGORY_HOME)) {
      Phone.TASKS.goHome();
      return ActivityManager.START_SUCCESS;
    }
    if (resolved == null && !PackageManager.ACTION_REQUEST_PERMISSIONS.equals(intent.getAction())) {
      return intent.getComponent() == null ? ActivityManager.START_INTENT_NOT_RESOLVED
                                           : ActivityManager.START_CLASS_NOT_FOUND;
    }
    boolean isOwn = resolved != null && resolved.activityInfo.packageName.equals(Phone.PACKAGES.name());
    ActivityInfo info = isOwn ? resolved.activityInfo : null;
    if (isOwn) {
      intent.setComponent(new ComponentName(info.packageName, info.name));
    }
    Phone.TASKS.change(() -> {
      ActivityRecord added = new ActivityRecord(info, intent);
      ActivityRecord from = Phone.TASKS.find(caller);
      if (from != null && (intent.getFlags() & Intent.FLAG_ACTIVITY_FORWARD_RESULT) != 0) {
        added.resultTo = from.resultTo;
        added.resultWho = from.resultWho;
        added.requestCode = from.requestCode;
        from.resultTo = null;
      } else if (requestCode >= 0) {
        added.resultTo = from;
        added.resultWho = resultWho;
        added.requestCode = requestCode;
      }
      Phone.TASKS.push(added);
    });
    return ActivityManager.START_SUCCESS;
  }

  @Override
  public int startActivity(IApplicationThread app, String name, String feature, Intent intent, String type,
      IBinder caller, String resultWho, int requestCode, int flags, ProfilerInfo profiler, Bundle options) {
    return start(intent, type, caller, resultWho, requestCode);
  }

  @Override
  public int startActivities(IApplicationThread app, String name, String feature, Intent[] intents, String[] types,
      IBinder caller, Bundle options, int user) {
    int result = ActivityManager.START_SUCCESS;
    for (int i = 0; i < intents.length && result == ActivityManager.START_SUCCESS; i++) {
      result = start(intents[i], types[i], caller, null, -1);
    }
    return result;
  }

  @Override
  public int startActivityIntentSender(IApplicationThread app, IIntentSender target, IBinder allowList, Intent fillIn,
      String type, IBinder caller, String resultWho, int requestCode, int mask, int values, Bundle options) {
    return ((PendingSender) target).send(fillIn, caller, resultWho, requestCode);
  }

  @Override
  public IActivityClientController getActivityClientController() {
    return clients;
  }

  @Override
  public List<ActivityManager.RunningTaskInfo> getTasks(
      int max, boolean onlyVisible, boolean keepsExtras, int display) {
    List<ActivityRecord> live = Phone.TASKS.live();
    List<ActivityManager.RunningTaskInfo> tasks = new ArrayList<>();
    if (!live.isEmpty()) {
      ActivityManager.RunningTaskInfo task = new ActivityManager.RunningTaskInfo();
      task.baseActivity = live.get(0).intent.getComponent();
      task.topActivity = live.get(live.size() - 1).intent.getComponent();
      task.numActivities = live.size();
      tasks.add(task);
    }
    return tasks;
  }

  @Override
  public ConfigurationInfo getDeviceConfigurationInfo() {
    return new ConfigurationInfo();
  }
}
