package dev.tapsight.sample;

import android.os.Bundle;
import android.view.View;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.Spinner;
import android.widget.Switch;
import android.widget.TextView;
import android.widget.Toast;

/** A form, whose values are kept. */
public final class Profile extends Page {
  private static final String[] COUNTRIES = {"Brazil", "Germany", "India", "Japan", "Kenya"};

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    EditText name = new EditText(this);
    name.setHint("Display name");
    name.setSingleLine();
    name.setText(profile().getString("name", ""));
    Spinner country = new Spinner(this);
    country.setId(View.generateViewId());
    country.setAdapter(new ArrayAdapter<>(this, android.R.layout.simple_spinner_dropdown_item, COUNTRIES));
    country.setSelection(profile().getInt("country", 0));
    TextView caption = text("Country");
    caption.setLabelFor(country.getId());
    Switch hidden = new Switch(this);
    hidden.setText("Private account");
    hidden.setChecked(profile().getBoolean("private", false));
    Button save = new Button(this);
    save.setAllCaps(false);
    save.setText("Save");
    save.setOnClickListener(button -> {
      profile()
          .edit()
          .putString("name", name.getText().toString())
          .putInt("country", country.getSelectedItemPosition())
          .putBoolean("private", hidden.isChecked())
          .apply();
      Toast.makeText(this, "Profile saved", Toast.LENGTH_SHORT).show();
      finish();
    });
    show(name, caption, country, hidden, save);
  }
}
