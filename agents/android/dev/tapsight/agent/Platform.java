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
import java.util.concurrent.Callable;
import org.json.JSONObject;

/** All that the agent needs from the system. A phone has one implementation, and the built-in device another. */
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
  Bitmap screenshot() throws Exception;

  Display display() throws Exception;

  /** A context that acts as the shell; null if none could be made. */
  Context context();

  /** Calls a content provider. Null if there is no such provider. */
  Bundle callProvider(String authority, String method, String argument) throws Exception;

  /** Runs a read of the tree. A platform that can keep the app from changing meanwhile does so. */
  default<T> T atomically(Callable<T> work) throws Exception {
    return work.call();
  }

  /** Whether the app's own code draws the node's view. False if there is no way to tell. */
  default boolean drawsItself(AccessibilityNodeInfo node) {
    return false;
  }

  /** Whether the node's view is activated, which no node reports. False if there is no way to tell. */
  default boolean isActivated(AccessibilityNodeInfo node) {
    return false;
  }

  /** Describes what the app is doing that may yet change the screen. Empty if there is nothing, or no way to tell. */
  default String pendingWork() {
    return "";
  }

  /** Whether the app is drawing frame after frame. False if there is no way to tell. */
  default boolean isAnimating() {
    return false;
  }

  /** Whether windows slide and fade, and activities start, out of the agent's sight. */
  default boolean hasWindowAnimations() {
    return true;
  }

  /** Answers a request that the agent itself does not know. */
  default void perform(JSONObject request, JSONObject header) throws Exception {
    throw new Refusal("the agent does not know " + request.getString("op"));
  }
}
