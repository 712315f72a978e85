package dev.tapsight.jvm.system;

import android.app.ActivityManager;
import android.content.IIntentReceiver;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ResolveInfo;
import android.content.res.CompatibilityInfo;
import android.os.BatteryManager;
import android.os.Bundle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Delivers broadcasts to the receivers that the app has registered, and to those in its manifest. */
public final class Broadcasts {
  /** What one receiver of an ordered broadcast passes to the next. */
  record Result(int code, String data, Bundle extras) {}

  /** It has either a `registered` receiver or one that is `declared` in the manifest. */
  private record Receiver(IIntentReceiver registered, ActivityInfo declared, IntentFilter filter) {
    int priority() {
      return filter == null ? 0 : filter.getPriority();
    }
  }

  private static final class Ordered {
    final Deque<Receiver> receivers;
    final Intent intent;
    final IIntentReceiver resultTo;
    Result result;

    Ordered(List<Receiver> receivers, Intent intent, IIntentReceiver resultTo, Result result) {
      this.receivers = new ArrayDeque<>(receivers);
      this.intent = intent;
      this.resultTo = resultTo;
      this.result = result;
    }
  }

  private final List<Receiver> registered = new ArrayList<>();
  private final Deque<Ordered> queue = new ArrayDeque<>();

  /** Sends a broadcast of the system's own. */
  public void sendFromSystem(Intent intent) {
    send(intent, null, false, null, new Result(0, null, null));
  }

  /** Returns the sticky broadcast that the filter matches, or null. */
  synchronized Intent register(IIntentReceiver receiver, IntentFilter filter) {
    if (receiver != null) {
      registered.add(new Receiver(receiver, null, filter));
    }
    if (!filter.hasAction(Intent.ACTION_BATTERY_CHANGED)) {
      return null;
    }
    Intent battery = new Intent(Intent.ACTION_BATTERY_CHANGED)
                         .putExtra(BatteryManager.EXTRA_LEVEL, 100)
                         .putExtra(BatteryManager.EXTRA_SCALE, 100)
                         .putExtra(BatteryManager.EXTRA_STATUS, BatteryManager.BATTERY_STATUS_FULL)
                         .putExtra(BatteryManager.EXTRA_PLUGGED, BatteryManager.BATTERY_PLUGGED_AC);
    if (receiver != null) {
      deliver(new Receiver(receiver, null, filter), battery, new Result(0, null, null), false);
    }
    return battery;
  }

  synchronized void unregister(IIntentReceiver receiver) {
    registered.removeIf(entry -> entry.registered() == receiver);
  }

  synchronized void send(Intent intent, String type, boolean ordered, IIntentReceiver resultTo, Result initial) {
    List<Receiver> receivers = new ArrayList<>();
    for (Receiver receiver : registered) {
      if (intent.getComponent() == null
          && receiver.filter().match(
                 intent.getAction(), type, intent.getScheme(), intent.getData(), intent.getCategories(), "")
              >= 0) {
        receivers.add(receiver);
      }
    }
    // From Android 8, a receiver in the manifest gets only what is addressed to its app.
    if (intent.getComponent() != null || intent.getPackage() != null || Phone.PACKAGES.targetSdk() < 26) {
      for (ResolveInfo declared : Phone.PACKAGES.queryIntentReceivers(intent, type, 0, 0).getList()) {
        receivers.add(new Receiver(null, declared.activityInfo, declared.filter));
      }
    }
    receivers.sort(Comparator.comparingInt(receiver -> - receiver.priority()));
    if (!ordered) {
      receivers.forEach(receiver -> deliver(receiver, intent, initial, false));
      return;
    }
    queue.add(new Ordered(receivers, Phone.copy(intent, Intent.CREATOR), resultTo, OtherApps.answer(intent, initial)));
    if (queue.size() == 1) {
      deliverNext();
    }
  }

  /** Only a receiver of an ordered broadcast calls this. */
  synchronized void finish(Result result, boolean aborts) {
    if (queue.isEmpty()) {
      return;
    }
    queue.peek().result = result;
    if (aborts) {
      queue.peek().receivers.clear();
    }
    deliverNext();
  }

  private void deliverNext() {
    while (!queue.isEmpty() && queue.peek().receivers.isEmpty()) {
      Ordered done = queue.remove();
      if (done.resultTo != null) {
        deliver(new Receiver(done.resultTo, null, null), done.intent, done.result, false);
      }
    }
    if (!queue.isEmpty()) {
      deliver(queue.peek().receivers.remove(), queue.peek().intent, queue.peek().result, true);
    }
  }

  private static void deliver(Receiver receiver, Intent original, Result result, boolean ordered) {
    Intent intent = Phone.copy(original, Intent.CREATOR);
    int state = ActivityManager.PROCESS_STATE_TOP;
    if (receiver.declared() == null) {
      Phone.call(()
                     -> Phone.app.scheduleRegisteredReceiver(receiver.registered(), intent, result.code(),
                         result.data(), result.extras(), ordered, false, !ordered, 0, state, -1, null));
    } else {
      intent.setComponent(receiver.declared().getComponentName());
      Phone.call(
          ()
              -> Phone.app.scheduleReceiver(intent, receiver.declared(), CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO,
                  result.code(), result.data(), result.extras(), ordered, !ordered, 0, state, -1, null));
    }
  }
}
