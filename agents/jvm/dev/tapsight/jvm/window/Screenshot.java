package dev.tapsight.jvm.window;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.HardwareRenderer;
import android.graphics.Paint;
import android.graphics.PixelFormat;
import android.graphics.RecordingCanvas;
import android.graphics.Rect;
import android.graphics.RenderNode;
import android.media.Image;
import android.media.ImageReader;
import android.view.ThreadedRenderer;
import android.view.View;
import android.view.WindowManager.LayoutParams;
import dev.tapsight.jvm.system.Phone;
import java.util.List;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** Draws the windows with Android's own renderer, which runs on the processor here. Use it on the main thread. */
public final class Screenshot {
  private static final int KEYBOARD_COLOR = 0xffd8dadf;
  private static final RenderNode SCRATCH = new RenderNode("scratch");
  private static HardwareRenderer renderer;

  private Screenshot() {}

  /** Runs a window's drawing code where it is out of date. That is also what moves a fling, and lays Compose out. */
  public static void record(View window) {
    ThreadedRenderer own = window.getThreadedRenderer();
    if (own != null) {
      ReflectionHelpers.callInstanceMethod(own, "updateViewTreeDisplayList", ClassParameter.from(View.class, window));
      return;
    }
    try {
      window.draw(SCRATCH.beginRecording(window.getWidth(), window.getHeight()));
    } finally {
      SCRATCH.endRecording();
    }
  }

  public static Bitmap take() {
    Rect display = Phone.DISPLAY.bounds();
    RenderNode root = new RenderNode("display");
    root.setPosition(display);
    drawWindows(root.beginRecording());
    root.endRecording();
    renderer = renderer == null ? new HardwareRenderer() : renderer;
    try (ImageReader reader = ImageReader.newInstance(display.width(), display.height(), PixelFormat.RGBA_8888, 1)) {
      renderer.setSurface(reader.getSurface());
      renderer.setLightSourceGeometry(display.centerX(), 0, Display.toPixels(500), Display.toPixels(800));
      renderer.setLightSourceAlpha(0.04f, 0.19f);
      renderer.setContentRoot(root);
      renderer.createRenderRequest().setWaitForPresent(true).syncAndDraw();
      Image image = reader.acquireNextImage();
      Bitmap picture = Bitmap.createBitmap(display.width(), display.height(), Bitmap.Config.ARGB_8888);
      picture.copyPixelsFromBuffer(image.getPlanes()[0].getBuffer());
      renderer.setSurface(null);
      return picture;
    }
  }

  private static void drawWindows(RecordingCanvas canvas) {
    canvas.drawColor(Color.BLACK);
    List<Pane> panes = Phone.WINDOWS.shown();
    boolean needsKeyboard = true;
    for (int i = panes.size() - 1; i >= 0; i--) {
      Pane pane = panes.get(i);
      if (needsKeyboard && i < panes.size() - 1 && !Phone.KEYBOARD.covers(pane)) {
        needsKeyboard = false;
        drawKeyboard(canvas);
      }
      if (pane.has(LayoutParams.FLAG_DIM_BEHIND)) {
        canvas.drawColor(Color.argb(pane.attributes.dimAmount, 0, 0, 0));
      }
      canvas.save();
      canvas.translate(
          pane.frame().left, pane.frame().top - ReflectionHelpers.<Integer>getField(pane.root(), "mCurScrollY"));
      draw(pane.view(), canvas);
      canvas.restore();
    }
    if (needsKeyboard) {
      drawKeyboard(canvas);
    }
  }

  private static void draw(View window, RecordingCanvas canvas) {
    if (window.getThreadedRenderer() != null) {
      record(window);
      canvas.enableZ();
      canvas.drawRenderNode(window.updateDisplayListIfDirty());
      canvas.disableZ();
    } else if (window.getWidth() > 0 && window.getHeight() > 0) {
      Bitmap drawn = Bitmap.createBitmap(window.getWidth(), window.getHeight(), Bitmap.Config.ARGB_8888);
      window.draw(new Canvas(drawn));
      canvas.drawBitmap(drawn, 0, 0, null);
    }
  }

  private static void drawKeyboard(Canvas canvas) {
    Paint paint = new Paint();
    paint.setColor(KEYBOARD_COLOR);
    canvas.drawRect(Phone.KEYBOARD.bounds(), paint);
  }
}
