package dev.tapsight.jvm.system;

import android.animation.ValueAnimator;
import android.app.ActivityThread;
import android.app.WindowConfiguration;
import android.app.servertransaction.ConfigurationChangeItem;
import android.content.Intent;
import android.content.res.Configuration;
import android.graphics.Rect;
import android.location.Location;
import android.location.LocationManager;
import android.os.LocaleList;
import android.os.SystemClock;
import android.os.SystemProperties;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.net.Connectivity;
import dev.tapsight.jvm.net.Http;
import dev.tapsight.jvm.window.Display;
import java.util.List;
import java.util.TimeZone;
import org.json.JSONException;
import org.json.JSONObject;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowLocationManager;

/** The device's settings, spelled as the `conditions` command does, and the configuration that follows from them. */
public final class Conditions {
  private static final long LOCATION_INTERVAL_MILLIS = 1000;

  private volatile JSONObject values;
  private volatile Configuration configuration;
  private boolean reportsLocation;

  void start(JSONObject conditions) throws JSONException {
    values = conditions;
    Http.describe(conditions, new JSONObject());
    configuration = build();
  }

  /** Call it on the main thread. Returns null, to suit {@link MainThread#call}. */
  public Void change(JSONObject conditions) {
    JSONObject old = values;
    values = conditions;
    if (!old.optString("network").equals(get("network"))) {
      Connectivity.announce();
    }
    if (!old.optString("timezone").equals(get("timezone"))) {
      applyTimeZone();
      Phone.BROADCASTS.sendFromSystem(new Intent(Intent.ACTION_TIMEZONE_CHANGED));
    }
    ValueAnimator.setDurationScale(animationScale());
    startReportingLocation();
    update();
    Phone.TASKS.update();
    return null;
  }

  public String get(String name) {
    return values.optString(name);
  }

  public boolean isOnline() {
    return !"offline".equals(get("network"));
  }

  public float animationScale() {
    return "off".equals(get("animations")) ? 0 : 1;
  }

  public Configuration configuration() {
    return new Configuration(configuration);
  }

  public void applyTimeZone() {
    SystemProperties.set("persist.sys.timezone", get("timezone"));
    TimeZone.setDefault(TimeZone.getTimeZone(get("timezone")));
    android.icu.util.TimeZone.setICUDefault(null);
  }

  /** Tells the app if the settings, or the orientation that its activity asks for, have changed its configuration. */
  void update() {
    Configuration wanted = build();
    if (wanted.diff(configuration) != 0
        || wanted.windowConfiguration.diff(configuration.windowConfiguration, true) != 0) {
      wanted.seq = configuration.seq + 1;
      configuration = wanted;
      Phone.DISPLAY.announce();
      ActivityRecord.send(ConfigurationChangeItem.obtain(configuration(), 0));
      Phone.WINDOWS.layOutAll();
    }
  }

  void startReportingLocation() {
    if (!reportsLocation && !get("location").isEmpty()) {
      reportsLocation = true;
      reportLocation();
    }
  }

  private void reportLocation() {
    String[] degrees = get("location").split(",");
    reportsLocation = degrees.length == 2;
    if (!reportsLocation) {
      return;
    }
    ShadowLocationManager locations =
        Shadow.extract(ActivityThread.currentApplication().getSystemService(LocationManager.class));
    for (String provider : List.of(LocationManager.GPS_PROVIDER, LocationManager.NETWORK_PROVIDER, "fused")) {
      Location location = new Location(provider);
      location.setLatitude(Double.parseDouble(degrees[0]));
      location.setLongitude(Double.parseDouble(degrees[1]));
      location.setAccuracy(5);
      location.setTime(System.currentTimeMillis());
      location.setElapsedRealtimeNanos(SystemClock.elapsedRealtimeNanos());
      locations.setProviderEnabled(provider, true);
      locations.simulateLocation(location);
    }
    MainThread.postDelayed(this::reportLocation, LOCATION_INTERVAL_MILLIS);
  }

  private Configuration build() {
    Rect bounds = Phone.DISPLAY.bounds();
    Configuration result = new Configuration();
    result.setToDefaults();
    result.seq = 1;
    result.setLocales(LocaleList.forLanguageTags(get("locale")));
    result.fontScale = Float.parseFloat(get("font-scale"));
    result.fontWeightAdjustment = 0;
    result.uiMode = Configuration.UI_MODE_TYPE_NORMAL
        | ("dark".equals(get("appearance")) ? Configuration.UI_MODE_NIGHT_YES : Configuration.UI_MODE_NIGHT_NO);
    result.densityDpi = Display.DENSITY_DPI;
    result.touchscreen = Configuration.TOUCHSCREEN_FINGER;
    result.keyboard = Configuration.KEYBOARD_NOKEYS;
    result.keyboardHidden = Configuration.KEYBOARDHIDDEN_NO;
    result.hardKeyboardHidden = Configuration.HARDKEYBOARDHIDDEN_YES;
    result.navigation = Configuration.NAVIGATION_NONAV;
    result.navigationHidden = Configuration.NAVIGATIONHIDDEN_YES;
    result.screenWidthDp = Display.toDp(bounds.width());
    result.screenHeightDp = Display.toDp(bounds.height());
    result.smallestScreenWidthDp = Math.min(result.screenWidthDp, result.screenHeightDp);
    result.orientation =
        bounds.width() > bounds.height() ? Configuration.ORIENTATION_LANDSCAPE : Configuration.ORIENTATION_PORTRAIT;
    result.screenLayout = Configuration.reduceScreenLayout(Configuration.resetScreenLayout(result.screenLayout),
                              Math.max(result.screenWidthDp, result.screenHeightDp), result.smallestScreenWidthDp)
        | Configuration.SCREENLAYOUT_ROUND_NO;
    WindowConfiguration window = result.windowConfiguration;
    window.setBounds(bounds);
    window.setMaxBounds(bounds);
    window.setAppBounds(bounds);
    window.setRotation(Phone.DISPLAY.rotation());
    window.setDisplayRotation(Phone.DISPLAY.rotation());
    window.setWindowingMode(WindowConfiguration.WINDOWING_MODE_FULLSCREEN);
    return result;
  }
}
