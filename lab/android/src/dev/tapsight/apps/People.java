package dev.tapsight.apps;

import android.animation.ValueAnimator;
import android.app.AlertDialog;
import android.view.View;
import android.view.ViewGroup;
import android.widget.BaseAdapter;
import android.widget.LinearLayout;
import android.widget.ListView;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The native version of lab/widgets/people.js: a ListView that shifts, slides, recycles and raises dialogs. */
final class People extends BaseAdapter {
  private static final List<String> TREES = List.of("Order", "Order", "Order", "Ash", "Birch", "Cedar", "Elm");

  private final App app;
  private final View banner;
  private final ListView list;
  private final List<String> names = new ArrayList<>();
  private int count = 1040;

  People(App app) {
    this.app = app;
    banner = app.text("Sale");
    list = new ListView(app);
    while (names.size() < 12) {
      names.add(nextName());
    }
  }

  View view() {
    list.setAdapter(this);
    LinearLayout page = app.column();
    page.addView(banner, -1, 0);
    page.addView(list, -1, -1);
    return page;
  }

  /** The names of the rows that have a view. */
  List<String> rows() {
    return names.subList(list.getFirstVisiblePosition(), Math.min(names.size(), list.getLastVisiblePosition() + 1));
  }

  private String nextName() {
    return TREES.get(count % TREES.size()) + " " + count++;
  }

  List<String> disturb(String kind, int a, int b) {
    int first = a % names.size();
    switch (kind) {
      case "insert" -> names.addAll(first, names.size() < 16 ? List.of(nextName()) : List.of());
      case "remove" -> names.subList(first, names.size() > 6 ? first + 1 : first).clear();
      case "replace" -> names.set(first, nextName());
      case "digits" -> names.set(first, names.get(first).split(" ")[0] + " " + count++);
      case "twin" -> names.set(first, names.get(Set.copyOf(names).size() == names.size() ? b % names.size() : first));
      case "swap" -> Collections.swap(names, first, b % names.size());
      case "slide" -> slideBannerTo(App.pixels(a % 4 * 40));
      case "dialog" -> new AlertDialog.Builder(app).setMessage("Please read this").setPositiveButton("Dismiss", null).show();
      default -> {}
    }
    notifyDataSetChanged();
    return names;
  }

  private void slideBannerTo(int height) {
    ValueAnimator slide = ValueAnimator.ofInt(banner.getHeight(), height).setDuration(300);
    slide.addUpdateListener(step -> banner.setLayoutParams(new LinearLayout.LayoutParams(-1, (int) step.getAnimatedValue())));
    slide.start();
  }

  @Override
  public int getCount() {
    return names.size();
  }

  @Override
  public Object getItem(int position) {
    return names.get(position);
  }

  @Override
  public long getItemId(int position) {
    return position;
  }

  @Override
  public View getView(int position, View recycled, ViewGroup parent) {
    LinearLayout row = recycled == null ? newRow() :
        (LinearLayout) recycled;
        ((TextView) row.getChildAt(0)).setText(names.get(position));
        return row;
    }

    /** The record gets the button's label, and then the name that its row had. */
    private LinearLayout newRow() {
      TextView name = app.text("");
      Runnable note = () -> App.CLICKS.add(name.getText().toString());
      LinearLayout row = app.row(name, app.button("Call", note), app.button("Block", note));
      row.setLayoutParams(new ListView.LayoutParams(-1, App.pixels(64)));
      return row;
    }
  }
