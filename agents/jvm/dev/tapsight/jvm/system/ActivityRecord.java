package dev.tapsight.jvm.system;

import android.app.ActivityManager;
import android.app.ActivityThread;
import android.app.ResultInfo;
import android.app.servertransaction.ActivityConfigurationChangeItem;
import android.app.servertransaction.ActivityLifecycleItem;
import android.app.servertransaction.ActivityRelaunchItem;
import android.app.servertransaction.ActivityResultItem;
import android.app.servertransaction.ClientTransaction;
import android.app.servertransaction.ClientTransactionItem;
import android.app.servertransaction.DestroyActivityItem;
import android.app.servertransaction.LaunchActivityItem;
import android.app.servertransaction.NewIntentItem;
import android.app.servertransaction.PauseActivityItem;
import android.app.servertransaction.ResumeActivityItem;
import android.app.servertransaction.StartActivityItem;
import android.app.servertransaction.StopActivityItem;
import android.app.servertransaction.TopResumedActivityChangeItem;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.res.Configuration;
import android.content.res.Resources;
import android.content.res.TypedArray;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;
import android.util.MergedConfiguration;
import android.window.ActivityWindowInfo;
import com.android.internal.content.ReferrerIntent;
import dev.tapsight.jvm.window.SystemScreen;
import java.util.ArrayList;
import java.util.List;

/** One activity on the back stack. A screen of the system's own, such as a permission prompt, has no `info`. */
final class ActivityRecord {
  /** The states that end in ING last until the app reports back. */
  enum State { NEW, RESUMING, RESUMED, PAUSING, PAUSED, STOPPING, STOPPED, DESTROYING }

  final IBinder token = new Binder();
  final ActivityInfo info;
  final Intent intent;
  final List<ResultInfo> results = new ArrayList<>();
  final List<ReferrerIntent> newIntents = new ArrayList<>();
  State state = State.NEW;
  Bundle savedState;
  boolean finishing;
  boolean opaque;
  int orientation = ActivityInfo.SCREEN_ORIENTATION_UNSPECIFIED;
  /** The activity that awaits this one's result, or null. */
  ActivityRecord resultTo;
  String resultWho;
  int requestCode;

  private Configuration configuration;
  private SystemScreen screen;

  ActivityRecord(ActivityInfo info, Intent intent) {
    this.info = info;
    this.intent = intent;
    if (info == null) {
      opaque = !isPermissionRequest();
      return;
    }
    orientation = info.screenOrientation;
    Resources.Theme theme = ActivityThread.currentApplication().getResources().newTheme();
    theme.applyStyle(info.getThemeResource(), true);
    TypedArray style =
        theme.obtainStyledAttributes(new int[] {android.R.attr.windowIsFloating, android.R.attr.windowIsTranslucent});
    opaque = !style.getBoolean(0, false) && !style.getBoolean(1, false);
    style.recycle();
  }

  static void send(ClientTransactionItem... items) {
    ClientTransaction transaction = ClientTransaction.obtain(Phone.app);
    for (ClientTransactionItem item : items) {
      transaction.addTransactionItem(item);
    }
    Phone.call(transaction::schedule);
  }

  boolean isResumed() {
    return state == State.RESUMING || state == State.RESUMED;
  }

  boolean isAwaited() {
    return state == State.RESUMING || state == State.PAUSING || state == State.STOPPING || state == State.DESTROYING;
  }

  void resume() {
    if (info == null) {
      state = State.RESUMED;
      show(isPermissionRequest() ? Phone.PERMISSIONS.prompt(this, new ArrayList<>()) : OtherApps.screenFor(this));
      return;
    }
    ResumeActivityItem resume = ResumeActivityItem.obtain(token, true, false);
    if (state == State.NEW) {
      launch(resume);
    } else if (!reconfigure(resume)) {
      if (!results.isEmpty()) {
        send(ActivityResultItem.obtain(token, take(results)));
      }
      if (!newIntents.isEmpty()) {
        send(NewIntentItem.obtain(token, take(newIntents), true));
      }
      send(resume);
    }
    send(TopResumedActivityChangeItem.obtain(token, true));
    state = State.RESUMING;
  }

  void pause() {
    if (info == null) {
      show(null);
      state = State.PAUSED;
      return;
    }
    send(TopResumedActivityChangeItem.obtain(token, false));
    send(PauseActivityItem.obtain(token, finishing, !finishing, false, false));
    state = State.PAUSING;
  }

  /** For an activity that shows behind a translucent one. */
  void showPaused() {
    if (state == State.NEW) {
      launch(PauseActivityItem.obtain(token));
    } else if (!reconfigure(PauseActivityItem.obtain(token)) && state == State.STOPPED) {
      send(StartActivityItem.obtain(token, null));
    }
    state = State.PAUSED;
  }

  void stop() {
    if (info != null) {
      send(StopActivityItem.obtain(token));
    }
    state = info == null ? State.STOPPED : State.STOPPING;
  }

  void destroy() {
    send(DestroyActivityItem.obtain(token, true));
    state = State.DESTROYING;
  }

  /** Gives a running activity the current configuration. Returns true if it is recreated, to end in `finalState`. */
  boolean reconfigure(ActivityLifecycleItem finalState) {
    Configuration current = Phone.CONDITIONS.configuration();
    if (info == null || current.seq == configuration.seq) {
      return false;
    }
    int changes = configuration.diffPublicOnly(current);
    configuration = current;
    if ((changes & ~info.getRealConfigChanged()) == 0) {
      send(ActivityConfigurationChangeItem.obtain(token, override(), new ActivityWindowInfo()));
      return false;
    }
    send(ActivityRelaunchItem.obtain(token, take(results), take(newIntents), changes,
             new MergedConfiguration(current, override()), false, new ActivityWindowInfo()),
        finalState);
    return true;
  }

  /** Replaces a system screen's window. */
  void show(SystemScreen next) {
    if (screen != null) {
      screen.close();
    }
    screen = next;
    if (screen != null) {
      screen.open();
    }
  }

  private void launch(ActivityLifecycleItem finalState) {
    configuration = Phone.CONDITIONS.configuration();
    send(LaunchActivityItem.obtain(token, new Intent(intent), System.identityHashCode(this), info, configuration,
             override(), 0, Phone.PACKAGES.name(), null, ActivityManager.PROCESS_STATE_TOP, savedState, null,
             take(results), take(newIntents), null, true, null, new Binder(), null, new Binder(), false, null, null,
             new ActivityWindowInfo()),
        finalState);
  }

  /** An activity has the whole display, so it overrides nothing. */
  private Configuration override() {
    Configuration override = new Configuration();
    override.seq = configuration.seq;
    return override;
  }

  private boolean isPermissionRequest() {
    return PackageManager.ACTION_REQUEST_PERMISSIONS.equals(intent.getAction());
  }

  private static <T> List<T> take(List<T> pending) {
    List<T> taken = pending.isEmpty() ? null : new ArrayList<>(pending);
    pending.clear();
    return taken;
  }
}
