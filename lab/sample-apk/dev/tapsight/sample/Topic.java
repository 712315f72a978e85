package dev.tapsight.sample;

import android.content.Intent;
import android.os.Bundle;

/** The page behind a row. */
public final class Topic extends Page {
  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    setTitle(getIntent().getStringExtra(Intent.EXTRA_TITLE));
    show(text("The sample app has no such settings"));
  }
}
