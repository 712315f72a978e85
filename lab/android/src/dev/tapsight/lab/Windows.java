package dev.tapsight.lab;

import static android.view.accessibility.AccessibilityWindowInfo.TYPE_APPLICATION;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_INPUT_METHOD;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_SYSTEM;
import static org.robolectric.Shadows.shadowOf;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Point;
import android.graphics.Rect;
import android.graphics.Region;
import android.graphics.RenderNode;
import android.view.Display;
import android.view.Gravity;
import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewGroup;
import android.view.WindowManager;
import android.view.WindowManagerGlobal;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import androidx.compose.ui.node.RootForTest;
import dev.tapsight.apps.App;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowDialog;
import org.robolectric.shadows.ShadowDisplay;
import org.robolectric.shadows.ShadowViewRootImpl;

/** Stands in for the window manager and the input dispatcher, and draws a status bar and a keyboard. */
final class Windows {
  /** A window, with the type that accessibility gives it. */
  record Pane(View view, int type, Rect bounds, boolean active, String owner) {}

  /** The phases of each touch that reached a window, and any key of the keyboard that was hit. */
  final List<String> touches = Collections.synchronizedList(new ArrayList<>());
  private final Phone phone;
  private final TextView statusBar;
  private final LinearLayout keyboard;
  private Pane touched;
  private View focusedWindow;
  private boolean wasEditing;
  private final RenderNode scratch = new RenderNode("scratch");

  Windows(Phone phone) {
    this.phone = phone;
    statusBar = new TextView(phone.application);
    statusBar.setText("9:41");
    statusBar.setBackgroundColor(Color.LTGRAY);
    keyboard = new LinearLayout(phone.application);
    keyboard.setBackgroundColor(Color.GRAY);
    for (String name : List.of("q", "Settings", "Done")) {
      Button key = new Button(phone.application);
      key.setText(name);
      key.setOnClickListener(view -> touches.add("key " + name));
      keyboard.addView(key, new LinearLayout.LayoutParams(0, -1, 1));
    }
    addBar(statusBar, Gravity.TOP, App.STATUS_BAR);
  }

  private void addBar(View bar, int gravity, int height) {
    WindowManager.LayoutParams place = new WindowManager.LayoutParams(-1, App.pixels(height),
        WindowManager.LayoutParams.TYPE_APPLICATION_OVERLAY, WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE, -1);
    place.gravity = gravity;
    phone.application.getSystemService(WindowManager.class).addView(bar, place);
    phone.events.send(new AccessibilityEvent(AccessibilityEvent.TYPE_WINDOWS_CHANGED));
  }

  private void showKeyboard() {
    if (keyboard.getParent() == null) {
      addBar(keyboard, Gravity.BOTTOM, size().y > size().x ? 300 : 150);
    }
  }

  boolean hideKeyboard() {
    boolean shown = keyboard.getParent() != null;
    if (shown) {
      phone.application.getSystemService(WindowManager.class).removeViewImmediate(keyboard);
    }
    return shown;
  }

  void closeDialogs() {
    ShadowDialog.getShownDialogs().forEach(dialog -> dialog.dismiss());
    ShadowDialog.reset();
  }

  static Display display() {
    return ShadowDisplay.getDefaultDisplay();
  }

  static Point size() {
    Point size = new Point();
    display().getRealSize(size);
    return size;
  }

  void rotate(int rotation) {
    hideKeyboard();
    String[] pixels = phone.settings.getOrDefault("size", "1079x2399").split("x");
    RuntimeEnvironment.setQualifiers(
        String.format("%s-w%ddp-h%ddp-%s-%s-420dpi", phone.settings.getOrDefault("locale", "en-US").replace("-", "-r"),
            Math.round(Integer.parseInt(pixels[rotation % 2]) / 2.625),
            Math.round(Integer.parseInt(pixels[1 - rotation % 2]) / 2.625), rotation % 2 == 0 ? "port" : "land",
            phone.settings.containsKey("night") ? "night" : "notnight"));
    RuntimeEnvironment.setFontScale(Float.parseFloat(phone.settings.getOrDefault("font_scale", "1")));
    shadowOf(display()).setRotation(rotation);
    for (Pane pane : all()) {
      Shadow.<ShadowViewRootImpl>extract(pane.view.getViewRootImpl()).callDispatchResized();
    }
  }

  /** Top first. */
  private List<Pane> all() {
    List<Pane> panes = new ArrayList<>();
    for (View view : WindowManagerGlobal.getInstance().getWindowViews()) {
      int flags = ((WindowManager.LayoutParams) view.getLayoutParams()).flags;
      if (view.isAttachedToWindow() && view.getWidth() > 0
          && (flags & WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE) == 0) {
        panes.add(0, pane(view, TYPE_APPLICATION, phone.front));
      }
    }
    if (keyboard.isAttachedToWindow()) {
      panes.add(0, pane(keyboard, TYPE_INPUT_METHOD, "com.android.inputmethod.latin"));
    }
    if (statusBar.isAttachedToWindow()) {
      panes.add(0, pane(statusBar, TYPE_SYSTEM, "com.android.systemui"));
    }
    return panes;
  }

  private static Pane pane(View view, int type, String owner) {
    // Robolectric leaves every window in the corner.
    Rect bounds = new Rect();
    WindowManager.LayoutParams place = (WindowManager.LayoutParams) view.getLayoutParams();
    Rect display = new Rect(0, 0, size().x, size().y);
    Gravity.apply(place.gravity, view.getWidth(), view.getHeight(), display, place.x, place.y, bounds);
    view.setTranslationX(bounds.left);
    view.setTranslationY(bounds.top);
    return new Pane(view, type, bounds, type == TYPE_APPLICATION, owner);
  }

  /** As accessibility lists them: without what a dialog blocks, and without the app while the screen is locked. */
  List<Pane> listed() {
    List<Pane> panes = all();
    Pane top = panes.stream().filter(Pane::active).findFirst().orElse(null);
    boolean appHidden = phone.switches.containsKey("screen") || phone.is("app-window", "missing");
    panes.removeIf(pane -> phone.is("screen", "off") || pane.active && (pane != top || appHidden));
    return panes;
  }

  /** A floating keyboard takes the touches on its panel, and on a strip along the screen's edge. */
  Region regionOf(Pane pane) {
    Rect box = pane.bounds;
    Region region = new Region(box);
    if (pane.type == TYPE_INPUT_METHOD && phone.is("keyboard", "floating")) {
      region.set(box.centerX(), box.top, box.right, box.centerY());
      region.union(new Rect(box.left, box.bottom - App.pixels(8), box.right, box.bottom));
    }
    return region;
  }

  AccessibilityNodeInfo rootOf(Pane pane) {
    AccessibilityNodeInfo root = pane.view.createAccessibilityNodeInfo();
    root.setQueryFromAppProcessEnabled(pane.view, true);
    root.setSealed(true);
    root.refresh(); // Now it has the views that are not important, as UiAutomation's tree does.
    root.setSealed(false);
    root.setPackageName(pane.owner);
    root.setSealed(true);
    return root;
  }

  boolean inject(InputEvent event) {
    if (event instanceof KeyEvent key) {
      return press(key);
    }
    MotionEvent touch = MotionEvent.obtain((MotionEvent) event);
    int action = touch.getActionMasked();
    if (action == MotionEvent.ACTION_DOWN) {
      touched = listed()
                    .stream()
                    .filter(pane -> pane.active || regionOf(pane).contains((int) touch.getX(), (int) touch.getY()))
                    .findFirst()
                    .orElse(null);
    }
    if (touched == null) {
      return false;
    }
    if (action != MotionEvent.ACTION_MOVE) {
      touches.add(MotionEvent.actionToString(action).replaceAll("ACTION_|\\(.*", "").toLowerCase());
    }
    touch.offsetLocation(-touched.bounds.left, -touched.bounds.top);
    touched.view.dispatchTouchEvent(touch);
    if (action == MotionEvent.ACTION_UP && touched.view.findFocus() instanceof EditText field && field.isPressed()) {
      showKeyboard();
    }
    touched = action == MotionEvent.ACTION_UP || action == MotionEvent.ACTION_CANCEL ? null : touched;
    return true;
  }

  private boolean press(KeyEvent key) {
    boolean up = key.getAction() == KeyEvent.ACTION_UP;
    if (key.getKeyCode() == KeyEvent.KEYCODE_HOME) {
      phone.launch(Phone.LAUNCHER, null);
    } else if (key.getKeyCode() == KeyEvent.KEYCODE_SLEEP) {
      phone.switches.put("screen", "off");
    } else if (key.getKeyCode() == KeyEvent.KEYCODE_WAKEUP) {
      phone.switches.replace("screen", "locked");
    } else if (key.getKeyCode() == KeyEvent.KEYCODE_BACK && keyboard.getParent() != null) {
      return !up || hideKeyboard();
    } else if (focusedWindow != null) {
      focusedWindow.dispatchKeyEvent(key);
    }
    return true;
  }

  Bitmap screenshot() {
    Bitmap picture = Bitmap.createBitmap(size().x, size().y, Bitmap.Config.ARGB_8888);
    Canvas canvas = new Canvas(picture);
    List<Pane> panes = all();
    Collections.reverse(panes);
    for (Pane pane : panes) {
      canvas.save();
      canvas.translate(pane.bounds.left, pane.bounds.top);
      canvas.clipRect(0, 0, pane.bounds.width(), pane.bounds.height());
      pane.view.draw(canvas);
      canvas.restore();
    }
    return picture;
  }

  View top() {
    return all().stream().filter(Pane::active).map(Pane::view).findFirst().orElse(null);
  }

  /** Does what drawing a frame would, and what the window manager does when the top window changes. */
  void tick() {
    View top = top();
    if (top != focusedWindow && top != null) {
      focusedWindow = top;
      Shadow.<ShadowViewRootImpl>extract(top.getViewRootImpl()).callWindowFocusChanged(true);
      phone.events.send(new AccessibilityEvent(AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED));
    }
    if (top != null) {
      all().forEach(pane -> animate(pane.view));
      View focus = top.findFocus();
      boolean editing = focus != null && focus.isShown() && focus.onCheckIsTextEditor();
      if (!editing) {
        hideKeyboard();
      } else if (!wasEditing && !(focus instanceof EditText)) {
        showKeyboard(); // Compose asks for it a frame after the touch.
      }
      wasEditing = editing;
    }
  }

  /** Drawing is what lays Compose out, and what moves a fling and the stretch at a list's end. */
  private void animate(View view) {
    if (view.isDirty()
        && (view instanceof RootForTest || view.canScrollVertically(1) || view.canScrollVertically(-1))) {
      view.computeScroll();
      Canvas canvas = scratch.beginRecording(view.getWidth(), view.getHeight());
      try {
        view.draw(canvas);
      } finally {
        scratch.endRecording();
      }
    } else if (view instanceof ViewGroup group) {
      group.computeScroll();
      for (int i = 0; i < group.getChildCount(); i++) {
        animate(group.getChildAt(i));
      }
    }
  }
}
