package dev.tapsight.apps;

import android.view.MotionEvent;
import android.view.View;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.json.JSONArray;

/**
 * Plays a WebView with no accessibility tree. A real Chromium holds its page, and web_bridge.py passes on its touches.
 */
final class WebPane extends View {
  private final App app;
  private final String address;
  private final boolean inspectable;
  private Socket bridge;

  WebPane(App app, String address, boolean inspectable) {
    super(app);
    this.app = app;
    this.address = address;
    this.inspectable = inspectable;
    setMinimumHeight(App.pixels(400));
  }

  @Override
  public CharSequence getAccessibilityClassName() {
    return "android.webkit.WebView";
  }

  @Override
  protected void onSizeChanged(int width, int height, int oldWidth, int oldHeight) {
    tell("show", address, inspectable ? app.pid : 0, App.dp(width), App.dp(height), 1 / App.dp(1));
  }

  @Override
  public boolean onTouchEvent(MotionEvent event) {
    tell("touch", event.getActionMasked(), App.dp(event.getX()), App.dp(event.getY()), event.getEventTime());
    return true;
  }

  @Override
  protected void onDetachedFromWindow() {
    tell("close");
    super.onDetachedFromWindow();
  }

  /** Returns once the bridge has done it. */
  private void tell(Object... message) {
    try {
      if (bridge == null) {
        bridge = new Socket(
            InetAddress.getLoopbackAddress(), Integer.parseInt(Files.readString(app.deviceRoot.resolve("web-bridge"))));
        bridge.setTcpNoDelay(true);
      }
      bridge.getOutputStream().write((new JSONArray(List.of(message)) + "\n").getBytes(StandardCharsets.UTF_8));
      bridge.getInputStream().read();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
