package dev.tapsight.jvm.web;

import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.graphics.Rect;
import android.os.SystemClock;
import android.view.MotionEvent;
import android.webkit.WebView;
import dev.tapsight.jvm.Main;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.system.Phone;
import dev.tapsight.jvm.window.Display;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.json.JSONArray;
import org.json.JSONObject;

/** A WebView's tab in the built-in browser: its size, its touches and its picture. */
public final class Page {
  private static final List<Page> ALL = new CopyOnWriteArrayList<>();
  /** Keeps the calls in order, behind the opening of their tab. */
  private static final Executor SENDER = Executors.newSingleThreadExecutor(Main::newThread);
  private static final long CAPTURE_TIMEOUT_SECONDS = 3;

  /** In the order of MotionEvent's actions, from ACTION_DOWN on. */
  private static final String[] TOUCH_TYPES = {
      "touchStart", "touchEnd", "touchMove", "touchCancel", null, "touchStart", "touchEnd"};

  /** It runs in a world of its own, where the page cannot see it. */
  private static final String WATCH_EXTENT = "if (window === top) {"
      + "  const tell = () => extent(`${Math.round(scrollY)} ${document.documentElement.scrollHeight}`);"
      + "  addEventListener('scroll', tell);"
      + "  addEventListener('DOMContentLoaded', () => new ResizeObserver(tell).observe(document.documentElement));"
      + "}";

  final WebView view;
  final Navigation navigation = new Navigation(this);
  final Scripts scripts = new Scripts(this);
  final Requests requests = new Requests(this);

  /** The tab's id, which is also that of its main frame. Empty until it is open. */
  volatile String target = "";
  /** In CSS pixels. */
  volatile int scrollY;
  volatile int contentHeight;
  volatile Bitmap picture;
  private final AtomicInteger openCalls = new AtomicInteger();
  private volatile boolean showsDialog;
  private String session = "";

  Page(WebView view) {
    this.view = view;
    ALL.add(this);
    open();
  }

  /** Where the pages on screen are, as DevTools tells it on a phone. Call it on the main thread. */
  public static JSONArray describeShown() {
    JSONArray shown = new JSONArray();
    for (Page page : ALL) {
      int[] corner = page.view.getLocationOnScreen();
      if (page.isShown()) {
        shown.put(new JSONObject(Map.of("target", page.target, "screenX", corner[0], "screenY", corner[1], "focused",
            page.view.hasFocus() && page.view.hasWindowFocus())));
      }
    }
    return shown;
  }

  /** A page that shows a dialog answers nothing until that is closed. */
  public static boolean isAnyLoading() {
    return ALL.stream().anyMatch(
        page -> !page.showsDialog && (page.navigation.isLoading() || page.openCalls.get() > 0));
  }

  /** A page is drawn only for a screenshot. */
  public static void captureShown() throws InterruptedException, ExecutionException {
    for (Page page : MainThread.call(() -> ALL.stream().filter(Page::isShown).toList())) {
      try {
        JSONObject taken = page.call("Page.captureScreenshot", Map.of("optimizeForSpeed", true))
                               .get(CAPTURE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        byte[] png = Base64.getDecoder().decode(taken.optString("data"));
        page.picture = BitmapFactory.decodeByteArray(png, 0, png.length);
      } catch (TimeoutException | ExecutionException blocked) {
        Reports.event("note", "a WebView's page did not respond, so its picture is old or blank");
      }
      MainThread.post(page.view::invalidate);
    }
  }

  /** Follows the device's conditions. Call it on the main thread. */
  public static void emulateAll() {
    ALL.forEach(Page::emulate);
  }

  static void reopenAll() {
    Reports.event("note", "the daemon has changed, so the app's WebViews have loaded their pages again");
    for (Page page : ALL) {
      MainThread.post(() -> {
        page.open();
        page.emulate();
        page.navigation.loadAgain();
      });
    }
  }

  CompletableFuture<JSONObject> call(String method, Map<String, ?> params) {
    openCalls.incrementAndGet();
    return CompletableFuture.supplyAsync(() -> Browser.call(session, method, params), SENDER)
        .thenCompose(call -> call)
        .whenComplete((answer, failure) -> openCalls.decrementAndGet());
  }

  void close() {
    ALL.remove(this);
    SENDER.execute(() -> {
      Browser.forget(session);
      Browser.call("", "Target.closeTarget", Map.of("targetId", target));
    });
  }

  /** Call it on the main thread. */
  void emulate() {
    call("Emulation.setDeviceMetricsOverride",
        Map.of("width", Math.max(1, Display.toDp(view.getWidth())), "height",
            Math.max(1, Display.toDp(view.getHeight())), "deviceScaleFactor", Display.DENSITY, "mobile",
            view.getSettings().getUseWideViewPort()));
    String scheme = Phone.CONDITIONS.get("appearance");
    call("Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    call("Emulation.setTimezoneOverride", Map.of("timezoneId", Phone.CONDITIONS.get("timezone")));
    call("Emulation.setUserAgentOverride",
        Map.of("userAgent", view.getSettings().getUserAgentString(), "acceptLanguage", Phone.CONDITIONS.get("locale")));
  }

  void touch(MotionEvent event) {
    int action = event.getActionMasked();
    List<Object> points = new ArrayList<>();
    for (int i = 0;
         i < event.getPointerCount() && action != MotionEvent.ACTION_UP && action != MotionEvent.ACTION_CANCEL; i++) {
      if (action != MotionEvent.ACTION_POINTER_UP || i == event.getActionIndex()) {
        points.add(Map.of(
            "id", event.getPointerId(i), "x", event.getX(i) / Display.DENSITY, "y", event.getY(i) / Display.DENSITY));
      }
    }
    long millis = System.currentTimeMillis() - SystemClock.uptimeMillis() + event.getEventTime();
    call("Input.dispatchTouchEvent",
        Map.of("type", TOUCH_TYPES[action], "touchPoints", points, "timestamp", millis / 1000.0));
  }

  private boolean isShown() {
    return !target.isEmpty() && view.isShown() && view.getWindowVisibility() == WebView.VISIBLE
        && view.getGlobalVisibleRect(new Rect());
  }

  private void open() {
    SENDER.execute(() -> {
      try {
        String opened = Browser.call("", "Target.createTarget", Map.of("url", "about:blank", "newWindow", true))
                            .join()
                            .optString("targetId");
        session = Browser.call("", "Target.attachToTarget", Map.of("targetId", opened, "flatten", true))
                      .join()
                      .optString("sessionId");
        Browser.listen(session, this::onEvent);
        target = opened;
      } catch (CompletionException failed) {
        Reports.gap("browser for its WebViews: " + failed.getCause().getMessage());
      }
    });
    for (String domain : List.of("Page", "Runtime", "Network", "Fetch")) {
      call(domain + ".enable", Map.of());
    }
    call("Emulation.setTouchEmulationEnabled", Map.of("enabled", true, "maxTouchPoints", 5));
    call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
    call("Emulation.setScrollbarsHidden", Map.of("hidden", true));
    call("Runtime.addBinding", Map.of("name", "extent", "executionContextName", "extent"));
    call("Page.addScriptToEvaluateOnNewDocument", Map.of("source", WATCH_EXTENT, "worldName", "extent"));
  }

  private void onEvent(String method, JSONObject params) {
    if ("Runtime.bindingCalled".equals(method)) {
      String[] extent = params.optString("payload").split(" ");
      scrollY = Integer.parseInt(extent[0]);
      if (contentHeight != Integer.parseInt(extent[1])) {
        contentHeight = Integer.parseInt(extent[1]);
        MainThread.post(view::requestLayout);
      }
    } else if ("Page.javascriptDialogOpening".equals(method)) {
      MainThread.post(() -> scripts.showDialog(params));
      showsDialog = true;
    } else if ("Page.javascriptDialogClosed".equals(method)) {
      showsDialog = false;
    } else if (method.startsWith("Page.")) {
      navigation.onEvent(method, params);
    } else {
      requests.onEvent(method, params);
    }
  }
}
