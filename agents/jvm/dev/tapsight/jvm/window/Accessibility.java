package dev.tapsight.jvm.window;

import android.graphics.Rect;
import android.graphics.Region;
import android.os.IBinder;
import android.view.IWindow;
import android.view.View;
import android.view.WindowInsets;
import android.view.WindowManager.LayoutParams;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import android.view.accessibility.IAccessibilityInteractionConnection;
import android.view.accessibility.IAccessibilityManager;
import android.view.accessibility.IAccessibilityManagerClient;
import com.android.internal.util.IntPair;
import dev.tapsight.agent.Platform;
import dev.tapsight.jvm.system.Phone;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Accessibility as an app sees it under UiAutomation: switched on, with no service such as TalkBack. */
public final class Accessibility extends IAccessibilityManager.Default {
  /** Ids go on from a random number, so that an element of one process is never taken for one of the next. */
  private final AtomicInteger lastWindowId = new AtomicInteger((int) (System.nanoTime() / 1000 % 1_000_000) * 1000);
  private volatile Platform.Listener listener = event -> {};

  public void listen(Platform.Listener newListener) {
    listener = newListener;
  }

  /** The windows that a user can reach, topmost first. Call it on the main thread. */
  public List<Platform.Window> windows() {
    List<Platform.Window> windows = new ArrayList<>();
    if (Insets.showsBar(WindowInsets.Type.statusBars())) {
      windows.add(
          new Platform.Window(AccessibilityWindowInfo.TYPE_SYSTEM, new Region(Insets.statusBar()), false, null));
    }
    Rect keyboard = Phone.KEYBOARD.bounds();
    for (Pane pane : Phone.WINDOWS.shown()) {
      if (pane.has(LayoutParams.FLAG_NOT_TOUCHABLE)) {
        continue;
      }
      if (!keyboard.isEmpty() && Phone.KEYBOARD.covers(pane)) {
        windows.add(new Platform.Window(AccessibilityWindowInfo.TYPE_INPUT_METHOD, new Region(keyboard), false, null));
        keyboard.setEmpty();
      }
      Region region = new Region(pane.frame());
      region.op(Phone.DISPLAY.bounds(), Region.Op.INTERSECT);
      windows.add(new Platform.Window(
          AccessibilityWindowInfo.TYPE_APPLICATION, region, pane == Phone.WINDOWS.focused(), rootOf(pane.view())));
      if (pane.isModal() || pane.frame().contains(Phone.DISPLAY.bounds())) {
        break;
      }
    }
    return windows;
  }

  void announce(int eventType) {
    listener.onEvent(new AccessibilityEvent(eventType));
  }

  @Override
  public long addClient(IAccessibilityManagerClient client, int user) {
    return IntPair.of(AccessibilityManager.STATE_FLAG_ACCESSIBILITY_ENABLED, AccessibilityEvent.TYPES_ALL_MASK);
  }

  @Override
  public int addAccessibilityInteractionConnection(
      IWindow window, IBinder leash, IAccessibilityInteractionConnection connection, String name, int user) {
    return lastWindowId.incrementAndGet();
  }

  @Override
  public void sendAccessibilityEvent(AccessibilityEvent event, int user) {
    AccessibilityEvent copy = new AccessibilityEvent(event);
    copy.setSealed(true);
    listener.onEvent(copy);
  }

  @Override
  public WindowTransformationSpec getWindowTransformationSpec(int window) {
    return new WindowTransformationSpec();
  }

  private static AccessibilityNodeInfo rootOf(View view) {
    AccessibilityNodeInfo root = view.createAccessibilityNodeInfo();
    root.setQueryFromAppProcessEnabled(view, true);
    root.setSealed(true);
    root.refresh(); // Now it has the views that are not important, as UiAutomation's tree does.
    if (view.getTag() instanceof SystemScreen screen) {
      root.setSealed(false);
      root.setPackageName(screen.owner);
      root.setSealed(true);
    }
    return root;
  }
}
