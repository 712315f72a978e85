package dev.tapsight.jvm.window;

import android.content.ClipData;
import android.view.DragEvent;
import android.view.InputEvent;
import android.view.InputEventReceiver;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.ViewRootImpl;
import android.view.WindowInsets;
import android.view.WindowManager.LayoutParams;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.system.Phone;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** Sends each touch and key to the window that a phone would send it to. */
public final class Input {
  /** The window that has the current touch, or null if the system has it. */
  private Pane touched;
  private MotionEvent lastTouch;
  private ViewRootImpl dragSource;
  private ClipData dragged;

  /** Returns false if there is no window to take the event. */
  public boolean inject(InputEvent event) {
    if (event instanceof KeyEvent key) {
      return press(key);
    }
    lastTouch = (MotionEvent) event;
    if (lastTouch.getActionMasked() == MotionEvent.ACTION_DOWN) {
      touched = pickWindow((int) lastTouch.getX(), (int) lastTouch.getY());
    }
    if (dragSource != null) {
      drag(lastTouch.getActionMasked());
    } else if (touched != null) {
      send(touched, lastTouch, lastTouch.getAction());
    }
    return !Phone.WINDOWS.shown().isEmpty();
  }

  /** The rest of the touch becomes a drag within its window. */
  public boolean startDrag(ViewRootImpl source, ClipData data, Object localState) {
    if (touched == null || touched.root() != source || lastTouch.getActionMasked() == MotionEvent.ACTION_UP) {
      return false;
    }
    ReflectionHelpers.setField(source, "mLocalDragState", localState);
    dragSource = source;
    dragged = data;
    MotionEvent cancel = lastTouch;
    Pane window = touched;
    source.getView().post(() -> send(window, cancel, MotionEvent.ACTION_CANCEL));
    sendDrag(DragEvent.ACTION_DRAG_STARTED);
    return true;
  }

  private void drag(int action) {
    if (action != MotionEvent.ACTION_CANCEL) {
      sendDrag(DragEvent.ACTION_DRAG_LOCATION);
    }
    if (action == MotionEvent.ACTION_UP) {
      sendDrag(DragEvent.ACTION_DROP);
    } else if (action == MotionEvent.ACTION_CANCEL) {
      endDrag(false);
    }
  }

  /** The window says whether a view took the drop. */
  void endDrag(boolean dropped) {
    if (dragSource != null) {
      dragSource.dispatchDragEvent(
          DragEvent.obtain(DragEvent.ACTION_DRAG_ENDED, 0, 0, 0, 0, 0, null, null, null, null, null, dropped));
      dragSource = null;
      touched = null;
    }
  }

  private void sendDrag(int action) {
    dragSource.dispatchDragEvent(DragEvent.obtain(action, lastTouch.getX() - touched.frame().left,
        lastTouch.getY() - touched.frame().top, 0, 0, 0, null, dragged == null ? null : dragged.getDescription(),
        action == DragEvent.ACTION_DROP ? dragged : null, null, null, false));
  }

  private Pane pickWindow(int x, int y) {
    if (Insets.statusBar().contains(x, y) && Insets.showsBar(WindowInsets.Type.statusBars())) {
      return null;
    }
    for (Pane pane : Phone.WINDOWS.shown()) {
      if (Phone.KEYBOARD.covers(pane) && Phone.KEYBOARD.bounds().contains(x, y)) {
        return null;
      }
      if (!pane.has(LayoutParams.FLAG_NOT_TOUCHABLE) && (pane.isModal() || pane.frame().contains(x, y))) {
        return pane;
      }
      if (pane.has(LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH)) {
        send(pane, lastTouch, MotionEvent.ACTION_OUTSIDE);
      }
    }
    return null;
  }

  private static void send(Pane pane, MotionEvent original, int action) {
    MotionEvent touch = MotionEvent.obtain(original);
    touch.setAction(action);
    touch.offsetLocation(-pane.frame().left, -pane.frame().top);
    deliver(pane, touch);
  }

  private static boolean press(KeyEvent key) {
    boolean isUp = key.getAction() == KeyEvent.ACTION_UP;
    int code = key.getKeyCode();
    if (code == KeyEvent.KEYCODE_HOME || code == KeyEvent.KEYCODE_APP_SWITCH) {
      Phone.TASKS.goHome();
    } else if (code == KeyEvent.KEYCODE_SLEEP || code == KeyEvent.KEYCODE_POWER) {
      Reports.gap("lock screen");
      return false;
    } else if (code == KeyEvent.KEYCODE_BACK && !Phone.KEYBOARD.bounds().isEmpty()) {
      return !isUp || Phone.KEYBOARD.hide();
    } else if (Phone.WINDOWS.focused() != null) {
      deliver(Phone.WINDOWS.focused(), key);
    }
    return Phone.WINDOWS.focused() != null;
  }

  private static void deliver(Pane pane, InputEvent event) {
    ViewRootImpl root = pane.root();
    if (root != null) {
      ReflectionHelpers.callInstanceMethod(root, "enqueueInputEvent", ClassParameter.from(InputEvent.class, event),
          ClassParameter.from(InputEventReceiver.class, null), ClassParameter.from(int.class, 0),
          ClassParameter.from(boolean.class, true));
    }
  }
}
