package dev.tapsight.probe;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.os.Bundle;
import android.widget.TextView;

/** Runs the trial that a link names, as probe://NAME?with=TEXT, and shows its result. */
public final class Probe extends Activity {
  private static Probe current;
  private TextView result;

  static void show(Object text) {
    current.runOnUiThread(() -> current.result.setText(String.valueOf(text)));
  }

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    current = this;
    result = new TextView(this);
    result.setText(saved == null ? "Ready" : saved.getString("result"));
    setContentView(result);
    if (saved == null) {
      onNewIntent(getIntent());
    }
  }

  @Override
  protected void onNewIntent(Intent intent) {
    if (intent.getData() != null) {
      show("Working");
      new Trials(this, intent.getData().getQueryParameter("with")).run(intent.getData().getHost());
    } else if (intent.hasExtra("count")) {
      show("Count " + intent.getIntExtra("count", -1));
    }
  }

  @Override
  protected void onSaveInstanceState(Bundle state) {
    super.onSaveInstanceState(state);
    state.putString("result", result.getText().toString());
  }

  @Override
  protected void onActivityResult(int request, int code, Intent data) {
    show(code == RESULT_OK ? "Result " + data.getStringExtra("name") : "Cancelled");
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] permissions, int[] results) {
    show(results[0] == PackageManager.PERMISSION_GRANTED ? "Granted" : "Denied");
  }
}
