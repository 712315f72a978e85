package dev.tapsight.probe;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.webkit.JavascriptInterface;
import android.webkit.WebChromeClient;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.ListView;
import android.widget.Toast;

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
      Button fade = new Button(this);
      fade.setText("Fade");
      fade.setOnClickListener(
          button -> name.animate().alpha(0.1f).setDuration(700).withEndAction(() -> setTitle("Faded")));
      LinearLayout column = new LinearLayout(this);
      column.setOrientation(LinearLayout.VERTICAL);
      column.addView(name);
      column.addView(done);
      column.addView(crash);
      column.addView(fade);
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

  /**
   * A WebView on the address in the extra "url", with no scripts if that ends in "plain". Its title shows the
   * callbacks.
   */
  public static class Page extends Activity {
    private WebView page;

    @JavascriptInterface
    public String greet(String name, int times) {
      return "Hello " + name + " " + times;
    }

    @Override
    protected void onCreate(Bundle saved) {
      super.onCreate(saved);
      String url = getIntent().getStringExtra("url");
      page = new WebView(this);
      page.getSettings().setJavaScriptEnabled(!url.endsWith("plain"));
      page.addJavascriptInterface(this, "app");
      page.setWebChromeClient(new WebChromeClient());
      page.setWebViewClient(new WebViewClient() {
        @Override
        public boolean shouldOverrideUrlLoading(WebView view, String link) {
          setTitle("Asked about " + link.substring(link.lastIndexOf('/') + 1));
          return link.contains("blocked");
        }

        @Override
        public void onPageFinished(WebView view, String link) {
          view.evaluateJavascript("6 * 7", result -> setTitle("Loaded " + view.getTitle() + " " + result));
        }

        @Override
        public void onReceivedError(WebView view, int code, String description, String link) {
          Toast.makeText(Page.this, "Failed to load", Toast.LENGTH_SHORT).show();
        }
      });
      page.loadUrl(url);
      setContentView(page);
    }

    @Override
    public void onBackPressed() {
      if (page.canGoBack()) {
        page.goBack();
      } else {
        finish();
      }
    }
  }

  /** The same on the whole screen, so that the page's coordinates are the screen's. Back never closes it. */
  public static final class FullPage extends Page {
    @Override
    public void finish() {}
  }
}
