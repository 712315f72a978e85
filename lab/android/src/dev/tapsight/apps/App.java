package dev.tapsight.apps;

import android.content.res.Resources;
import android.graphics.Color;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;
import androidx.activity.ComponentActivity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONException;
import org.json.JSONObject;

/** What the test device's apps share. Their views are made in code. */
public abstract class App extends ComponentActivity {
  /** In dp. */
  public static final int STATUS_BAR = 24;
  /** The label of each button that has been clicked. */
  public static final List<String> CLICKS = new ArrayList<>();

  Path deviceRoot;
  int pid;
  /** The value of `lab set toolkit`: views, recycler or compose. */
  String toolkit;

  public static int pixels(double dp) {
    return (int) Math.round(dp * Resources.getSystem().getDisplayMetrics().density);
  }

  public static double dp(double pixels) {
    return pixels / Resources.getSystem().getDisplayMetrics().density;
  }

  public void attachTo(Path root, int processId, String toolkitName) {
    toolkit = toolkitName;
    deviceRoot = root;
    pid = processId;
  }

  /** The app's own account of itself, by which tests judge. */
  public JSONObject record() throws JSONException {
    return new JSONObject();
  }

  /** Takes a kind and two numbers, as lab/widgets/people.js does, and gives the names that are left. */
  public List<String> disturb(String kind, int a, int b) {
    return List.of();
  }

  @Override
  protected void onCreate(Bundle saved) {
    setTheme(android.R.style.Theme_Material_Light_NoActionBar);
    super.onCreate(saved);
  }

  /** Shows a title over a body that takes the room, and any views below that. */
  void show(View title, View body, View... below) {
    LinearLayout page = column();
    page.setBackgroundColor(Color.WHITE);
    page.setPadding(0, pixels(STATUS_BAR), 0, 0);
    page.setFocusableInTouchMode(true);
    page.addView(title, -1, pixels(56));
    page.addView(body, new LinearLayout.LayoutParams(-1, 0, 1));
    for (View view : below) {
      page.addView(view, -1, pixels(56));
    }
    setContentView(page);
    page.requestFocus();
  }

  LinearLayout column(View... children) {
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    List.of(children).forEach(column::addView);
    return column;
  }

  LinearLayout row(View... children) {
    LinearLayout row = new LinearLayout(this);
    List.of(children).forEach(child -> row.addView(child, new LinearLayout.LayoutParams(0, -1, 1)));
    return row;
  }

  TextView text(String words) {
    TextView text = new TextView(this);
    text.setText(words);
    text.setTextColor(Color.BLACK);
    text.setPadding(pixels(16), pixels(4), pixels(16), pixels(4));
    return text;
  }

  TextView heading(String words) {
    TextView heading = text(words);
    heading.setTextSize(20);
    heading.setGravity(android.view.Gravity.CENTER_VERTICAL);
    heading.setAccessibilityHeading(true);
    return heading;
  }

  Button button(String label, Runnable action) {
    Button button = new Button(this);
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> {
      CLICKS.add(button.getText().toString());
      action.run();
    });
    return button;
  }
}
