package dev.tapsight.apps;

import android.view.ViewGroup;
import android.widget.LinearLayout;
import android.widget.ScrollView;
import android.widget.TextView;

/** Texts that are each taller than the screen, in a ScrollView or a RecyclerView. */
final class Tall {
  /** In dp, of all the parts together. */
  static final int HEIGHT = 3200;

  private Tall() {}

  static String words(int part) {
    return "Part " + (char) ('A' + part) + " of the terms";
  }

  static ViewGroup view(App app, int parts) {
    Rows<TextView> rows = new Rows<>(parts, () -> app.text(""), (text, part) -> {
      text.setText(words(part));
      text.setHeight(App.pixels(HEIGHT / parts));
    });
    if ("recycler".equals(app.toolkit)) {
      return Lists.of(app, rows);
    }
    LinearLayout column = app.column();
    for (int part = 0; part < parts; part++) {
      column.addView(rows.getView(part, null, column));
    }
    ScrollView scroller = new ScrollView(app);
    scroller.addView(column);
    return scroller;
  }

  static double offset(ViewGroup view) {
    if (view instanceof ScrollView) {
      return App.dp(view.getScrollY());
    }
    return App.dp(Lists.firstRow(view) * view.getChildAt(0).getHeight() - view.getChildAt(0).getTop());
  }
}
