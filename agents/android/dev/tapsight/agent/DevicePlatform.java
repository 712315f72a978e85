package dev.tapsight.agent;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.UiAutomation;
import android.content.Context;
import android.graphics.Bitmap;
import android.graphics.Rect;
import android.graphics.Region;
import android.os.Binder;
import android.os.Bundle;
import android.os.HandlerThread;
import android.view.Display;
import android.view.InputEvent;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.List;

/** The platform on a phone or an emulator. It holds the device's one UiAutomation connection until it exits. */
final class DevicePlatform implements Platform {
  private static final int WAIT_FOR_RESULT = 1;
  private static final int CURRENT_USER = -2;

  private final UiAutomation automation;
  private final Context context;
  private final Object input = (Hidden.INPUT_34.exists() ? Hidden.INPUT_34 : Hidden.INPUT_26).call(null);

  DevicePlatform(Context context) throws Exception {
    this.context = context;
    HandlerThread callbacks = new HandlerThread("callbacks");
    callbacks.start();
    automation = (UiAutomation) Hidden.AUTOMATION.call(null, callbacks.getLooper(), Hidden.CONNECTION.call(null));
    Hidden.CONNECT.call(automation, UiAutomation.FLAG_DONT_SUPPRESS_ACCESSIBILITY_SERVICES);
    AccessibilityServiceInfo info = automation.getServiceInfo();
    info.flags |= AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS;
    automation.setServiceInfo(info);
  }

  @Override
  public List<Window> windows() throws Exception {
    clearCache();
    List<Window> windows = new ArrayList<>();
    boolean hasActiveRoot = false;
    for (AccessibilityWindowInfo window : automation.getWindows()) {
      Rect bounds = new Rect();
      window.getBoundsInScreen(bounds);
      Region region = new Region(bounds);
      if (Hidden.WINDOW_REGION.exists()) {
        Hidden.WINDOW_REGION.call(window, region);
      }
      AccessibilityNodeInfo root = window.getRoot();
      hasActiveRoot |= root != null && window.isActive();
      windows.add(new Window(window.getType(), region, window.isActive(), root));
    }
    AccessibilityNodeInfo active = hasActiveRoot ? null : automation.getRootInActiveWindow();
    if (active != null && !hasRoot(windows, active)) {
      Rect bounds = new Rect();
      active.getBoundsInScreen(bounds);
      windows.add(new Window(AccessibilityWindowInfo.TYPE_APPLICATION, new Region(bounds), true, active));
    }
    return windows;
  }

  private static boolean hasRoot(List<Window> windows, AccessibilityNodeInfo root) {
    for (Window window : windows) {
      if (root.equals(window.root)) {
        return true;
      }
    }
    return false;
  }

  /** Compose sends this client no events, so the cache would never learn that its nodes have changed. */
  private void clearCache() throws Exception {
    if (Hidden.CLEAR_CACHE_34.exists()) {
      Hidden.CLEAR_CACHE_34.call(automation);
    } else if (Hidden.CLEAR_CACHE_33.exists()) {
      Hidden.CLEAR_CACHE_33.call(Hidden.CLIENT.call(null), Hidden.CONNECTION_ID.call(automation));
    } else {
      Hidden.CLEAR_CACHE_26.call(Hidden.CLIENT.call(null));
    }
  }

  @Override
  public void listen(final Listener listener) {
    automation.setOnAccessibilityEventListener(new UiAutomation.OnAccessibilityEventListener() {
      @Override
      public void onAccessibilityEvent(AccessibilityEvent event) {
        listener.onEvent(event);
      }
    });
  }

  /** Bypasses UiAutomation, which waits up to 5 s for window animations around each touch. */
  @Override
  public boolean inject(InputEvent event) throws Exception {
    return (Boolean) (Hidden.INJECT_34.exists() ? Hidden.INJECT_34 : Hidden.INJECT_26)
        .call(input, event, WAIT_FOR_RESULT);
  }

  @Override
  public Bitmap screenshot() {
    return automation.takeScreenshot();
  }

  @Override
  public Display display() throws Exception {
    return (Display) Hidden.REAL_DISPLAY.call(Hidden.DISPLAYS.call(null), Display.DEFAULT_DISPLAY);
  }

  @Override
  public Context context() {
    return context;
  }

  @Override
  public Bundle callProvider(String authority, String method, String argument) throws Exception {
    Object activities = Hidden.ACTIVITY_SERVICE.call(null);
    Binder token = new Binder();
    Object holder = Hidden.OPEN_PROVIDER_29.exists()
        ? Hidden.OPEN_PROVIDER_29.call(activities, authority, CURRENT_USER, token, "tapsight")
        : Hidden.OPEN_PROVIDER_26.call(activities, authority, CURRENT_USER, token);
    if (holder == null) {
      return null;
    }
    try {
      return (Bundle) call(Hidden.HELD_PROVIDER.get(holder), authority, method, argument);
    } finally {
      Hidden.CLOSE_PROVIDER.call(activities, authority, token);
    }
  }

  private static Object call(Object provider, String authority, String method, String argument) throws Exception {
    String caller = ShellContext.PACKAGE;
    if (Hidden.CALL_31.exists()) {
      Object source = Hidden.ATTRIBUTION.call(null, ShellContext.UID, caller, null);
      return Hidden.CALL_31.call(provider, source, authority, method, argument, null);
    }
    if (Hidden.CALL_30.exists()) {
      return Hidden.CALL_30.call(provider, caller, null, authority, method, argument, null);
    }
    return Hidden.CALL_29.exists() ? Hidden.CALL_29.call(provider, caller, authority, method, argument, null)
                                   : Hidden.CALL_26.call(provider, caller, method, argument, null);
  }
}
