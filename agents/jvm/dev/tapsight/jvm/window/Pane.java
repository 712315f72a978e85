package dev.tapsight.jvm.window;

import android.graphics.Rect;
import android.os.IBinder;
import android.view.IWindow;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import android.window.ClientWindowFrames;
import dev.tapsight.jvm.system.Phone;

/** One window, as the window manager knows it. */
final class Pane {
  /** An activity's windows lie below this layer, and the system's and the toasts above it. */
  private static final int SYSTEM_LAYER = 1 << 20;

  final IWindow client;
  final LayoutParams attributes = new LayoutParams();
  final ClientWindowFrames frames = new ClientWindowFrames();
  /** The window that a menu or a drop-down hangs from, or null. */
  final Pane parent;
  int requestedWidth = -1;
  int requestedHeight = -1;
  int requestedInsets;
  boolean requestsVisible;
  boolean appVisible = true;
  boolean drawn;

  Pane(IWindow client, LayoutParams initial, Pane parent) {
    this.client = client;
    this.parent = parent;
    attributes.copyFrom(initial);
  }

  static boolean isSubWindow(LayoutParams attributes) {
    return attributes.type >= LayoutParams.FIRST_SUB_WINDOW && attributes.type <= LayoutParams.LAST_SUB_WINDOW;
  }

  /** The token of the activity that it belongs to, or null. */
  IBinder activity() {
    if (parent != null) {
      return parent.activity();
    }
    return attributes.type <= LayoutParams.LAST_APPLICATION_WINDOW ? attributes.token : null;
  }

  /** Windows in the same layer lie in the order in which they were added. */
  int layer() {
    if (activity() == null) {
      return attributes.type == LayoutParams.TYPE_TOAST ? SYSTEM_LAYER + 1 : SYSTEM_LAYER;
    }
    if (parent != null) {
      return parent.layer();
    }
    return 2 * Phone.TASKS.positionOf(activity()) + (attributes.type == LayoutParams.TYPE_BASE_APPLICATION ? 0 : 1);
  }

  boolean isVisible() {
    return requestsVisible && appVisible && view() != null && (parent == null || parent.isVisible());
  }

  boolean has(int flag) {
    return (attributes.flags & flag) != 0;
  }

  /** Whether it takes the touches outside of its frame too. */
  boolean isModal() {
    return !has(LayoutParams.FLAG_NOT_FOCUSABLE | LayoutParams.FLAG_NOT_TOUCH_MODAL);
  }

  boolean usesKeyboard() {
    return has(LayoutParams.FLAG_NOT_FOCUSABLE) == has(LayoutParams.FLAG_ALT_FOCUSABLE_IM);
  }

  Rect frame() {
    return frames.frame;
  }

  View view() {
    return WindowManagerGlobal.getInstance().getWindowView(client.asBinder());
  }

  ViewRootImpl root() {
    return view() == null ? null : view().getViewRootImpl();
  }
}
