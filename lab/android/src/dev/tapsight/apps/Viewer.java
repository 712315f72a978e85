package dev.tapsight.apps;

import android.view.MotionEvent;
import android.widget.ImageView;
import android.widget.TextView;
import java.util.List;
import java.util.Map;

/** The picture viewer: swipe for the next, pinch to zoom, and turn with two fingers. */
final class Viewer extends ImageView {
  static final List<String> NAMES = List.of("Dawn", "Noon", "Dusk", "Night");
  static final List<Integer> COLOURS = List.of(0xfff59e0b, 0xff38bdf8, 0xffa855f7, 0xff1e3a8a);

  private final TextView count;
  private int index;
  private double scale;
  private double degrees;
  private double span;
  private double angle;
  private float swipeStart;

  Viewer(App app, int first, TextView count) {
    super(app);
    this.count = count;
    showPicture(first);
  }

  Map<String, Number> state() {
    return Map.of("picture", index + 1, "scale", Math.round(scale * 100) / 100.0, "degrees", Math.round(degrees));
  }

  private void showPicture(int wanted) {
    index = Math.max(0, Math.min(NAMES.size() - 1, wanted));
    scale = 1;
    degrees = 0;
    setBackgroundColor(COLOURS.get(index));
    setContentDescription(NAMES.get(index));
    count.setText((index + 1) + " of " + NAMES.size());
  }

  @Override
  public boolean onTouchEvent(MotionEvent event) {
    int action = event.getActionMasked();
    if (action == MotionEvent.ACTION_DOWN) {
      swipeStart = event.getX();
    } else if (event.getPointerCount() == 2) {
      double x = event.getX(1) - event.getX(0);
      double y = event.getY(1) - event.getY(0);
      if (action == MotionEvent.ACTION_MOVE) {
        scale *= Math.hypot(x, y) / span;
        degrees += (Math.toDegrees(Math.atan2(y, x)) - angle + 540) % 360 - 180;
      }
      span = Math.hypot(x, y);
      angle = Math.toDegrees(Math.atan2(y, x));
      swipeStart = Float.NaN;
    } else if (action == MotionEvent.ACTION_UP && Math.abs(event.getX() - swipeStart) > App.pixels(60)) {
      showPicture(index + (event.getX() < swipeStart ? 1 : -1));
    }
    return true;
  }
}
