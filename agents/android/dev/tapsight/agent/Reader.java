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
import org.json.JSONArray;
import org.json.JSONObject;

/** Reads the screen once it has stopped moving. Compose sends no events, so two successive trees must also be equal. */
final class Reader {
  static final String KIT = ".tapsight";

  private static final long BETWEEN_WALKS = 35;
  private static final long QUIET = 150;
  /** An animation that eases in takes this long to move a view. */
  private static final long FIRST_FRAMES = 80;
  /** A tap that starts an activity may change nothing for this long. */
  private static final long QUIET_WITHOUT_CHANGE = 400;
  /** If at most this many nodes keep moving for ENDLESS_AFTER ms, they count as an endless animation. */
  private static final int MAX_ENDLESS_NODES = 8;
  private static final long ENDLESS_AFTER = 3000;
  private static final long WEB_VIEW_LAG = 1200;
  /** From Android 13, the bounds of a window that is sliding are held back for up to this long. */
  private static final long KEYBOARD_LAG = 500;
  /** From Android 12, content that is pulled past its end stretches for this long, and a touch only stops that. */
  private static final long STRETCH = 500;
  private static final int ANDROID_12 = 31;
  private static final int ANDROID_13 = 33;

  private final Platform platform;
  private final Events events = new Events();
  private final Map<String, String> labels = new HashMap<>();
  private final Set<Long> endless = new HashSet<>();
  private Map<Long, Integer> shapes = new HashMap<>();
  private final Set<Long> webViews = new HashSet<>();
  private long webViewsDue;
  private boolean hasKeyboard;
  private long keyboardDue;
  private long lastChange;
  private volatile float pull;
  private volatile long lastInput = Link.now() - QUIET_WITHOUT_CHANGE;

  Reader(Platform platform) {
    this.platform = platform;
    platform.listen(events);
  }

  void noteInput() {
    lastInput = Link.now();
  }

  void notePull(float pixels) {
    pull = pixels;
  }

  /** Returns the tree's XML, and puts the other results in `head`. */
  synchronized String read(Link link, JSONObject request, JSONObject head) throws Exception {
    long start = Link.now();
    long deadline = start + request.getLong("patience");
    if (request.optBoolean("afterInput")) {
      lastInput = Math.max(lastInput, start - BETWEEN_WALKS); // The input may have bypassed this agent.
    }
    if (request.optBoolean("watchful")) {
      link.waitUntil(Math.min(deadline, start + FIRST_FRAMES));
    }
    Set<Long> movingNodes = new HashSet<>();
    for (boolean first = true;; first = false) {
      long walked = Link.now();
      Walk walk =
          new Walk(platform.windows(), request.optBoolean("whole"), request.optBoolean("tags"), events.offsets());
      Set<Long> changed = changes(walk.shapes);
      changed.removeAll(endless);
      if (hasKeyboard != walk.hasKeyboard && Build.VERSION.SDK_INT >= ANDROID_13) {
        keyboardDue = walked + KEYBOARD_LAG;
      }
      hasKeyboard = walk.hasKeyboard;
      lastChange = changed.isEmpty() ? lastChange : Link.now();
      if (!first) {
        movingNodes.addAll(changed);
      }
      webViewsDue = webViews.addAll(walk.emptyWebViews) ? walked + WEB_VIEW_LAG : webViewsDue;
      webViews.retainAll(walk.emptyWebViews);
      boolean still = walked >= Math.max(idleAt(), webViews.isEmpty() ? walked : webViewsDue) && changed.isEmpty()
          && !mayBeStretched(walk, walked) && walk.gap.isEmpty() && (keyboardDue == 0 || walked >= keyboardDue);
      // A dark screen has no windows to wait for.
      boolean late = Link.now() >= deadline || walk.app.isEmpty() && platform.display().getState() != Display.STATE_ON;
      if (late && !still && Link.now() - start >= ENDLESS_AFTER && movingNodes.size() <= MAX_ENDLESS_NODES) {
        endless.addAll(movingNodes);
      }
      if (still || late) {
        pull = still ? 0 : pull;
        head.put("pending", pending(walk, !still && deadline != start));
        head.put("endless", new JSONArray(endless)).put("kit", askKit(walk.app));
        head.put("package", walk.app).put("label", labelOf(walk.app)).put("toasts", new JSONArray(events.takeToasts()));
        describeDisplay(head);
        return walk.xml();
      }
      link.waitUntil(Math.min(deadline, Math.max(Link.now() + BETWEEN_WALKS, Math.min(idleAt(), Link.now() + QUIET))));
    }
  }

  /** What is going on, by the kinds of src/device/pending.hpp. */
  private JSONArray pending(Walk walk, boolean moving) throws Exception {
    JSONArray pending = new JSONArray();
    if (!walk.gap.isEmpty()) {
      pending.put(new JSONObject().put("kind", "loading").put("what", walk.gap));
    }
    if (moving) {
      pending.put(new JSONObject().put("kind", "motion").put("what", "the screen keeps changing"));
    }
    if (!endless.isEmpty()) {
      pending.put(new JSONObject().put("kind", "looping"));
    }
    return pending;
  }

  /** The tree does not show a stretch. There may be one if a scroller is at the end that the last drag pulled from. */
  private boolean mayBeStretched(Walk walk, long now) {
    return Build.VERSION.SDK_INT >= ANDROID_12 && now < Math.max(lastInput, lastChange) + STRETCH
        && (pull > 0 && walk.hasScrollerAtStart || pull < 0 && walk.hasScrollerAtEnd);
  }

  /** The time at which the screen will count as idle, if nothing changes before then. */
  private long idleAt() {
    long lastActivity = Math.max(lastChange, events.lastWindowChange());
    if (lastActivity < lastInput) {
      return lastInput + QUIET_WITHOUT_CHANGE;
    }
    // Long after any input, a change is likely to be over, as when a new post has arrived since the last read.
    return Math.max(
        events.lastWindowChange() + QUIET, lastChange + (lastChange - lastInput > 2000 ? BETWEEN_WALKS : QUIET));
  }

  /** Returns the nodes that differ from the last walk's, and stores this walk's hashes for next time. */
  private Set<Long> changes(Map<Long, Integer> now) {
    Set<Long> changed = new HashSet<>(shapes.keySet());
    changed.removeAll(now.keySet());
    for (Map.Entry<Long, Integer> node : now.entrySet()) {
      if (!node.getValue().equals(shapes.get(node.getKey()))) {
        changed.add(node.getKey());
      }
    }
    shapes = now;
    endless.retainAll(now.keySet());
    return changed;
  }

  private String askKit(String app) throws Exception {
    try {
      Bundle said = app.isEmpty() ? null : platform.callProvider(app + KIT, "state", "");
      return said == null ? "" : new JSONObject(said.getString("json", "{}")).toString();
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

  private void describeDisplay(JSONObject head) throws Exception {
    Display display = platform.display();
    DisplayMetrics metrics = new DisplayMetrics();
    display.getRealMetrics(metrics);
    head.put("width", metrics.widthPixels).put("height", metrics.heightPixels);
    head.put("density", metrics.densityDpi).put("rotation", display.getRotation());
    Context context = platform.context();
    if (context != null) {
      try {
        float scale = metrics.density / context.getResources().getDisplayMetrics().density;
        head.put("slop", Math.round(ViewConfiguration.get(context).getScaledTouchSlop() * scale));
      } catch (RuntimeException unknown) {
        head.remove("slop"); // The host assumes the usual 8 dp.
      }
    }
  }
}
