package dev.tapsight.apps;

import android.view.View;
import android.view.ViewGroup;
import android.widget.ArrayAdapter;
import android.widget.NumberPicker;
import android.widget.SeekBar;
import android.widget.TextView;
import java.util.stream.IntStream;
import org.json.JSONException;
import org.json.JSONObject;

/** The framework's own slider, wheel and long list, and a stepper. */
final class Widgets {
  private final App app;
  private final SeekBar volume;
  private final NumberPicker floor;
  private final TextView guests;

  Widgets(App app) {
    this.app = app;
    volume = new SeekBar(app);
    volume.setProgress(20);
    floor = new NumberPicker(app);
    floor.setMaxValue(40);
    floor.setValue(3);
    floor.setWrapSelectorWheel(false);
    guests = app.text("2");
  }

  View view() {
    View stepper =
        app.row(app.text("Guests"), app.button("-", () -> addGuests(-1)), guests, app.button("+", () -> addGuests(1)));
    stepper.setLayoutParams(new ViewGroup.LayoutParams(-1, App.pixels(56)));
    return app.column(app.text("Volume"), volume, stepper, app.text("Floor"), floor);
  }

  static View longList(App app) {
    String[] rows = IntStream.rangeClosed(1, 6000).mapToObj(row -> "Row " + row).toArray(String[] ::new);
    return Lists.of(app, new ArrayAdapter<>(app, android.R.layout.simple_list_item_1, rows));
  }

  JSONObject record() throws JSONException {
    return new JSONObject()
        .put("volume", volume.getProgress())
        .put("floor", floor.getValue())
        .put("guests", guests.getText());
  }

  private void addGuests(int more) {
    guests.setText(String.valueOf(Integer.parseInt(guests.getText().toString()) + more));
  }
}
