package dev.tapsight.apps;

import android.animation.ValueAnimator;
import android.app.AlertDialog;
import android.view.View;
import android.view.ViewGroup;
import android.widget.BaseAdapter;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.List;

/** The native version of lab/widgets/people.js: a list that shifts, slides, recycles and raises dialogs. */
final class People extends BaseAdapter {
  private final App app;
  private final View banner;
  private final Names names = new Names();
  private ViewGroup list;

  People(App app) {
    this.app = app;
    banner = app.text("Sale");
  }

  View view() {
    list = Lists.of(app, this);
    LinearLayout page = app.column();
    page.addView(banner, -1, 0);
    page.addView(list, -1, -1);
    return page;
  }

  /** The names of the rows that have a view. */
  List<String> rows() {
    return names.all.stream().skip(Lists.firstRow(list)).limit(list.getChildCount()).toList();
  }

  List<String> disturb(String kind, int a, int b) {
    names.disturb(kind, a, b);
    if ("slide".equals(kind)) {
      slideBannerTo(App.pixels(a % 4 * 40));
    } else if ("dialog".equals(kind)) {
      new AlertDialog.Builder(app).setMessage("Please read this").setPositiveButton("Dismiss", null).show();
    }
    notifyDataSetChanged();
    return names.all;
  }

  private void slideBannerTo(int height) {
    ValueAnimator slide = ValueAnimator.ofInt(banner.getHeight(), height).setDuration(300);
    slide.addUpdateListener(
        step -> banner.setLayoutParams(new LinearLayout.LayoutParams(-1, (int) step.getAnimatedValue())));
    slide.start();
  }

  @Override
  public int getCount() {
    return names.all.size();
  }

  @Override
  public Object getItem(int position) {
    return names.all.get(position);
  }

  @Override
  public long getItemId(int position) {
    return position;
  }

  @Override
  public View getView(int position, View recycled, ViewGroup parent) {
    LinearLayout row = (LinearLayout) (recycled == null ? newRow() : recycled);
    ((TextView) row.getChildAt(0)).setText(names.all.get(position));
    return row;
  }

  /** The record gets the button's label, and then the name that its row had. */
  private LinearLayout newRow() {
    TextView name = app.text("");
    Runnable note = () -> App.CLICKS.add(name.getText().toString());
    LinearLayout row = app.row(name, app.button("Call", note), app.button("Block", note));
    row.setLayoutParams(new ViewGroup.LayoutParams(-1, App.pixels(64)));
    return row;
  }
}
