package dev.tapsight.apps;

import android.view.View;
import android.view.ViewGroup;
import android.widget.BaseAdapter;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** An adapter that is made of two functions: one makes a row, and one fills it. */
final class Rows<T extends View> extends BaseAdapter {
  private final int count;
  private final Supplier<T> make;
  private final ObjIntConsumer<T> fill;

  Rows(int count, Supplier<T> make, ObjIntConsumer<T> fill) {
    this.count = count;
    this.make = make;
    this.fill = fill;
  }

  @Override
  public int getCount() {
    return count;
  }

  @Override
  public Object getItem(int position) {
    return position;
  }

  @Override
  public long getItemId(int position) {
    return position;
  }

  @Override
  @SuppressWarnings("unchecked")
  public View getView(int position, View recycled, ViewGroup parent) {
    T row = recycled == null ? make.get() : (T) recycled;
    fill.accept(row, position);
    return row;
  }
}
