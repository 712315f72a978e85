package dev.tapsight.jvm.window;

import android.app.WindowConfiguration;
import android.content.res.Configuration;
import android.graphics.Rect;
import android.os.Bundle;
import android.os.IBinder;
import android.util.MergedConfiguration;
import android.view.IWindow;
import android.view.IWindowId;
import android.view.IWindowSession;
import android.view.InputChannel;
import android.view.InsetsSourceControl;
import android.view.InsetsState;
import android.view.SurfaceControl;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowLayout;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import android.view.WindowRelayoutResult;
import android.view.accessibility.AccessibilityEvent;
import android.window.ClientWindowFrames;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.system.Phone;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The window manager. It places windows with Android's own WindowLayout, orders them, and gives one the focus. */
public final class Windows extends IWindowSession.Default {
  private final List<Pane> panes = new CopyOnWriteArrayList<>();
  private final WindowLayout layout = new WindowLayout();
  private Pane focused;

  /** Whether a window that should show has not been drawn yet, as when the app holds its splash screen. */
  public boolean awaitsDraw() {
    return panes.stream().anyMatch(pane -> pane.requestsVisible && pane.appVisible && !pane.drawn);
  }

  public void noteDrawn(ViewRootImpl root) {
    Pane pane = find(root.getWindowToken());
    if (pane != null && !pane.drawn) {
      pane.drawn = true;
      MainThread.post(this::update);
    }
  }

  /** Shows and hides the activities' windows, and moves the focus. */
  public void update() {
    for (Pane pane : panes) {
      boolean visible = pane.activity() == null || Phone.TASKS.isVisible(pane.activity());
      if (visible != pane.appVisible) {
        pane.appVisible = visible;
        pane.drawn = false;
        Phone.call(() -> pane.client.dispatchAppVisibility(visible));
      }
    }
    Pane wanted = shown().stream().filter(pane -> !pane.has(LayoutParams.FLAG_NOT_FOCUSABLE)).findFirst().orElse(null);
    if (wanted != focused) {
      if (focused != null && focused.root() != null) {
        focused.root().windowFocusChanged(false);
      }
      focused = wanted;
      if (focused != null) {
        focused.root().windowFocusChanged(true);
      }
      Phone.ACCESSIBILITY.announce(AccessibilityEvent.TYPE_WINDOWS_CHANGED);
      Phone.KEYBOARD.noteFocus();
      layOutAll();
    }
  }

  /** Call it when the display or the insets have changed. */
  public void layOutAll() {
    for (Pane pane : panes) {
      layOut(pane);
      Phone.call(()
                     -> pane.client.resized(new ClientWindowFrames(pane.frames), false, configuration(),
                         Insets.of(pane), false, false, 0, 0, false, null));
    }
  }

  /** The windows on screen, topmost first. */
  List<Pane> shown() {
    List<Pane> shown = new ArrayList<>(panes.stream().filter(pane -> pane.drawn && pane.isVisible()).toList());
    shown.sort(Comparator.comparingInt(Pane::layer));
    Collections.reverse(shown);
    return shown;
  }

  /** Null if no window has the focus. */
  Pane focused() {
    return focused;
  }

  Pane find(IBinder client) {
    return panes.stream().filter(pane -> pane.client.asBinder() == client).findFirst().orElse(null);
  }

  @Override
  public int addToDisplayAsUser(IWindow client, LayoutParams attributes, int visibility, int display, int user,
      int requestedInsets, InputChannel channel, InsetsState insets, InsetsSourceControl.Array controls,
      Rect attachedFrame, float[] scale) {
    Pane pane = new Pane(client, attributes, Pane.isSubWindow(attributes) ? find(attributes.token) : null);
    if (Pane.isSubWindow(attributes) && pane.parent == null) {
      return WindowManagerGlobal.ADD_BAD_SUBWINDOW_TOKEN;
    }
    if (attributes.type <= LayoutParams.LAST_APPLICATION_WINDOW && Phone.TASKS.positionOf(attributes.token) < 0) {
      return WindowManagerGlobal.ADD_BAD_APP_TOKEN;
    }
    pane.requestedInsets = requestedInsets;
    pane.requestsVisible = visibility == View.VISIBLE;
    pane.appVisible = pane.activity() == null || Phone.TASKS.isVisible(pane.activity());
    panes.add(pane);
    insets.set(Insets.of(pane), true);
    attachedFrame.set(pane.parent == null ? new Rect(0, 0, -1, -1) : pane.parent.frame());
    return WindowManagerGlobal.ADD_FLAG_IN_TOUCH_MODE
        | (pane.appVisible ? WindowManagerGlobal.ADD_FLAG_APP_VISIBLE : 0);
  }

  @Override
  public void remove(IBinder client) {
    panes.remove(find(client));
    MainThread.post(this::update);
  }

  @Override
  public int relayout(IWindow client, LayoutParams attributes, int width, int height, int visibility, int flags,
      int sequence, int syncSequence, WindowRelayoutResult result) {
    return relayoutLegacy(client, attributes, width, height, visibility, flags, sequence, syncSequence, result.frames,
        result.mergedConfiguration, null, result.insetsState, null, null);
  }

  @Override
  public int relayoutLegacy(IWindow client, LayoutParams attributes, int width, int height, int visibility, int flags,
      int sequence, int syncSequence, ClientWindowFrames frames, MergedConfiguration configuration,
      SurfaceControl surface, InsetsState insets, InsetsSourceControl.Array controls, Bundle extras) {
    relayoutAsync(client, attributes, width, height, visibility, flags, sequence, syncSequence);
    Pane pane = find(client.asBinder());
    if (pane != null) {
      frames.setTo(pane.frames);
      configuration.setTo(configuration());
      insets.set(Insets.of(pane), true);
    }
    return 0;
  }

  @Override
  public void relayoutAsync(IWindow client, LayoutParams attributes, int width, int height, int visibility, int flags,
      int sequence, int syncSequence) {
    Pane pane = find(client.asBinder());
    if (pane == null) {
      return;
    }
    if (attributes != null) {
      pane.attributes.copyFrom(attributes);
    }
    pane.requestedWidth = width;
    pane.requestedHeight = height;
    pane.requestsVisible = visibility == View.VISIBLE;
    layOut(pane);
    MainThread.post(this::update);
  }

  @Override
  public void updateRequestedVisibleTypes(IWindow client, int types) {
    Pane pane = find(client.asBinder());
    if (pane != null) {
      pane.requestedInsets = types;
      MainThread.post(this::layOutAll);
    }
  }

  @Override
  public void reportDropResult(IWindow client, boolean dropped) {
    Phone.INPUT.endDrag(dropped);
  }

  @Override
  public IWindowId getWindowId(IBinder client) {
    return new IWindowId.Default() {
      @Override
      public IBinder asBinder() {
        return client;
      }
    };
  }

  private void layOut(Pane pane) {
    Rect display = Phone.DISPLAY.bounds();
    pane.frames.attachedFrame = pane.parent == null ? null : new Rect(pane.parent.frame());
    InsetsState insets = Insets.of(pane);
    Rect safe = new Rect();
    insets.getDisplayCutoutSafe(safe);
    layout.computeFrames(pane.attributes, insets, safe, display, WindowConfiguration.WINDOWING_MODE_FULLSCREEN,
        pane.requestedWidth, pane.requestedHeight, pane.requestedInsets, 1, pane.frames);
  }

  private static MergedConfiguration configuration() {
    Configuration global = Phone.CONDITIONS.configuration();
    Configuration override = new Configuration();
    override.seq = global.seq;
    return new MergedConfiguration(global, override);
  }
}
