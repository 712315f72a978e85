package dev.tapsight.jvm.window;

import static org.robolectric.util.ReflectionHelpers.callInstanceMethod;
import static org.robolectric.util.ReflectionHelpers.getField;

import android.graphics.Canvas;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityNodeIdManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import android.widget.Checkable;
import dev.tapsight.jvm.loader.AppClassLoader;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** What a node's view tells, and the node does not. Call it on the main thread. */
public final class Views {
  private static final ClassValue<Boolean> HAS_OWN_DRAWING = new ClassValue<>() {
    @Override
    protected Boolean computeValue(Class<?> type) {
      return overrides(type, "onDraw") || overrides(type, "draw");
    }
  };

  private Views() {}

  /** Whether the app's own code draws the view, which describes no parts. */
  public static boolean drawsItself(AccessibilityNodeInfo node) {
    View view = viewOf(node);
    return view != null && !(view instanceof ViewGroup) && HAS_OWN_DRAWING.get(view.getClass())
        && view.getAccessibilityNodeProvider() == null;
  }

  /** Whether the view is marked as chosen, as a list marks a row that cannot be checked. */
  public static boolean isActivated(AccessibilityNodeInfo node) {
    View view = viewOf(node);
    return view != null && view.isActivated() && !(view instanceof Checkable);
  }

  /** Null for a virtual node, such as Compose's. */
  private static View viewOf(AccessibilityNodeInfo node) {
    long id = node.getSourceNodeId();
    if (AccessibilityNodeInfo.getVirtualDescendantId(id) != AccessibilityNodeProvider.HOST_VIEW_ID) {
      return null;
    }
    // The manager's own findView leaves out the views that are not important for accessibility.
    Object views = getField(AccessibilityNodeIdManager.getInstance(), "mIdsToViews");
    return callInstanceMethod(
        views, "get", ClassParameter.from(int.class, AccessibilityNodeInfo.getAccessibilityViewId(id)));
  }

  /** Reflection would load the types in all the class's methods, and some may be missing. */
  private static boolean overrides(Class<?> type, String method) {
    if (!(type.getClassLoader() instanceof AppClassLoader)) {
      return false;
    }
    try {
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      MethodType signature = MethodType.methodType(void.class, Canvas.class);
      Class<?> owner = lookup.revealDirect(lookup.findVirtual(type, method, signature)).getDeclaringClass();
      return owner.getClassLoader() instanceof AppClassLoader;
    } catch (ReflectiveOperationException | IllegalArgumentException inherited) {
      return false;
    }
  }
}
