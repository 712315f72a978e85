package dev.tapsight.jvm.window;

import android.graphics.Rect;
import android.os.IBinder;
import android.os.ResultReceiver;
import android.view.WindowManager.LayoutParams;
import android.view.accessibility.AccessibilityEvent;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.ImeTracker;
import android.view.inputmethod.InputMethodManager;
import android.window.ImeOnBackInvokedDispatcher;
import com.android.internal.inputmethod.IInputMethodClient;
import com.android.internal.inputmethod.IRemoteAccessibilityInputConnection;
import com.android.internal.inputmethod.IRemoteInputConnection;
import com.android.internal.inputmethod.InputBindResult;
import com.android.internal.inputmethod.InputMethodInfoSafeList;
import com.android.internal.inputmethod.StartInputFlags;
import com.android.internal.view.IInputMethodManager;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.system.Phone;
import java.util.List;

/** A keyboard that comes and goes, and takes its room, as a phone's does. It has no keys: the agent types. */
public final class Keyboard extends IInputMethodManager.Default {
  private static final int PORTRAIT_DP = 300;
  private static final int LANDSCAPE_DP = 180;

  /** The window that it is shown for, or null while it is hidden. */
  private volatile Pane target;
  private IBinder lastFocusedWindow;

  /** Empty while it is hidden. */
  Rect bounds() {
    Rect display = Phone.DISPLAY.bounds();
    int height = Display.toPixels(display.width() > display.height() ? LANDSCAPE_DP : PORTRAIT_DP);
    return target == null ? new Rect() : new Rect(0, display.bottom - height, display.right, display.bottom);
  }

  /** Whether the window lies below it. Those that were opened later and do not want it lie above. */
  boolean covers(Pane pane) {
    List<Pane> shown = Phone.WINDOWS.shown();
    return target != null && (pane.usesKeyboard() || shown.indexOf(pane) > shown.indexOf(target));
  }

  /** Returns whether it was shown. */
  boolean hide() {
    return setTarget(null);
  }

  void noteFocus() {
    if (target != null && !Phone.WINDOWS.shown().contains(target)) {
      hide();
    }
  }

  @Override
  public boolean showSoftInput(IInputMethodClient client, IBinder window, ImeTracker.Token token, int flags, int tool,
      ResultReceiver receiver, int reason) {
    boolean changed = setTarget(Phone.WINDOWS.find(window));
    if (receiver != null) {
      receiver.send(changed ? InputMethodManager.RESULT_SHOWN : InputMethodManager.RESULT_UNCHANGED_SHOWN, null);
    }
    return true;
  }

  @Override
  public boolean hideSoftInput(IInputMethodClient client, IBinder window, ImeTracker.Token token, int flags,
      ResultReceiver receiver, int reason) {
    boolean changed = hide();
    if (receiver != null) {
      receiver.send(changed ? InputMethodManager.RESULT_HIDDEN : InputMethodManager.RESULT_UNCHANGED_HIDDEN, null);
    }
    return changed;
  }

  @Override
  public InputBindResult startInputOrWindowGainedFocus(int reason, IInputMethodClient client, IBinder window, int flags,
      int mode, int windowFlags, EditorInfo editor, IRemoteInputConnection connection,
      IRemoteAccessibilityInputConnection accessibility, int target, int user, ImeOnBackInvokedDispatcher back) {
    boolean hasEditor = (flags & StartInputFlags.IS_TEXT_EDITOR) != 0;
    int state = mode & LayoutParams.SOFT_INPUT_MASK_STATE;
    if (window != null && window != lastFocusedWindow) {
      lastFocusedWindow = window;
      boolean asksToShow =
          state == LayoutParams.SOFT_INPUT_STATE_VISIBLE || state == LayoutParams.SOFT_INPUT_STATE_ALWAYS_VISIBLE;
      setTarget(hasEditor && asksToShow ? Phone.WINDOWS.find(window) : null);
    } else if (editor != null && !hasEditor) {
      hide();
    }
    return InputBindResult.NO_IME;
  }

  @Override
  public void startInputOrWindowGainedFocusAsync(int reason, IInputMethodClient client, IBinder window, int flags,
      int mode, int windowFlags, EditorInfo editor, IRemoteInputConnection connection,
      IRemoteAccessibilityInputConnection accessibility, int target, int user, ImeOnBackInvokedDispatcher back,
      int sequence) {
    startInputOrWindowGainedFocus(
        reason, client, window, flags, mode, windowFlags, editor, connection, accessibility, target, user, back);
  }

  @Override
  public int getInputMethodWindowVisibleHeight(IInputMethodClient client) {
    return bounds().height();
  }

  @Override
  public InputMethodInfoSafeList getInputMethodList(int user, int awareness) {
    return InputMethodInfoSafeList.empty();
  }

  @Override
  public InputMethodInfoSafeList getEnabledInputMethodList(int user) {
    return InputMethodInfoSafeList.empty();
  }

  private boolean setTarget(Pane wanted) {
    if (wanted == target) {
      return false;
    }
    target = wanted;
    MainThread.post(Phone.WINDOWS::layOutAll);
    Phone.ACCESSIBILITY.announce(AccessibilityEvent.TYPE_WINDOWS_CHANGED);
    return true;
  }
}
