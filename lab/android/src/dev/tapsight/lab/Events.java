package dev.tapsight.lab;

import static org.robolectric.Shadows.shadowOf;

import android.content.Context;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityManager;
import dev.tapsight.agent.Platform;
import java.util.List;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowAccessibilityRecord;
import org.robolectric.shadows.ShadowToast;
import org.robolectric.util.ReflectionHelpers;

/** Carries the views' accessibility events to whoever holds the UiAutomation slot. */
final class Events {
  volatile Platform.Listener listener;
  volatile long last;

  private final AccessibilityManager manager;

  Events(Context context) {
    manager = context.getSystemService(AccessibilityManager.class);
    shadowOf(manager).setEnabled(true);
  }

  void send(AccessibilityEvent event) {
    last = System.nanoTime();
    Platform.Listener hearer = listener;
    if (hearer != null) {
      ShadowAccessibilityRecord record = Shadow.extract(event);
      if (event.getEventType() == AccessibilityEvent.TYPE_VIEW_SCROLLED) {
        record.setSourceNode(record.getSourceRoot().createAccessibilityNodeInfo());
      }
      hearer.onEvent(event);
    }
  }

  void drain() {
    List<AccessibilityEvent> sent = ReflectionHelpers.getField(shadowOf(manager), "sentAccessibilityEvents");
    while (!sent.isEmpty()) {
      send(sent.remove(0));
    }
    if (ShadowToast.shownToastCount() > 0) {
      AccessibilityEvent toast = new AccessibilityEvent(AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED);
      toast.setClassName("android.widget.Toast");
      toast.getText().add(ShadowToast.getTextOfLatestToast());
      ShadowToast.reset();
      send(toast);
    }
  }
}
