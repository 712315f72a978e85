package dev.tapsight.apps;

import android.os.Bundle;
import android.widget.ArrayAdapter;
import android.widget.EditText;
import android.widget.ListView;
import java.util.Map;
import java.util.stream.IntStream;

/** As much of a Settings app as `doctor --selftest` and the emulators' flow use. */
public final class Settings extends App {
  private static final int BATTERY_ROW = 21;
  private static final Map<Integer, String> NAMED_ROWS =
      Map.of(20, "Display & touch", BATTERY_ROW, "Battery", 22, "Storage");
  private boolean atTop;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    showTop();
  }

  private void showTop() {
    ListView list = new ListView(this);
    list.setAdapter(new ArrayAdapter<>(this, android.R.layout.simple_list_item_1,
        IntStream.range(0, 40)
            .mapToObj(n -> NAMED_ROWS.getOrDefault(n, "Topic " + (char) ('A' + n % 26) + n))
            .toList()));
    list.setOnItemClickListener((parent, view, index, id) -> {
      atTop = false;
      show(heading("Details"), text(index == BATTERY_ROW ? "Battery Saver" : "Nothing can be changed here"));
    });
    atTop = true;
    show(button("Search settings", () -> {
      EditText field = new EditText(this);
      field.setHint("Search");
      atTop = false;
      show(field, text("No results"));
      field.requestFocus();
    }), list);
  }

  @Override
  public void onBackPressed() {
    if (atTop) {
      finish();
    } else {
      showTop();
    }
  }
}
