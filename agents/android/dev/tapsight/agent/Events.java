package dev.tapsight.agent;

import android.text.TextUtils;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects what events report and the accessibility tree does not: toasts, scroll offsets and window changes. */
final class Events implements Platform.Listener {
  private static final int MAX_ENTRIES = 20;

  private final List<String> toasts = new ArrayList<>();
  private final Map<Long, String> offsets = new HashMap<>();
  private AccessibilityEvent latestScrollEvent;
  private volatile long lastWindowChange = Link.now();

  @Override
  public synchronized void onEvent(AccessibilityEvent event) {
    switch (event.getEventType()) {
      case AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED:
        if (String.valueOf(event.getClassName()).startsWith("android.widget.Toast") && toasts.size() < MAX_ENTRIES) {
          toasts.add(TextUtils.join(" ", event.getText()));
        }
        break;
      case AccessibilityEvent.TYPE_VIEW_SCROLLED:
        if (event.getMaxScrollX() > 0 || event.getMaxScrollY() > 0) {
          latestScrollEvent = AccessibilityEvent.obtain(event);
        }
        break;
      case AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED:
      case AccessibilityEvent.TYPE_WINDOWS_CHANGED:
        lastWindowChange = Link.now();
        break;
      default: // Changes of content are judged by the tree, which can tell a ticking clock from a new screen.
    }
  }

  /** The time at which a window last appeared, disappeared or changed. */
  long lastWindowChange() {
    return lastWindowChange;
  }

  synchronized List<String> takeToasts() {
    List<String> taken = new ArrayList<>(toasts);
    toasts.clear();
    return taken;
  }

  /** Maps each scroller's handle to "x,y,maxX,maxY", as of its last event. Call it from one thread at a time. */
  Map<Long, String> offsets() throws Exception {
    AccessibilityEvent event;
    synchronized (this) {
      event = latestScrollEvent;
      latestScrollEvent = null;
    }
    // Finding the source is a call into the app, which the listener's thread must not wait for.
    AccessibilityNodeInfo source = event == null ? null : event.getSource();
    if (source != null) {
      if (offsets.size() >= MAX_ENTRIES) {
        offsets.clear();
      }
      offsets.put(Walk.handleOf(source),
          event.getScrollX() + "," + event.getScrollY() + "," + event.getMaxScrollX() + "," + event.getMaxScrollY());
    }
    return offsets;
  }
}
