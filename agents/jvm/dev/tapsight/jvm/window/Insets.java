package dev.tapsight.jvm.window;

import android.graphics.Rect;
import android.view.InsetsSource;
import android.view.InsetsState;
import android.view.WindowInsets.Type;
import dev.tapsight.jvm.system.Phone;

/** The parts of the display that the status bar, the gesture bar and the keyboard take. */
final class Insets {
  private static final int BAR_DP = 24;
  private static final int STATUS_BAR_ID = InsetsSource.createId(null, 0, Type.statusBars());
  private static final int GESTURE_BAR_ID = InsetsSource.createId(null, 0, Type.navigationBars());

  private Insets() {}

  static Rect statusBar() {
    return new Rect(0, 0, Phone.DISPLAY.bounds().right, Display.toPixels(BAR_DP));
  }

  /** The bars follow the wishes of the topmost window that fills the display. */
  static boolean showsBar(int type) {
    return Phone.WINDOWS.shown()
        .stream()
        .filter(pane -> pane.attributes.isFullscreen())
        .findFirst()
        .map(pane -> (pane.requestedInsets & type) != 0)
        .orElse(true);
  }

  /** The insets that a window sees. With null, those of the display. */
  static InsetsState of(Pane pane) {
    Rect display = Phone.DISPLAY.bounds();
    InsetsState state = new InsetsState();
    state.setDisplayFrame(display);
    state.getOrCreateSource(STATUS_BAR_ID, Type.statusBars())
        .setFrame(statusBar())
        .setVisible(shows(pane, Type.statusBars()));
    state.getOrCreateSource(GESTURE_BAR_ID, Type.navigationBars())
        .setFrame(0, display.bottom - Display.toPixels(BAR_DP), display.right, display.bottom)
        .setVisible(shows(pane, Type.navigationBars()));
    boolean isBelowKeyboard = pane == null || Phone.KEYBOARD.covers(pane);
    Rect keyboard = isBelowKeyboard ? Phone.KEYBOARD.bounds() : new Rect();
    state.getOrCreateSource(InsetsSource.ID_IME, Type.ime()).setFrame(keyboard).setVisible(!keyboard.isEmpty());
    return state;
  }

  private static boolean shows(Pane pane, int type) {
    return pane != null && pane.attributes.isFullscreen() ? (pane.requestedInsets & type) != 0 : showsBar(type);
  }
}
