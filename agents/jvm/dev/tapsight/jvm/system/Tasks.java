package dev.tapsight.jvm.system;

import android.app.ResultInfo;
import android.app.servertransaction.ResumeActivityItem;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.IBinder;
import com.android.internal.content.ReferrerIntent;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.system.ActivityRecord.State;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The app's one back stack, and the life cycle that follows from it. It changes on the main thread only. */
public final class Tasks {
  /** From the bottom up, with the activities that are finishing. */
  final List<ActivityRecord> records = new CopyOnWriteArrayList<>();
  private final AtomicInteger queuedChanges = new AtomicInteger();
  private volatile List<ActivityRecord> visible = List.of();
  private volatile boolean inFront;

  /** Whether an activity is starting, stopping or yet to be drawn. */
  public boolean isChanging() {
    return queuedChanges.get() > 0 || records.stream().anyMatch(ActivityRecord::isAwaited)
        || Phone.WINDOWS.awaitsDraw();
  }

  public boolean isInFront() {
    return inFront;
  }

  /** The class of the activity on top of the stack, or an empty text. */
  public String frontActivity() {
    return records.stream()
        .map(record -> record.info == null ? "" : record.info.name)
        .reduce("", (lower, upper) -> upper);
  }

  /** Where an activity is on the stack, or -1 if the token is not a live activity's. */
  public int positionOf(IBinder token) {
    return records.indexOf(find(token));
  }

  public boolean isVisible(IBinder token) {
    return visible.stream().anyMatch(record -> record.token == token);
  }

  /** The ActivityInfo.SCREEN_ORIENTATION that the activity in front asks for. */
  public int requestedOrientation() {
    return visible.stream()
        .filter(record -> record.opaque)
        .map(record -> record.orientation)
        .findFirst()
        .orElse(ActivityInfo.SCREEN_ORIENTATION_UNSPECIFIED);
  }

  public void goHome() {
    change(() -> inFront = false);
  }

  /** Applies a change on the main thread, after the app's current message, as a call between processes would. */
  void change(Runnable change) {
    queuedChanges.incrementAndGet();
    MainThread.post(() -> {
      change.run();
      update();
      queuedChanges.decrementAndGet();
    });
  }

  ActivityRecord find(IBinder token) {
    return records.stream().filter(record -> record.token == token).findFirst().orElse(null);
  }

  List<ActivityRecord> live() {
    return records.stream().filter(record -> !record.finishing).toList();
  }

  void bringToFront() {
    inFront = true;
  }

  /** Puts an activity on the stack, or reuses one, as its launch mode and the intent's flags say. */
  void push(ActivityRecord added) {
    inFront = true;
    int flags = added.intent.getFlags();
    int mode = added.info == null ? ActivityInfo.LAUNCH_MULTIPLE : added.info.launchMode;
    if ((flags & Intent.FLAG_ACTIVITY_CLEAR_TASK) != 0 && (flags & Intent.FLAG_ACTIVITY_NEW_TASK) != 0) {
      live().forEach(record -> record.finishing = true);
    }
    List<ActivityRecord> live = live();
    ActivityRecord same = null;
    for (ActivityRecord record : live) {
      same = added.info != null && record.info != null && record.info.name.equals(added.info.name) ? record : same;
    }
    boolean isSingle = mode >= ActivityInfo.LAUNCH_SINGLE_TASK;
    boolean reuses = mode != ActivityInfo.LAUNCH_MULTIPLE || (flags & Intent.FLAG_ACTIVITY_SINGLE_TOP) != 0;
    if (same != null && (isSingle || (flags & Intent.FLAG_ACTIVITY_CLEAR_TOP) != 0)) {
      live.subList(live.indexOf(same) + (reuses ? 1 : 0), live.size()).forEach(record -> finishNow(record, 0, null));
    } else if (same != null && (flags & Intent.FLAG_ACTIVITY_REORDER_TO_FRONT) != 0) {
      records.remove(same);
      records.add(same);
      reuses = true;
    } else {
      reuses &= same != null && same == live.get(live.size() - 1) && added.resultTo == null;
    }
    if (reuses) {
      same.newIntents.add(new ReferrerIntent(added.intent, Phone.PACKAGES.name()));
    } else {
      records.add(added);
    }
  }

  void finish(ActivityRecord record, int resultCode, Intent data) {
    change(() -> finishNow(record, resultCode, data));
  }

  void finishNow(ActivityRecord record, int resultCode, Intent data) {
    if (!record.finishing && record.resultTo != null) {
      record.resultTo.results.add(new ResultInfo(record.resultWho, record.requestCode, resultCode, data));
    }
    record.finishing = true;
  }

  /** Takes the next steps towards the state that the stack calls for. Each report from the app leads here again. */
  void update() {
    List<ActivityRecord> live = live();
    inFront &= !live.isEmpty();
    ActivityRecord top = inFront ? live.get(live.size() - 1) : null;
    for (ActivityRecord record : records) {
      if (record.isResumed() && (record != top || !record.results.isEmpty() || !record.newIntents.isEmpty())) {
        record.pause();
      }
    }
    if (records.stream().anyMatch(record -> record.state == State.PAUSING)) {
      return;
    }
    List<ActivityRecord> shown = new ArrayList<>();
    for (int i = live.size() - 1; top != null && i >= 0 && (shown.isEmpty() || !live.get(i + 1).opaque); i--) {
      shown.add(live.get(i));
    }
    visible = shown;
    Phone.CONDITIONS.update();
    shown.forEach(record -> show(record, record == top));
    if (top == null || top.state == State.RESUMED) {
      records.stream().filter(record -> !shown.contains(record)).forEach(this::hide);
    }
    Phone.LAUNCHER.showHome(top == null);
    Phone.WINDOWS.update();
  }

  private static void show(ActivityRecord record, boolean isTop) {
    if (!isTop && record.info != null) {
      record.showPaused();
    } else if (isTop && !record.isResumed()) {
      record.resume();
    } else if (isTop && record.reconfigure(ResumeActivityItem.obtain(record.token, true, false))) {
      record.state = State.RESUMING;
    }
  }

  private void hide(ActivityRecord record) {
    record.finishing |= record.info != null && inFront
        && ((record.info.flags & ActivityInfo.FLAG_NO_HISTORY) != 0
            || (record.intent.getFlags() & Intent.FLAG_ACTIVITY_NO_HISTORY) != 0)
        && record.state == State.PAUSED;
    if (record.finishing && (record.info == null || record.state == State.NEW)) {
      records.remove(record);
    } else if (record.finishing && record.state != State.DESTROYING) {
      record.destroy();
    } else if (record.state == State.PAUSED) {
      record.stop();
    }
  }
}
