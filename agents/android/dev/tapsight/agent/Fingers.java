package dev.tapsight.agent;

import android.os.SystemClock;
import android.util.Log;
import android.view.InputDevice;
import android.view.MotionEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.json.JSONArray;

/** Plays timed touches by the device's own clock, and knows which fingers are down. */
final class Fingers {
  private final Platform platform;
  private final Map<Integer, float[]> down = new TreeMap<>();
  private volatile Link owner;
  private final float[] downPoint = new float[2];
  private float dragDistance;
  private long downTime;
  private long lastEventTime;

  Fingers(Platform platform) {
    this.platform = platform;
    // A killed agent may have left fingers down. The system ignores a cancel unless it lists exactly those fingers.
    downTime = SystemClock.uptimeMillis();
    for (int[] ids : new int[][] {{0}, {0, 1}, {1}, {0, 1, 2}}) {
      for (int id : ids) {
        down.put(id, new float[2]);
      }
      abandon(null);
    }
  }

  boolean areDown() {
    return owner != null;
  }

  /** Returns and resets the last drag's distance along its main axis, in pixels. Down and right are positive. */
  synchronized float takeDragDistance() {
    float taken = dragDistance;
    dragDistance = 0;
    return taken;
  }

  /** Each event is [milliseconds, "down" or "move" or "up", [[finger, x, y], ...]]. */
  synchronized void play(Link link, JSONArray events) throws Exception {
    long start = Link.now();
    long startUptime = Math.max(SystemClock.uptimeMillis(), lastEventTime);
    owner = link;
    try {
      for (int i = 0; i < events.length(); i++) {
        JSONArray event = events.getJSONArray(i);
        link.waitUntil(start + event.getLong(0));
        lastEventTime = startUptime + event.getLong(0);
        apply(event.getString(1), event.getJSONArray(2), i == 0);
      }
    } catch (Exception fault) {
      abandon(null);
      throw fault;
    }
    owner = down.isEmpty() ? null : link;
  }

  /** Cancels the touches that this link (or any link, if null) has left down, without causing a click. */
  synchronized void abandon(Link link) {
    if (link != null && link != owner) {
      return;
    }
    try {
      if (!down.isEmpty()) {
        lastEventTime = Math.max(SystemClock.uptimeMillis(), lastEventTime);
        send(MotionEvent.ACTION_CANCEL);
      }
    } catch (Exception fault) {
      Log.w("tapsight", "could not cancel a touch", fault);
    }
    down.clear();
    owner = null;
  }

  private void apply(String phase, JSONArray fingers, boolean isFirstEvent) throws Exception {
    for (int i = 0; i < fingers.length(); i++) {
      JSONArray finger = fingers.getJSONArray(i);
      int id = finger.getInt(0);
      boolean isNewFinger = !down.containsKey(id);
      if (isNewFinger && !"down".equals(phase)) {
        throw new Refusal("the finger is no longer down");
      }
      down.put(id, new float[] {(float) finger.getDouble(1), (float) finger.getDouble(2)});
      if (isNewFinger) {
        System.arraycopy(down.get(id), 0, downPoint, 0, 2);
        downTime = down.size() == 1 ? lastEventTime : downTime;
        if (!send(action(id, MotionEvent.ACTION_DOWN, MotionEvent.ACTION_POINTER_DOWN)) && isFirstEvent && i == 0) {
          // `play` then cancels the touch. From Android 15 a dropped finger counts as down, and blocks other touches.
          throw new Refusal("the system dropped the touch");
        }
      } else if ("up".equals(phase)) {
        send(action(id, MotionEvent.ACTION_UP, MotionEvent.ACTION_POINTER_UP));
        float[] lifted = down.remove(id);
        float dx = lifted[0] - downPoint[0];
        float dy = lifted[1] - downPoint[1];
        dragDistance = Math.abs(dx) > Math.abs(dy) ? dx : dy;
      }
    }
    if ("move".equals(phase)) {
      send(MotionEvent.ACTION_MOVE);
    }
  }

  private int action(int id, int singleTouch, int multiTouch) {
    int index = new ArrayList<>(down.keySet()).indexOf(id);
    return down.size() == 1 ? singleTouch : multiTouch | index << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
  }

  private boolean send(int action) throws Exception {
    List<MotionEvent.PointerProperties> properties = new ArrayList<>();
    List<MotionEvent.PointerCoords> coordinates = new ArrayList<>();
    for (Map.Entry<Integer, float[]> finger : down.entrySet()) {
      MotionEvent.PointerProperties property = new MotionEvent.PointerProperties();
      property.id = finger.getKey();
      property.toolType = MotionEvent.TOOL_TYPE_FINGER;
      properties.add(property);
      MotionEvent.PointerCoords coords = new MotionEvent.PointerCoords();
      coords.x = finger.getValue()[0];
      coords.y = finger.getValue()[1];
      coords.pressure = 1;
      coordinates.add(coords);
    }
    return platform.inject(MotionEvent.obtain(downTime, lastEventTime, action, down.size(),
        properties.toArray(new MotionEvent.PointerProperties[0]), coordinates.toArray(new MotionEvent.PointerCoords[0]),
        0, 0, 1, 1, 0, 0, InputDevice.SOURCE_TOUCHSCREEN, 0));
  }
}
