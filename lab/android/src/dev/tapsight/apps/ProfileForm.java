package dev.tapsight.apps;

import android.text.InputFilter;
import android.text.InputType;
import android.widget.ArrayAdapter;
import android.widget.CheckBox;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.ScrollView;
import android.widget.SeekBar;
import android.widget.Spinner;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A long form in a ScrollView. */
final class ProfileForm extends ScrollView {
  private final Map<String, EditText> fields = new LinkedHashMap<>();
  private final Spinner country;

  ProfileForm(App app) {
    super(app);
    LinearLayout column = app.column();
    for (String name :
        List.of("Display name", "Handle", "About you", "Email", "Phone", "New password", "City", "Website")) {
      EditText field = new EditText(app);
      field.setHint(name);
      field.setInputType(
          InputType.TYPE_CLASS_TEXT | ("New password".equals(name) ? InputType.TYPE_TEXT_VARIATION_PASSWORD : 0));
      fields.put(name, field);
      column.addView(field, -1, App.pixels(72));
    }
    fields.get("Display name").setText("Robin");
    fields.get("Handle").setText("robin");
    fields.get("Handle").setFilters(new InputFilter[] {new InputFilter.LengthFilter(15)});
    country = new Spinner(app, Spinner.MODE_DIALOG);
    country.setContentDescription("Country");
    country.setAdapter(new ArrayAdapter<>(
        app, android.R.layout.simple_list_item_1, List.of("Brazil", "Canada", "Germany", "Japan", "Kenya")));
    column.addView(country);
    SeekBar size = new SeekBar(app);
    size.setContentDescription("Text size");
    size.setProgress(40);
    column.addView(size, -1, App.pixels(48));
    for (char letter = 'A'; letter <= 'Z'; letter++) {
      CheckBox topic = new CheckBox(app);
      topic.setText("Follow topic " + letter);
      topic.setOnClickListener(view -> App.CLICKS.add(topic.getText().toString()));
      column.addView(topic, -1, App.pixels(56));
    }
    addView(column);
  }

  Map<String, String> values() {
    Map<String, String> values = new LinkedHashMap<>();
    fields.forEach((name, field) -> values.put(name, field.getText().toString()));
    values.put("Country", country.getSelectedItem().toString());
    return values;
  }
}
