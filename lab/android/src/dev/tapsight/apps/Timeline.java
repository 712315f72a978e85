package dev.tapsight.apps;

import android.graphics.drawable.ColorDrawable;
import android.view.View;
import android.view.ViewGroup;
import android.widget.BaseAdapter;
import android.widget.Button;
import android.widget.ImageButton;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A list of made-up posts, which recycles its rows. */
final class Timeline extends BaseAdapter {
  private static final List<String> BIRDS = List.of("Wren", "Heron", "Finch", "Plover", "Swift", "Kestrel", "Dunlin");
  private static final List<String> SIGHTS = List.of("Fog", "Frost", "A rainbow", "First light", "A thunderhead",
      "Blossom", "The moon", "Drizzle", "Hail", "A kite", "Smoke");
  private static final List<String> PLACES = List.of("harbour", "old mill", "marsh", "ridge", "orchard", "weir",
      "dunes", "quarry", "viaduct", "common", "lighthouse", "allotments", "ferry");
  static final int ROW = 112;
  static final int PICTURES = 80;
  static final int POST_WITH_PICTURES = 99;

  boolean dates;
  private final Perch app;
  private final Set<Integer> liked = new HashSet<>();
  private ViewGroup list;
  private int posts = 100;
  private int waiting;
  private boolean held;

  /** With an interval in milliseconds, new posts arrive. */
  Timeline(Perch app, String interval) {
    this.app = app;
    if (interval != null) {
      arriveEvery(Long.parseLong(interval));
    }
  }

  static String byline(int post, boolean dates) {
    int minutes = Math.max(0, 1 + (100 - post) * 4);
    String age = dates ? String.format("05-01 %02d:%02d", (720 - minutes) / 60, (720 - minutes) % 60) : minutes + "m";
    return BIRDS.get(post % BIRDS.size()) + " " + age;
  }

  static String sight(int post) {
    return SIGHTS.get(post % SIGHTS.size()) + " over the " + PLACES.get(post % PLACES.size());
  }

  static String likes(int post, boolean liked) {
    return liked ? "Liked " + (post * 7 % 23 + 1) : "Like " + post * 7 % 23;
  }

  private void arriveEvery(long interval) {
    app.handler.postDelayed(() -> {
      waiting++;
      hold(held);
      arriveEvery(interval);
    }, interval);
  }

  void hold(boolean holding) {
    held = holding;
    if (!held && waiting > 0) {
      posts += waiting;
      waiting = 0;
      notifyDataSetChanged();
    }
  }

  Map<String, Integer> state() {
    return Map.of("posts", posts, "waiting", waiting);
  }

  View view() {
    list = Lists.of(app, this);
    return list;
  }

  /** In dp, by the list's own first row. */
  double offset() {
    if (list == null || list.getChildCount() == 0) {
      return 0;
    }
    int first = Lists.firstRow(list);
    return App.dp(first * App.pixels(ROW) + (posts - first < POST_WITH_PICTURES ? App.pixels(PICTURES) : 0)
        - list.getChildAt(0).getTop());
  }

  @Override
  public int getCount() {
    return posts;
  }

  @Override
  public Object getItem(int position) {
    return posts - position;
  }

  @Override
  public long getItemId(int position) {
    return posts - position;
  }

  @Override
  public View getView(int position, View recycled, ViewGroup parent) {
    int number = posts - position;
    LinearLayout post = recycled == null ? newRow() : (LinearLayout) recycled;
    ((TextView) post.getChildAt(0)).setText(byline(number, dates));
    ((TextView) post.getChildAt(1)).setText(sight(number));
    post.getChildAt(2).setVisibility(number == POST_WITH_PICTURES ? View.VISIBLE : View.GONE);
    Button like = (Button) post.getChildAt(3);
    like.setText(likes(number, liked.contains(number)));
    like.setOnClickListener(view -> {
      App.CLICKS.add("post " + number);
      if (!liked.remove(number)) {
        liked.add(number);
      }
      notifyDataSetChanged();
    });
    post.setMinimumHeight(App.pixels(ROW) + (number == POST_WITH_PICTURES ? App.pixels(PICTURES) : 0));
    return post;
  }

  private LinearLayout newRow() {
    LinearLayout pictures = app.row();
    for (int i = 0; i < Viewer.NAMES.size(); i++) {
      int index = i;
      ImageButton picture = new ImageButton(app);
      picture.setBackground(new ColorDrawable(Viewer.COLOURS.get(i)));
      picture.setContentDescription(Viewer.NAMES.get(i));
      picture.setOnClickListener(view -> app.showViewer(index));
      pictures.addView(picture, App.pixels(PICTURES), App.pixels(PICTURES));
    }
    LinearLayout post = app.column(app.text(""), app.text(""), pictures);
    post.addView(app.button("", () -> {}), App.pixels(112), App.pixels(48));
    return post;
  }
}
