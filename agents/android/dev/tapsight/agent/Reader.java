package dev.tapsight.agent;

import android.content.Context;
import android.content.pm.PackageManager;
import android.os.Build;
import android.os.Bundle;
import android.util.DisplayMetrics;
import android.view.Display;
import android.view.ViewConfiguration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.json.JSONArray;
import org.json.JSONObject;

/** Reads the screen once it has stopped moving. Compose sends no events, so two successive trees must also be equal. */
final class Reader {
  static final String KIT_AUTHORITY_SUFFIX = ".tapsight";

  private static final long POLL_INTERVAL = 35;
  private static final long QUIET_TIME = 150;
  /** An animation that eases in takes this long to move a view. */
  private static final long EASE_IN_TIME = 80;
  /** A tap that starts an activity may change nothing for this long. */
  private static final long QUIET_TIME_WITHOUT_CHANGE = 400;
  /** A screen that fades out stays in the tree, unchanged, until it has gone. Compose takes 700 ms by default. */
  private static final long MAX_FADE_TIME = 1500;
  /** If at most this many nodes keep moving for ENDLESS_AFTER ms, they count as an endless animation. */
  private static final int MAX_ENDLESS_NODES = 8;
  private static final long ENDLESS_AFTER = 3000;
  private static final long WEB_VIEW_TREE_DELAY = 1200;
  /** From Android 13, the bounds of a window that is sliding are held back for up to this long. */
  private static final long KEYBOARD_LAG = 500;
  /** From Android 12, content that is pulled past its end stretches for this long, and ignores taps meanwhile. */
  private static final long OVERSCROLL_TIME = 500;
  private static final int ANDROID_12 = 31;
  private static final int ANDROID_13 = 33;

  private final Platform platform;
  private final Events events = new Events();
  private final Map<String, String> labels = new HashMap<>();
  private final Set<Long> endlessNodes = new HashSet<>();
  private Map<Long, Integer> hashes = new HashMap<>();
  private final Set<Long> emptyWebViews = new HashSet<>();
  private long webViewsReadyAt;
  private boolean hasKeyboard;
  private long keyboardReadyAt;
  private long lastChange;
  private long lastWork;
  private volatile float dragDistance;
  private volatile long lastInput = Link.now() - QUIET_TIME_WITHOUT_CHANGE;

  Reader(Platform platform) {
    this.platform = platform;
    platform.listen(events);
  }

  void noteInput() {
    lastInput = Link.now();
  }

  void noteDragDistance(float pixels) {
    dragDistance = pixels;
  }

  /** Returns the tree's XML, and puts the other results in `header`. */
  synchronized String read(Link link, JSONObject request, JSONObject header) throws Exception {
    long start = Link.now();
    long deadline = start + request.getLong("timeout");
    if (request.optBoolean("afterInput")) {
      lastInput = Math.max(lastInput, start - POLL_INTERVAL); // The input may have bypassed this agent.
    }
    if (request.optBoolean("awaitPendingDraw")) {
      link.waitUntil(Math.min(deadline, start + EASE_IN_TIME));
    }
    Set<Long> movingNodes = new HashSet<>();
    for (boolean first = true;; first = false) {
      long walkStart = Link.now();
      String work = platform.pendingWork();
      Walk walk = platform.atomically(new Callable<Walk>() {
        @Override
        public Walk call() throws Exception {
          return new Walk(platform, request.optBoolean("whole"), request.optBoolean("tags"), request.optBoolean("keys"),
              events.offsets());
        }
      });
      work = work.isEmpty() ? platform.pendingWork() : work;
      Set<Long> changed = diffAndStore(walk.hashes);
      changed.removeAll(endlessNodes);
      if (hasKeyboard != walk.hasKeyboard && Build.VERSION.SDK_INT >= ANDROID_13 && platform.hasWindowAnimations()) {
        keyboardReadyAt = walkStart + KEYBOARD_LAG;
      }
      hasKeyboard = walk.hasKeyboard;
      lastChange = changed.isEmpty() ? lastChange : Link.now();
      lastWork = work.isEmpty() ? lastWork : Link.now();
      if (!first) {
        movingNodes.addAll(changed);
      }
      webViewsReadyAt = emptyWebViews.addAll(walk.emptyWebViews) ? walkStart + WEB_VIEW_TREE_DELAY : webViewsReadyAt;
      emptyWebViews.retainAll(walk.emptyWebViews);
      boolean webViewsReady = emptyWebViews.isEmpty() || walkStart >= webViewsReadyAt;
      boolean keyboardReady = keyboardReadyAt == 0 || walkStart >= keyboardReadyAt;
      if (lastChange < lastInput && walkStart < lastInput + MAX_FADE_TIME && platform.isAnimating()) {
        lastWork = Link.now();
      }
      boolean idle = walkStart >= idleAt() && webViewsReady && keyboardReady && changed.isEmpty()
          && !mayBeOverscrolled(walk, walkStart) && walk.incompleteReason.isEmpty() && work.isEmpty()
          && walkStart >= lastWork + POLL_INTERVAL;
      // A dark screen has no windows to wait for.
      boolean timedOut =
          Link.now() >= deadline || walk.app.isEmpty() && platform.display().getState() != Display.STATE_ON;
      if (timedOut && !idle && Link.now() - start >= ENDLESS_AFTER && movingNodes.size() <= MAX_ENDLESS_NODES) {
        endlessNodes.addAll(movingNodes);
      }
      if (idle || timedOut) {
        dragDistance = idle ? 0 : dragDistance;
        header.put("pending", pending(walk, work, !idle && deadline != start));
        header.put("endless", new JSONArray(endlessNodes)).put("kit", askKit(walk.app));
        header.put("package", walk.app)
            .put("label", labelOf(walk.app))
            .put("toasts", new JSONArray(events.takeToasts()));
        describeDisplay(header);
        return walk.xml();
      }
      link.waitUntil(
          Math.min(deadline, Math.max(Link.now() + POLL_INTERVAL, Math.min(idleAt(), Link.now() + QUIET_TIME))));
    }
  }

  /** Lists the pending work, using the kinds of src/device/pending.hpp. */
  private JSONArray pending(Walk walk, String work, boolean moving) throws Exception {
    JSONArray pending = new JSONArray();
    if (!walk.incompleteReason.isEmpty()) {
      pending.put(new JSONObject().put("kind", "loading").put("what", walk.incompleteReason));
    }
    if (!work.isEmpty()) {
      pending.put(new JSONObject().put("kind", "request").put("what", work));
    } else if (moving) {
      pending.put(new JSONObject().put("kind", "motion").put("what", "the screen keeps changing"));
    }
    if (!endlessNodes.isEmpty()) {
      pending.put(new JSONObject().put("kind", "looping"));
    }
    return pending;
  }

  /** Guesses whether the last drag has stretched a scroller past its end, which the tree does not show. */
  private boolean mayBeOverscrolled(Walk walk, long now) {
    return Build.VERSION.SDK_INT >= ANDROID_12 && now < Math.max(lastInput, lastChange) + OVERSCROLL_TIME
        && (dragDistance > 0 && walk.hasScrollerAtStart || dragDistance < 0 && walk.hasScrollerAtEnd);
  }

  /** The time at which the screen will count as idle, if nothing changes before then. */
  private long idleAt() {
    long lastActivity = Math.max(lastChange, events.lastWindowChange());
    if (lastActivity < lastInput) {
      return lastInput + (platform.hasWindowAnimations() ? QUIET_TIME_WITHOUT_CHANGE : QUIET_TIME);
    }
    // A change long after any input, such as a new post, has probably finished already.
    return Math.max(events.lastWindowChange() + QUIET_TIME,
        lastChange + (lastChange - lastInput > 2000 ? POLL_INTERVAL : QUIET_TIME));
  }

  /** Returns the nodes that differ from the last walk's, and stores this walk's hashes for next time. */
  private Set<Long> diffAndStore(Map<Long, Integer> now) {
    Set<Long> changed = new HashSet<>(hashes.keySet());
    changed.removeAll(now.keySet());
    for (Map.Entry<Long, Integer> node : now.entrySet()) {
      if (!node.getValue().equals(hashes.get(node.getKey()))) {
        changed.add(node.getKey());
      }
    }
    hashes = now;
    endlessNodes.retainAll(now.keySet());
    return changed;
  }

  private String askKit(String app) throws Exception {
    try {
      Bundle response = app.isEmpty() ? null : platform.callProvider(app + KIT_AUTHORITY_SUFFIX, "state", "");
      return response == null ? "" : new JSONObject(response.getString("json", "{}")).toString();
    } catch (Exception | LinkageError fault) {
      return new JSONObject().put("fault", fault.toString()).toString();
    }
  }

  private String labelOf(String app) {
    if (!labels.containsKey(app)) {
      try {
        PackageManager packages = platform.context().getPackageManager();
        labels.put(app, packages.getApplicationInfo(app, 0).loadLabel(packages).toString());
      } catch (PackageManager.NameNotFoundException | RuntimeException unknown) {
        labels.put(app, app);
      }
    }
    return labels.get(app);
  }

  private void describeDisplay(JSONObject header) throws Exception {
    Display display = platform.display();
    DisplayMetrics metrics = new DisplayMetrics();
    display.getRealMetrics(metrics);
    header.put("width", metrics.widthPixels).put("height", metrics.heightPixels);
    header.put("density", metrics.densityDpi).put("rotation", display.getRotation());
    Context context = platform.context();
    if (context != null) {
      try {
        float scale = metrics.density / context.getResources().getDisplayMetrics().density;
        header.put("slop", Math.round(ViewConfiguration.get(context).getScaledTouchSlop() * scale));
      } catch (RuntimeException unknown) {
        header.remove("slop"); // The host assumes the usual 8 dp.
      }
    }
  }
}
