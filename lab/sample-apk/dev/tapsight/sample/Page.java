package dev.tapsight.sample;

import android.app.Activity;
import android.content.SharedPreferences;
import android.view.View;
import android.widget.LinearLayout;
import android.widget.TextView;

/** What the sample app's screens share. */
abstract class Page extends Activity {
  SharedPreferences profile() {
    return getSharedPreferences("profile", MODE_PRIVATE);
  }

  void show(View... views) {
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    column.setFocusableInTouchMode(true);
    for (View view : views) {
      column.addView(view);
    }
    setContentView(column);
  }

  TextView text(CharSequence words) {
    int padding = Math.round(16 * getResources().getDisplayMetrics().density);
    TextView text = new TextView(this);
    text.setText(words);
    text.setPadding(padding, padding, padding, padding);
    return text;
  }
}
