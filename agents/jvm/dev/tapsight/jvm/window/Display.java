package dev.tapsight.jvm.window;

import android.content.pm.ActivityInfo;
import android.graphics.ColorSpace;
import android.graphics.Rect;
import android.hardware.OverlayProperties;
import android.hardware.display.DisplayManagerGlobal;
import android.hardware.display.IDisplayManager;
import android.hardware.display.IDisplayManagerCallback;
import android.hardware.display.WifiDisplayStatus;
import android.view.DisplayInfo;
import android.view.DisplayShape;
import android.view.Surface;
import dev.tapsight.jvm.system.Phone;
import java.util.Set;

/** The one display, with the size that the conditions give and the rotation that the user and the app agree on. */
public final class Display extends IDisplayManager.Default {
  public static final int DENSITY_DPI = 420;

  public static final float DENSITY = DENSITY_DPI / 160f;
  private static final Set<Integer> PORTRAITS = Set.of(ActivityInfo.SCREEN_ORIENTATION_PORTRAIT,
      ActivityInfo.SCREEN_ORIENTATION_SENSOR_PORTRAIT, ActivityInfo.SCREEN_ORIENTATION_USER_PORTRAIT,
      ActivityInfo.SCREEN_ORIENTATION_REVERSE_PORTRAIT, ActivityInfo.SCREEN_ORIENTATION_NOSENSOR);
  private static final Set<Integer> LANDSCAPES =
      Set.of(ActivityInfo.SCREEN_ORIENTATION_LANDSCAPE, ActivityInfo.SCREEN_ORIENTATION_SENSOR_LANDSCAPE,
          ActivityInfo.SCREEN_ORIENTATION_USER_LANDSCAPE, ActivityInfo.SCREEN_ORIENTATION_REVERSE_LANDSCAPE);

  private volatile IDisplayManagerCallback callback;

  public static int toDp(int pixels) {
    return Math.round(pixels / DENSITY);
  }

  public static int toPixels(double dp) {
    return (int) Math.round(dp * DENSITY);
  }

  /** One of Surface's ROTATION constants. */
  public int rotation() {
    int held = Integer.parseInt(Phone.CONDITIONS.get("rotation"));
    int requested = Phone.TASKS.requestedOrientation();
    if (PORTRAITS.contains(requested)) {
      return Surface.ROTATION_0;
    }
    return LANDSCAPES.contains(requested) && held % 2 == 0 ? Surface.ROTATION_90 : held;
  }

  public Rect bounds() {
    String[] size = Phone.CONDITIONS.get("size").split("x");
    int turns = rotation() % 2;
    return new Rect(0, 0, toPixels(Double.parseDouble(size[turns])), toPixels(Double.parseDouble(size[1 - turns])));
  }

  /** Call it when the size or the rotation has changed. */
  public void announce() {
    if (callback != null) {
      Phone.call(() -> callback.onDisplayEvent(0, DisplayManagerGlobal.EVENT_DISPLAY_CHANGED));
    }
  }

  @Override
  public DisplayInfo getDisplayInfo(int id) {
    if (id != android.view.Display.DEFAULT_DISPLAY) {
      return null;
    }
    Rect bounds = bounds();
    DisplayInfo info = new DisplayInfo();
    info.name = "Built-in screen";
    info.uniqueId = "local:0";
    info.type = android.view.Display.TYPE_INTERNAL;
    info.state = android.view.Display.STATE_ON;
    info.rotation = rotation();
    info.logicalWidth = bounds.width();
    info.logicalHeight = bounds.height();
    info.appWidth = bounds.width();
    info.appHeight = bounds.height();
    info.smallestNominalAppWidth = Math.min(bounds.width(), bounds.height());
    info.smallestNominalAppHeight = info.smallestNominalAppWidth;
    info.largestNominalAppWidth = Math.max(bounds.width(), bounds.height());
    info.largestNominalAppHeight = info.largestNominalAppWidth;
    info.logicalDensityDpi = DENSITY_DPI;
    info.physicalXDpi = DENSITY_DPI;
    info.physicalYDpi = DENSITY_DPI;
    info.renderFrameRate = 60;
    info.modeId = 1;
    info.defaultModeId = 1;
    info.supportedModes =
        new android.view.Display.Mode[] {new android.view.Display.Mode(1, bounds.width(), bounds.height(), 60)};
    info.appsSupportedModes = info.supportedModes;
    info.displayShape = DisplayShape.createDefaultDisplayShape(bounds.width(), bounds.height(), false);
    return info;
  }

  @Override
  public int[] getDisplayIds(boolean withDisabled) {
    return new int[] {android.view.Display.DEFAULT_DISPLAY};
  }

  @Override
  public void registerCallbackWithEventMask(IDisplayManagerCallback listener, long mask) {
    callback = listener;
  }

  @Override
  public int getPreferredWideGamutColorSpaceId() {
    return ColorSpace.Named.SRGB.ordinal();
  }

  @Override
  public OverlayProperties getOverlaySupport() {
    return OverlayProperties.getDefault();
  }

  @Override
  public WifiDisplayStatus getWifiDisplayStatus() {
    return new WifiDisplayStatus();
  }
}
