package dev.tapsight.jvm.system;

import android.app.Activity;
import android.app.IActivityClientController;
import android.app.IRequestFinishCallback;
import android.content.ComponentName;
import android.content.Intent;
import android.content.res.Configuration;
import android.os.Bundle;
import android.os.IBinder;
import android.os.PersistableBundle;
import android.os.RemoteException;
import dev.tapsight.jvm.system.ActivityRecord.State;
import java.util.List;
import java.util.function.Consumer;

/** What a running activity tells the system, and asks of it. */
final class ActivityClients extends IActivityClientController.Default {
  private static final int TASK_ID = 1;

  @Override
  public void activityResumed(IBinder token, boolean hasSplashExit) {
    advance(token, State.RESUMING, State.RESUMED);
  }

  @Override
  public void activityPaused(IBinder token) {
    advance(token, State.PAUSING, State.PAUSED);
  }

  @Override
  public void activityStopped(IBinder token, Bundle state, PersistableBundle persistent, CharSequence description) {
    Bundle copy = Phone.copy(state, Bundle.CREATOR);
    change(token, record -> {
      record.savedState = copy;
      record.state = record.state == State.STOPPING ? State.STOPPED : record.state;
      SavedTask.save();
    });
  }

  @Override
  public void activityDestroyed(IBinder token) {
    change(token, record -> {
      Phone.TASKS.records.remove(record);
      SavedTask.save();
    });
  }

  @Override
  public boolean finishActivity(IBinder token, int resultCode, Intent data, int finishTask) {
    Intent copy = Phone.copy(data, Intent.CREATOR);
    change(token, record -> {
      boolean isRoot = Phone.TASKS.live().indexOf(record) == 0;
      Phone.TASKS.finishNow(record, resultCode, copy);
      if (finishTask == Activity.FINISH_TASK_WITH_ACTIVITY
          || finishTask == Activity.FINISH_TASK_WITH_ROOT_ACTIVITY && isRoot) {
        Phone.TASKS.live().forEach(other -> other.finishing = true);
      }
    });
    return true;
  }

  @Override
  public boolean finishActivityAffinity(IBinder token) {
    change(token, record -> {
      Phone.TASKS.records.subList(0, Phone.TASKS.positionOf(token) + 1).forEach(below -> below.finishing = true);
    });
    return true;
  }

  @Override
  public void finishSubActivity(IBinder token, String resultWho, int requestCode) {
    change(token, record -> {
      for (ActivityRecord child : Phone.TASKS.live()) {
        if (child.resultTo == record && child.requestCode == requestCode) {
          Phone.TASKS.finishNow(child, Activity.RESULT_CANCELED, null);
        }
      }
    });
  }

  /** From Android 12, going back from the activity that the launcher started keeps it alive. */
  @Override
  public void onBackPressed(IBinder token, IRequestFinishCallback callback) throws RemoteException {
    if (getTaskForActivity(token, true) == TASK_ID
        && Phone.TASKS.find(token).intent.hasCategory(Intent.CATEGORY_LAUNCHER)) {
      Phone.TASKS.goHome();
    } else {
      callback.requestFinish();
    }
  }

  @Override
  public boolean moveActivityTaskToBack(IBinder token, boolean evenIfNotRoot) {
    boolean moves = getTaskForActivity(token, !evenIfNotRoot) == TASK_ID;
    if (moves) {
      Phone.TASKS.goHome();
    }
    return moves;
  }

  @Override
  public boolean navigateUpTo(IBinder token, Intent parent, String type, int resultCode, Intent data) {
    boolean exists =
        Phone.TASKS.live().stream().anyMatch(record -> parent.getComponent().equals(record.intent.getComponent()));
    if (exists) {
      TaskService.start(new Intent(parent).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP), type, token, null, -1);
    }
    finishActivity(token, resultCode, data, Activity.DONT_FINISH_TASK_WITH_ACTIVITY);
    return exists;
  }

  @Override
  public boolean shouldUpRecreateTask(IBinder token, String affinity) {
    return getTaskForActivity(token, true) == TASK_ID;
  }

  @Override
  public int getTaskForActivity(IBinder token, boolean onlyRoot) {
    List<ActivityRecord> live = Phone.TASKS.live();
    return !onlyRoot || !live.isEmpty() && live.get(0).token == token ? TASK_ID : -1;
  }

  @Override
  public boolean isTopOfTask(IBinder token) {
    List<ActivityRecord> live = Phone.TASKS.live();
    return !live.isEmpty() && live.get(live.size() - 1).token == token;
  }

  @Override
  public boolean willActivityBeVisible(IBinder token) {
    return Phone.TASKS.isVisible(token);
  }

  @Override
  public Configuration getTaskConfiguration(IBinder token) {
    return Phone.CONDITIONS.configuration();
  }

  @Override
  public ComponentName getCallingActivity(IBinder token) {
    ActivityRecord record = Phone.TASKS.find(token);
    return record == null || record.resultTo == null ? null : record.resultTo.intent.getComponent();
  }

  @Override
  public String getCallingPackage(IBinder token) {
    return getCallingActivity(token) == null ? null : Phone.PACKAGES.name();
  }

  @Override
  public void setRequestedOrientation(IBinder token, int orientation) {
    change(token, record -> record.orientation = orientation);
  }

  @Override
  public int getRequestedOrientation(IBinder token) {
    return Phone.TASKS.find(token) == null ? -1 : Phone.TASKS.find(token).orientation;
  }

  private static void advance(IBinder token, State from, State to) {
    change(token, record -> record.state = record.state == from ? to : record.state);
  }

  private static void change(IBinder token, Consumer<ActivityRecord> change) {
    Phone.TASKS.change(() -> {
      ActivityRecord record = Phone.TASKS.find(token);
      if (record != null) {
        change.accept(record);
      }
    });
  }
}
