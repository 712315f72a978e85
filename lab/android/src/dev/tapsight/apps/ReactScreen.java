package dev.tapsight.apps;

import android.content.Context;
import android.graphics.Color;
import android.net.Uri;
import android.view.ContextThemeWrapper;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewGroup;
import android.widget.FrameLayout;
import com.facebook.react.bridge.BridgeReactContext;
import com.facebook.react.bridge.JavaOnlyMap;
import com.facebook.react.bridge.NativeModule;
import com.facebook.react.internal.featureflags.ReactNativeFeatureFlags;
import com.facebook.react.internal.featureflags.ReactNativeFeatureFlagsLocalAccessor;
import com.facebook.react.uimanager.DisplayMetricsHolder;
import com.facebook.react.uimanager.ReactAccessibilityDelegate;
import com.facebook.react.uimanager.RootView;
import com.facebook.react.uimanager.ThemedReactContext;
import com.facebook.react.views.scroll.ReactScrollView;
import com.facebook.react.views.text.ReactTextView;
import com.facebook.react.views.view.ReactViewGroup;
import com.facebook.react.views.view.ReactViewManager;

/**
 * React Native's own views, view manager and accessibility delegate. This class stands in for the JavaScript and for
 * Yoga, which need its native code: it places each view, a moment after the screen opens, and answers presses.
 */
final class ReactScreen extends FrameLayout implements RootView {
  private static final int LOADING_MILLIS = 600;

  private final ThemedReactContext react;
  private final ReactViewManager manager;
  private final ReactViewGroup root;
  private ReactScrollView scroller;

  ReactScreen(App app, Uri link) {
    super(app);
    ReactNativeFeatureFlags.INSTANCE.setAccessorProvider$ReactAndroid_release(
        ReactNativeFeatureFlagsLocalAccessor::new);
    DisplayMetricsHolder.initDisplayMetrics(app);
    Context themed = new ContextThemeWrapper(app, androidx.appcompat.R.style.Theme_AppCompat_Light);
    BridgeReactContext withoutModules = new BridgeReactContext(app) {
      @Override
      public <T extends NativeModule> T getNativeModule(Class<T> type) {
        return null;
      }
    };
    react = new ThemedReactContext(withoutModules, themed, "Perch", 1);
    manager = new ReactViewManager();
    root = new ReactViewGroup(react);
    addView(root, -1, -1);
    String parts = link.getQueryParameter("parts");
    postDelayed(parts == null ? this::showControls : () -> showTerms(Integer.parseInt(parts)), LOADING_MILLIS);
  }

  double offset() {
    return scroller == null ? 0 : App.dp(scroller.getScrollY());
  }

  @Override
  public void onChildStartedNativeGesture(View child, MotionEvent event) {}

  @Override
  public void onChildStartedNativeGesture(MotionEvent event) {}

  @Override
  public void onChildEndedNativeGesture(View child, MotionEvent event) {}

  @Override
  public void handleException(Throwable fault) {
    throw new IllegalStateException(fault);
  }

  private void showControls() {
    text(root, "Welcome back", 40, 48);
    text(pressable(100, "Log in", null), "Log in", 0, 48);
    text(pressable(160, "Sign up", "button"), "Sign up", 0, 48);
    text(pressable(220, "Privacy", "link"), "Privacy", 0, 48);
    manager.setAccessibilityLabel(pressable(280, "Help", "button"), "Help");
    ReactViewGroup remember = pressable(340, "Remember me", "checkbox");
    text(remember, "Remember me", 0, 48);
    manager.setViewState(remember, JavaOnlyMap.of("checked", true));
    ReactViewGroup disabled = pressable(400, "Pay", "button");
    text(disabled, "Pay", 0, 48);
    manager.setViewState(disabled, JavaOnlyMap.of("disabled", true));
  }

  private void showTerms(int parts) {
    text(root, "Terms", 24, 56);
    scroller = new ReactScrollView(react);
    scroller.setBackgroundColor(Color.WHITE);
    ReactViewGroup content = new ReactViewGroup(react);
    scroller.addView(content);
    place(root, scroller, 80, 834);
    place(null, content, 0, Tall.HEIGHT);
    for (int part = 0; part < parts; part++) {
      text(content, Tall.words(part), part * Tall.HEIGHT / parts, Tall.HEIGHT / parts);
    }
  }

  /** A Pressable, which is accessible and focusable unless it is told otherwise. */
  private ReactViewGroup pressable(int top, String name, String role) {
    ReactViewGroup view = manager.createViewInstance(react);
    manager.setAccessible(view, true);
    manager.setFocusable(view, true);
    manager.setAccessibilityRole(view, role);
    view.setOnTouchListener((touched, event) -> {
      if (event.getActionMasked() == MotionEvent.ACTION_UP) {
        App.CLICKS.add(name);
      }
      return true;
    });
    view.post(
        () -> ReactAccessibilityDelegate.setDelegate(view, view.isFocusable(), view.getImportantForAccessibility()));
    place(root, view, top, 48);
    return view;
  }

  private void text(ViewGroup parent, String words, int top, int height) {
    ReactTextView text = new ReactTextView(react);
    text.setLayoutParams(new ViewGroup.LayoutParams(0, 0));
    text.setText(words);
    place(parent, text, top, height);
  }

  private void place(ViewGroup parent, View view, int top, int height) {
    if (parent != null) {
      parent.addView(view);
    }
    view.measure(MeasureSpec.makeMeasureSpec(getWidth(), MeasureSpec.EXACTLY),
        MeasureSpec.makeMeasureSpec(App.pixels(height), MeasureSpec.EXACTLY));
    view.layout(0, App.pixels(top), getWidth(), App.pixels(top) + App.pixels(height));
  }
}
