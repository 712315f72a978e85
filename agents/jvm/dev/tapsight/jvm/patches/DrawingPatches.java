package dev.tapsight.jvm.patches;

import static org.robolectric.util.ReflectionHelpers.callInstanceMethod;
import static org.robolectric.util.ReflectionHelpers.getField;
import static org.robolectric.util.ReflectionHelpers.setField;

import android.animation.Animator;
import android.animation.ValueAnimator;
import android.content.ClipData;
import android.graphics.RecordingCanvas;
import android.graphics.Rect;
import android.graphics.drawable.AnimatedVectorDrawable;
import android.graphics.drawable.RippleDrawable;
import android.view.Choreographer;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.accessibility.AccessibilityManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.Scroller;
import android.window.SurfaceSyncGroup;
import com.android.internal.policy.DecorView;
import dev.tapsight.jvm.link.Replaces;
import dev.tapsight.jvm.system.Phone;
import dev.tapsight.jvm.window.Screenshot;
import java.util.List;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/**
 * Each frame runs the app's drawing code and records it, as on a phone. Pixels are made only for a screenshot, so there
 * are no surfaces and no render thread, and what that thread would animate runs on the main one.
 */
public final class DrawingPatches {
  private static final int FIRST_EMBEDDED_ID = 1 << 30;
  private static final int MAX_EMBEDDED_IDS = 1 << 29;

  private DrawingPatches() {}

  @Replaces("android.view.ViewRootImpl")
  public static boolean draw(ViewRootImpl root, boolean redrawsAll, SurfaceSyncGroup group, boolean syncsBuffer) {
    View view = root.getView();
    Object attachInfo = getField(root, "mAttachInfo");
    callInstanceMethod(
        root, "scrollToRectOrFocus", ClassParameter.from(Rect.class, null), ClassParameter.from(boolean.class, false));
    if (getField(attachInfo, "mViewScrollChanged")) {
      setField(attachInfo, "mViewScrollChanged", false);
      callInstanceMethod(view.getViewTreeObserver(), "dispatchOnScrollChanged");
    }
    Scroller pan = getField(root, "mScroller");
    boolean isPanning = pan != null && pan.computeScrollOffset();
    setField(root, "mCurScrollY", isPanning ? pan.getCurrY() : getField(root, "mScrollY"));
    view.getViewTreeObserver().dispatchOnDraw();
    setField(attachInfo, "mDrawingTime", Choreographer.getInstance().getLastFrameTimeNanos() / 1_000_000);
    ((Rect) getField(root, "mDirty")).setEmpty();
    setField(root, "mIsAnimating", false);
    Screenshot.record(view);
    if (isPanning) {
      view.postInvalidateOnAnimation();
    }
    Phone.WINDOWS.noteDrawn(root);
    return false;
  }

  @Replaces("android.view.ViewRootImpl")
  public static void createSyncIfNeeded(ViewRootImpl root) {}

  @Replaces("android.view.ViewRootImpl")
  public static void addFrameCommitCallbackIfNeeded(ViewRootImpl root) {
    List<Runnable> callbacks = callInstanceMethod(root.getView().getViewTreeObserver(), "captureFrameCommitCallbacks");
    if (callbacks != null) {
      callbacks.forEach(root.getView()::post);
    }
  }

  @Replaces("android.view.ViewAnimationUtils")
  public static Animator createCircularReveal(View view, int x, int y, float startRadius, float endRadius) {
    return ValueAnimator.ofFloat(startRadius, endRadius);
  }

  @Replaces("android.graphics.drawable.AnimatedVectorDrawable")
  public static void start(AnimatedVectorDrawable drawable) {
    drawable.forceAnimationOnUI();
    callInstanceMethod(drawable, "ensureAnimatorSet");
    callInstanceMethod(getField(drawable, "mAnimatorSet"), "start");
  }

  @Replaces("android.graphics.drawable.RippleDrawable")
  public static void startPatternedAnimation(RippleDrawable ripple) {}

  @Replaces("android.graphics.drawable.RippleForeground")
  public static void startPending(Object ripple, RecordingCanvas canvas) {}

  @Replaces("android.view.View")
  public static boolean startDragAndDrop(
      View view, ClipData data, View.DragShadowBuilder shadow, Object state, int flags) {
    return view.isAttachedToWindow() && Phone.INPUT.startDrag(view.getViewRootImpl(), data, state);
  }

  /** Without this, the bounds of a dialog's nodes would be relative to its window. */
  @Replaces("android.view.AccessibilityInteractionController")
  public static void transformBoundsWithScreenMatrix(Object controller, AccessibilityNodeInfo node, float[] matrix) {}

  /** Android shows sensitive views, such as those that filter touches, only to a tool. UiAutomation is one. */
  @Replaces("android.view.accessibility.AccessibilityManager")
  public static boolean isRequestFromAccessibilityTool(AccessibilityManager manager) {
    return true;
  }

  /** The agent is in the same process, so nothing is gained by fetching nodes ahead. */
  @Replaces("android.view.AccessibilityInteractionController$AccessibilityNodePrefetcher")
  public static void prefetchAccessibilityNodeInfos(
      Object prefetcher, View view, AccessibilityNodeInfo root, List<AccessibilityNodeInfo> found) {}

  /** Android gives an embedded activity's decor the root's id too, which hides its content from the tree. */
  @Replaces("com.android.internal.policy.DecorView")
  public static int getAccessibilityViewId(DecorView decor) {
    return decor.getParent() instanceof View ? System.identityHashCode(decor) % MAX_EMBEDDED_IDS + FIRST_EMBEDDED_ID
                                             : AccessibilityNodeInfo.ROOT_ITEM_ID;
  }
}
