package dev.tapsight.jvm.window;

import android.app.ActivityThread;
import android.content.Context;
import android.graphics.Color;
import android.graphics.PixelFormat;
import android.view.ContextThemeWrapper;
import android.view.KeyEvent;
import android.view.WindowManager;
import android.view.WindowManager.LayoutParams;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** A window of the system's own, with a title, texts and buttons: the home screen, or a prompt. */
public final class SystemScreen {
  /** The package that the outline names. */
  final String owner;

  private final Context context =
      new ContextThemeWrapper(ActivityThread.currentApplication(), android.R.style.Theme_Material_Light_NoActionBar);
  private final LinearLayout column;
  private final boolean isDialog;
  /** The buttons since the last text. */
  private LinearLayout buttons;
  private Runnable back = () -> {};

  /** A dialog floats over the app, and any other screen fills the display. */
  public SystemScreen(String owner, String title, boolean isDialog) {
    this.owner = owner;
    this.isDialog = isDialog;
    column = new LinearLayout(context) {
      @Override
      public boolean dispatchKeyEvent(KeyEvent key) {
        if (key.getKeyCode() == KeyEvent.KEYCODE_BACK && key.getAction() == KeyEvent.ACTION_UP) {
          back.run();
        }
        return true;
      }
    };
    int padding = Display.toPixels(24);
    column.setOrientation(LinearLayout.VERTICAL);
    column.setPadding(padding, isDialog ? padding : 2 * padding, padding, padding);
    column.setBackgroundColor(Color.WHITE);
    column.setTag(this);
    addText(title).setTextSize(20);
  }

  public TextView addText(String text) {
    TextView view = new TextView(context);
    view.setText(text);
    view.setTextColor(Color.BLACK);
    view.setPadding(0, 0, 0, Display.toPixels(12));
    column.addView(view);
    buttons = null;
    return view;
  }

  public void addButton(String label, Runnable action) {
    Button button = new Button(context);
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> action.run());
    if (buttons == null) {
      buttons = new LinearLayout(context);
      buttons.setOrientation(LinearLayout.VERTICAL);
      column.addView(buttons);
    }
    buttons.addView(button);
  }

  public void onBack(Runnable action) {
    back = action;
  }

  public void open() {
    LayoutParams place = new LayoutParams(isDialog ? Display.toPixels(320) : LayoutParams.MATCH_PARENT,
        isDialog ? LayoutParams.WRAP_CONTENT : LayoutParams.MATCH_PARENT, LayoutParams.TYPE_SYSTEM_DIALOG,
        isDialog ? LayoutParams.FLAG_DIM_BEHIND : LayoutParams.FLAG_LAYOUT_IN_SCREEN, PixelFormat.OPAQUE);
    place.dimAmount = 0.6f;
    place.setFitInsetsTypes(0);
    context.getSystemService(WindowManager.class).addView(column, place);
  }

  public void close() {
    context.getSystemService(WindowManager.class).removeView(column);
  }
}
