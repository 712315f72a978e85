package dev.tapsight.probe;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.webkit.WebView;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.ListView;

/** The probe's other activities. */
public final class Screens {
  private Screens() {}

  /** Gives its field's text as a result. */
  public static final class Form extends Activity {
    @Override
    protected void onCreate(Bundle saved) {
      super.onCreate(saved);
      EditText name = new EditText(this);
      name.setId(android.R.id.edit);
      name.setHint("Name");
      Button done = new Button(this);
      done.setText("Done");
      done.setOnClickListener(button -> {
        setResult(RESULT_OK, new Intent().putExtra("name", name.getText().toString()));
        finish();
      });
      Button crash = new Button(this);
      crash.setText("Crash");
      crash.setOnClickListener(button -> { throw new IllegalStateException("the button is broken"); });
      LinearLayout column = new LinearLayout(this);
      column.setOrientation(LinearLayout.VERTICAL);
      column.addView(name);
      column.addView(done);
      column.addView(crash);
      setContentView(column);
    }
  }

  /** A long list. */
  public static final class Rows extends Activity {
    @Override
    protected void onCreate(Bundle saved) {
      super.onCreate(saved);
      ArrayAdapter<String> rows = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1);
      for (int i = 1; i <= 300; i++) {
        rows.add("Row " + i);
      }
      ListView list = new ListView(this);
      list.setAdapter(rows);
      list.setOnItemClickListener((parent, row, index, id) -> setTitle("Chose " + rows.getItem(index)));
      setContentView(list);
    }
  }

  /** A WebView on the address in the extra "url". */
  public static final class Page extends Activity {
    @Override
    protected void onCreate(Bundle saved) {
      super.onCreate(saved);
      WebView page = new WebView(this);
      page.getSettings().setJavaScriptEnabled(true);
      page.loadUrl(getIntent().getStringExtra("url"));
      setContentView(page);
    }
  }
}
