package dev.tapsight.apps;

import android.view.View;
import android.view.ViewGroup;
import android.widget.CheckBox;
import android.widget.ImageButton;
import android.widget.LinearLayout;
import android.widget.TextView;
import androidx.recyclerview.widget.GridLayoutManager;
import androidx.recyclerview.widget.LinearLayoutManager;
import androidx.recyclerview.widget.RecyclerView;
import androidx.viewpager2.widget.ViewPager2;
import java.util.List;

/** A ViewPager2, a sideways RecyclerView, and a grid of cards that hold controls of their own. */
final class Gallery {
  static final List<String> SEASONS = List.of("Spring", "Summer", "Autumn", "Winter");

  private Gallery() {}

  static View view(App app) {
    ViewPager2 pager = new ViewPager2(app);
    pager.setAdapter(Lists.adapted(new Rows<>(SEASONS.size(),
        () -> sized(app.text(""), -1, -1), (TextView page, int index) -> name(page, SEASONS.get(index) + " walks"))));
    RecyclerView strip = new RecyclerView(app);
    strip.setLayoutManager(new LinearLayoutManager(app, RecyclerView.HORIZONTAL, false) {
      @Override
      public boolean checkLayoutParams(RecyclerView.LayoutParams size) {
        size.width = App.pixels(120);
        return true;
      }
    });
    strip.setAdapter(Lists.adapted(new Rows<>(
        20, () -> sized(app.text(""), -1, -1), (TextView tag, int index) -> name(tag, "Tag " + (index + 1)))));
    RecyclerView grid = new RecyclerView(app);
    grid.setLayoutManager(new GridLayoutManager(app, 2));
    grid.setAdapter(Lists.adapted(new Rows<>(30, () -> card(app), Gallery::fillCard)));
    return app.column(sized(pager, -1, App.pixels(200)), sized(strip, -1, App.pixels(56)), sized(grid, -1, -1));
  }

  private static <T extends View> T sized(T view, int width, int height) {
    view.setLayoutParams(new ViewGroup.LayoutParams(width, height));
    return view;
  }

  private static void name(TextView view, String name) {
    view.setText(name);
    view.setOnClickListener(clicked -> App.CLICKS.add(name));
  }

  private static LinearLayout card(App app) {
    ImageButton share = new ImageButton(app);
    share.setContentDescription("Share");
    share.setOnClickListener(clicked -> App.CLICKS.add("Share"));
    View controls = sized(app.row(new CheckBox(app), share), -1, App.pixels(48));
    return sized(app.column(app.text(""), app.text("Open all year"), controls), -1, App.pixels(140));
  }

  private static void fillCard(LinearLayout card, int index) {
    ((TextView) card.getChildAt(0)).setText("Trail " + (index + 1));
    card.setOnClickListener(clicked -> App.CLICKS.add("Trail " + (index + 1)));
  }
}
