package dev.tapsight.apps;

import android.content.Intent;
import android.os.Bundle;

/** The home screen. */
public final class Launcher extends App {
  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    show(heading("Apps"), column(button("Perch", () -> startActivity(new Intent().setPackage("dev.tapsight.perch")))));
  }

  @Override
  public void onBackPressed() {}
}
