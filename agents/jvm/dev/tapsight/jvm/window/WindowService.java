package dev.tapsight.jvm.window;

import android.app.IApplicationThread;
import android.os.Bundle;
import android.os.IBinder;
import android.view.DisplayInfo;
import android.view.IWindowManager;
import android.view.IWindowSession;
import android.view.IWindowSessionCallback;
import android.view.InsetsState;
import android.window.WindowContextInfo;
import dev.tapsight.jvm.system.Phone;
import java.util.List;

/** What an app asks the window manager apart from any window. */
public final class WindowService extends IWindowManager.Default {
  @Override
  public IWindowSession openSession(IWindowSessionCallback callback) {
    return Phone.WINDOWS;
  }

  @Override
  public float getCurrentAnimatorScale() {
    return Phone.CONDITIONS.animationScale();
  }

  @Override
  public boolean isInTouchMode(int display) {
    return true;
  }

  @Override
  public boolean hasNavigationBar(int display) {
    return true;
  }

  @Override
  public int getDefaultDisplayRotation() {
    return Phone.DISPLAY.rotation();
  }

  @Override
  public boolean getWindowInsets(int display, IBinder token, InsetsState insets) {
    insets.set(Insets.of(null), true);
    return false;
  }

  @Override
  public List<DisplayInfo> getPossibleDisplayInfo(int display) {
    return List.of(Phone.DISPLAY.getDisplayInfo(0));
  }

  @Override
  public WindowContextInfo attachWindowContextToDisplayArea(
      IApplicationThread app, IBinder token, int type, int display, Bundle options) {
    return new WindowContextInfo(Phone.CONDITIONS.configuration(), 0);
  }
}
