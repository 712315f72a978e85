package dev.tapsight.agent;

import android.content.Context;
import android.graphics.Bitmap;
import android.graphics.Rect;
import android.graphics.Region;
import android.os.Bundle;
import android.view.Display;
import android.view.InputEvent;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.List;

/** All that the agent needs from the system. A device has one implementation, and the test device another. */
public interface Platform {
  /** One window on the default display. */
  final class Window {
    final int type;
    final Region region;
    final Rect bounds;
    final boolean active;
    final AccessibilityNodeInfo root;

    /** The type is one of AccessibilityWindowInfo's. The region is what takes touches. The root may be null. */
    public Window(int type, Region region, boolean active, AccessibilityNodeInfo root) {
      this.type = type;
      this.region = region;
      this.bounds = region.getBounds();
      this.active = active;
      this.root = root;
    }
  }

  /** Receives accessibility events, on any thread. */
  interface Listener {
    void onEvent(AccessibilityEvent event);
  }

  /** Returns the windows, topmost first, with nothing taken from a cache. */
  List<Window> windows() throws Exception;

  void listen(Listener listener);

  /** Sends a touch or a key. Returns false if the system dropped the event. */
  boolean inject(InputEvent event) throws Exception;

  /** Returns null if the system gives no screenshot. */
  Bitmap screenshot();

  Display display() throws Exception;

  /** A context that acts as the shell; null if none could be made. */
  Context context();

  /** Calls a content provider. Null if there is no such provider. */
  Bundle callProvider(String authority, String method, String argument) throws Exception;
}
