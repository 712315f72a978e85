package dev.tapsight.apps;

import android.app.AlertDialog;
import android.graphics.drawable.ColorDrawable;
import android.net.Uri;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import android.util.Log;
import android.view.View;
import android.view.ViewGroup;
import android.widget.Button;
import android.widget.ImageView;
import android.widget.LinearLayout;
import android.widget.ProgressBar;
import android.widget.Switch;
import android.widget.TextView;
import android.widget.Toast;
import dev.tapsight.kit.Tapsight;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** The native version of lab/sample-app, in views. lab/android/README.md lists its links. */
public final class Perch extends App {
  final Handler handler = new Handler(Looper.getMainLooper());
  private Timeline timeline;
  private ProfileForm form;
  private Viewer viewer;
  private People people;
  private Widgets widgets;
  private ViewGroup tall;
  private FlutterScreen flutter;
  private ReactScreen react;
  private String tab = "";
  private String account = "Signed in as Robin";
  private boolean saving;
  private Runnable back;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    Uri link = getIntent().getData() == null ? Uri.parse("perch://home") : getIntent().getData();
    timeline = new Timeline(this, link.getQueryParameter("live"));
    Tapsight.state(this::state);
    Tapsight.busy(() -> saving);
    Tapsight.updates(() -> timeline.hold(true), () -> timeline.hold(false));
    Log.i("Perch", "opened " + link.getHost());
    switch (link.getHost()) {
      case "web" -> showTab("Article", column(new WebPane(this, link.getQueryParameter("url"), link.getQueryParameter("inspect") == null)));
      case "widgets" -> showTab("Widgets", (widgets = new Widgets(this)).view());
      case "rows" -> showTab("Rows", Widgets.longList(this));
      case "people" -> showTab("People", (people = new People(this)).view());
      case "tall" -> showTab("Terms", tall = Tall.view(this, Integer.parseInt(link.getQueryParameter("parts"))));
      case "links" -> showTab("Links", Links.view(this));
      case "gallery" -> showTab("Gallery", Gallery.view(this));
      case "flutter" -> setContentView(flutter = new FlutterScreen(this, link));
      case "react" -> setContentView(react = new ReactScreen(this, link));
      case "faults" -> showTab("Faults", faults());
      default -> showHome();
    }
  }

  @Override
  protected void onDestroy() {
    handler.removeCallbacksAndMessages(null);
    super.onDestroy();
  }

  @Override
  public void onBackPressed() {
    if (back == null) {
      finish();
    } else {
      back.run();
    }
  }

  @Override
  public List<String> disturb(String kind, int a, int b) {
    return people.disturb(kind, a, b);
  }

  private Map<String, Object> state() {
    Map<String, Object> state = new HashMap<>(Map.of("tab", tab, "timeline", timeline.state()));
    if (viewer != null) {
      state.put("viewer", viewer.state());
    }
    return state;
  }

  @Override
  public JSONObject record() throws JSONException {
    return new JSONObject(state()).put("listOffset", timeline.offset()).put("dates", timeline.dates).put("account", account)
        .put("tallOffset", tall != null ? Tall.offset(tall) : flutter != null ? flutter.offset() : react != null ? react.offset() : 0)
        .put("widgets", widgets == null ? null : widgets.record())
        .put("rows", people == null ? null : new JSONArray(people.rows()))
        .put("formOffset", form == null ? 0 : dp(form.getScrollY())).put("form", form == null ? null : new JSONObject(form.values()));
    }

    private void showTab(String title, View body) {
      tab = title.toLowerCase();
      viewer = null;
      back = null;
      Button[] tabs = {button("Home", this::showHome), button("Notifications", this::showNotifications),
          button("Settings", this::showSettings)};
      for (Button each : tabs) {
        each.setSelected(title.contentEquals(each.getText()));
      }
      ProgressBar spinner = new ProgressBar(this, null, android.R.attr.progressBarStyleSmall);
      spinner.setContentDescription("Syncing");
      show(row(heading(title), spinner), body, row(tabs));
    }

    private void showHome() {
      showTab("Home", timeline.view());
    }

    private void showNotifications() {
      LinearLayout list = column();
      for (List<String> notice :
          List.of(List.of("Like", "Heron liked your post"), List.of("Follow", "Finch followed you"))) {
        ImageView icon = new ImageView(this);
        icon.setImageDrawable(new ColorDrawable("Like".equals(notice.get(0)) ? 0xffe11d48 : 0xff4f46e5));
        icon.setContentDescription(notice.get(0) + " icon");
        LinearLayout line = new LinearLayout(this);
        line.setPadding(pixels(16), pixels(8), 0, pixels(8));
        line.addView(icon, pixels(32), pixels(32));
        line.addView(text(notice.get(1)));
        list.addView(line);
      }
      showTab("Notifications", list);
    }

    private void showSettings() {
      TextView note = text(account);
      Switch dates = new Switch(this);
      dates.setText("Show times as dates");
      dates.setMinHeight(pixels(48));
      dates.setChecked(timeline.dates);
      dates.setOnCheckedChangeListener((view, on) -> timeline.dates = on);
      Button export = button("Export posts", () -> {});
      export.setEnabled(false);
      Runnable ask = ()
          -> new AlertDialog.Builder(this)
                 .setTitle("Sign out?")
                 .setMessage("Your drafts stay on this device.")
                 .setNegativeButton("Cancel", null)
                 .setPositiveButton("Sign out",
                     (dialog, which) -> {
                       account = "Signed out";
                       note.setText(account);
                     })
                 .show();
      showTab(
          "Settings", column(note, button("Edit profile", this::showProfile), dates, export, button("Sign out", ask)));
    }

    private void showProfile() {
      form = new ProfileForm(this);
      back = this::showSettings;
      show(row(button("Back", back), heading("Edit profile"), button("Save", () -> {
        saving = true; // Nothing on screen shows it; the kit's busy does.
        handler.postDelayed(() -> {
          saving = false;
          account = "Signed in as " + form.values().get("Display name");
          showSettings();
          Toast.makeText(this, "Profile saved", Toast.LENGTH_SHORT).show();
        }, 700);
      })), form);
    }

    void showViewer(int picture) {
      TextView count = text("");
      viewer = new Viewer(this, picture, count);
      back = this::showHome;
      show(row(button("Close", back)), viewer, count);
    }

    private View faults() {
      TextView drifter = text("Drifting");
      Runnable drift = new Runnable() {
        @Override
        public void run() {
          drifter.setTranslationX((drifter.getTranslationX() + 7) % 300);
          handler.postDelayed(this, 16);
        }
      };
      return column(
          button("Crash",
              () -> { throw new IllegalStateException("could not save", new ArithmeticException("divide by zero")); }),
          button("Warn", () -> Log.w("Perch", "careful now")), button("Drift", drift), drifter,
          new android.widget.EditText(this));
    }
  }
