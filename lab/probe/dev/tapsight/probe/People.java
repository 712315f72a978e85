package dev.tapsight.probe;

import android.animation.ValueAnimator;
import android.app.Activity;
import android.app.AlertDialog;
import android.os.Bundle;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewGroup;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.ListView;
import android.widget.TextView;
import dev.tapsight.apps.Names;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import org.json.JSONObject;

/**
 * The stress test's list. It connects to the test's port, the extra "port". For each line "KIND A B" from there it
 * changes the list, and answers with its record.
 */
public final class People extends Activity {
  private static final int ROW_PIXELS = 168;

  private final Names names = new Names();
  private final List<List<String>> taps = new ArrayList<>();
  private int fingers;
  private View banner;
  private ListView list;
  private ArrayAdapter<String> rows;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    rows = new ArrayAdapter<>(this, 0, names.all) {
      @Override
      public View getView(int position, View recycled, ViewGroup parent) {
        ViewGroup row = recycled == null ? newRow() : (ViewGroup) recycled;
        ((TextView) row.getChildAt(0)).setText(getItem(position));
        return row;
      }
    };
    banner = new View(this);
    list = new ListView(this);
    list.setAdapter(rows);
    LinearLayout page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    page.addView(banner, -1, 0);
    page.addView(list, -1, -1);
    setContentView(page);
    new Thread(this::serveTest).start();
  }

  @Override
  public boolean dispatchTouchEvent(MotionEvent touch) {
    if (touch.getAction() != MotionEvent.ACTION_MOVE) {
      fingers += touch.getAction() == MotionEvent.ACTION_DOWN ? 1 : -1;
    }
    return super.dispatchTouchEvent(touch);
  }

  private ViewGroup newRow() {
    TextView name = new TextView(this);
    LinearLayout row = new LinearLayout(this);
    row.setLayoutParams(new ViewGroup.LayoutParams(-1, ROW_PIXELS));
    row.addView(name, new LinearLayout.LayoutParams(0, -2, 1));
    for (String label : List.of("Call", "Block")) {
      Button button = new Button(this);
      button.setText(label);
      button.setOnClickListener(pressed -> taps.add(List.of(name.getText().toString(), label)));
      row.addView(button);
    }
    return row;
  }

  private void serveTest() {
    try (Socket test = new Socket(InetAddress.getLoopbackAddress(), getIntent().getIntExtra("port", 0))) {
      for (Scanner words = new Scanner(test.getInputStream()); words.hasNext();) {
        String kind = words.next();
        int first = words.nextInt();
        int second = words.nextInt();
        new PrintStream(test.getOutputStream())
            .println(CompletableFuture.supplyAsync(() -> disturb(kind, first, second), this::runOnUiThread).join());
      }
    } catch (IOException failed) {
      throw new IllegalStateException(failed);
    }
  }

  private String disturb(String kind, int first, int second) {
    names.disturb(kind, first, second);
    if ("slide".equals(kind)) {
      ValueAnimator slide = ValueAnimator.ofInt(banner.getHeight(), first % 4 * 105).setDuration(300);
      slide.addUpdateListener(
          step -> banner.setLayoutParams(new LinearLayout.LayoutParams(-1, (int) step.getAnimatedValue())));
      slide.start();
    } else if ("dialog".equals(kind)) {
      new AlertDialog.Builder(this).setMessage("Please read this").setPositiveButton("Dismiss", null).show();
    }
    if (!"look".equals(kind)) {
      rows.notifyDataSetChanged();
    }
    List<String> inView = names.all.stream().skip(list.getFirstVisiblePosition()).limit(list.getChildCount()).toList();
    String record =
        new JSONObject(Map.of("people", names.all, "rows", inView, "taps", taps, "fingers", fingers)).toString();
    taps.clear();
    return record;
  }
}
