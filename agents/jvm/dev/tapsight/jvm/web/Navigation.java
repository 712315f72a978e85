package dev.tapsight.jvm.web;

import android.content.ActivityNotFoundException;
import android.content.Intent;
import android.net.Uri;
import android.webkit.CookieManager;
import android.webkit.WebChromeClient;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.Reports;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.json.JSONArray;
import org.json.JSONObject;

/** A page's loads and history, and the app's callbacks about them. */
final class Navigation {
  /** The browser is never given a file: address, since it is not confined. The app's process serves this host. */
  static final String FILES = "http://file.localhost/";

  /** Without a client of the app's own, a link opens in another app. */
  final WebViewClient defaultClient = new WebViewClient() {
    @Override
    public boolean shouldOverrideUrlLoading(WebView view, String url) {
      if (url.startsWith("file:")) {
        return false;
      }
      try {
        view.getContext().startActivity(
            new Intent(Intent.ACTION_VIEW, Uri.parse(url)).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
      } catch (ActivityNotFoundException none) {
        Reports.log("warning", "WebView", "no app can open " + url);
      }
      return true;
    }
  };

  volatile WebViewClient client = defaultClient;
  /** Null until the app sets one. */
  volatile WebChromeClient chrome;
  /** Whether the next request for a document is the app's own, which it is not asked about. */
  volatile boolean isAppsLoad;
  volatile String url;
  volatile String title = "";

  private final Page page;
  private volatile boolean isLoading;
  private volatile JSONArray entries = new JSONArray();
  private volatile int current;
  private volatile boolean hasLeftBlankPage;
  /** The first entry that the app can go back to. */
  private int first;
  /** The app's loads that the browser has not yet taken up. Until then, its events are about an earlier page. */
  private final AtomicInteger waitingLoads = new AtomicInteger();

  Navigation(Page page) {
    this.page = page;
  }

  static String toBrowser(String address) {
    return address.replaceFirst("^file:/+", FILES);
  }

  static String toApp(String address) {
    return address.startsWith(FILES) ? "file:///" + address.substring(FILES.length()) : address;
  }

  boolean isLoading() {
    return isLoading || waitingLoads.get() > 0;
  }

  void load(String address) {
    url = address;
    if (address.startsWith("http")) {
      for (String cookie : String.valueOf(CookieManager.getInstance().getCookie(address)).split("; ")) {
        String[] pair = cookie.split("=", 2);
        if (pair.length == 2) {
          page.call("Network.setCookie", Map.of("url", address, "path", "/", "name", pair[0], "value", pair[1]));
        }
      }
    }
    begin("Page.navigate", Map.of("url", toBrowser(address)));
  }

  void loadAgain() {
    first = 0;
    if (url != null) {
      load(url);
    }
  }

  void reload() {
    begin("Page.reload", Map.of());
  }

  boolean canGo(int steps) {
    return current + steps >= first && current + steps < entries.length();
  }

  void go(int steps) {
    if (canGo(steps)) {
      begin("Page.navigateToHistoryEntry", Map.of("entryId", entries.optJSONObject(current + steps).optInt("id")));
    }
  }

  void clearHistory() {
    first = current;
  }

  void onEvent(String method, JSONObject params) {
    JSONObject frame = params.optJSONObject("frame");
    boolean isMainFrame = page.target.equals(frame == null ? params.optString("frameId") : frame.optString("id"));
    String address = params.optString("url");
    if ("Page.windowOpen".equals(method)
        || isMainFrame && "Page.frameRequestedNavigation".equals(method)
            && !address.matches("(?s)(https?|about|blob|data|javascript):.*")) {
      MainThread.post(() -> follow(toApp(address)));
    } else if (isMainFrame && "Page.frameStartedLoading".equals(method)) {
      isLoading = true;
    } else if (isMainFrame && "Page.frameNavigated".equals(method)
        && ("about:blank".equals(url) || !"about:blank".equals(frame.optString("url")))) {
      hasLeftBlankPage = true;
      afterHistory(() -> {
        client.onPageStarted(page.view, url, null);
        client.doUpdateVisitedHistory(page.view, url, false);
      });
    } else if (isMainFrame && "Page.navigatedWithinDocument".equals(method)) {
      afterHistory(() -> client.doUpdateVisitedHistory(page.view, url, false));
    } else if ("Page.loadEventFired".equals(method) && hasLeftBlankPage) {
      page.call("Network.getCookies", Map.of())
          .thenAccept(this::keepCookies)
          .whenComplete((kept, failure) -> afterHistory(this::finish));
    } else if (isMainFrame && "Page.frameStoppedLoading".equals(method)) {
      isLoading = false;
      isAppsLoad &= waitingLoads.get() > 0;
    }
  }

  /** A link that makes no request in this tab: to a new window, or with a scheme that only an app knows. */
  private void follow(String address) {
    if (!client.shouldOverrideUrlLoading(page.view, new Request(address, "GET", true, new HashMap<>()))) {
      load(address);
    }
  }

  private void begin(String method, Map<String, ?> params) {
    waitingLoads.incrementAndGet();
    isAppsLoad = true;
    page.emulate();
    page.scripts.install().thenCompose(installed -> page.call(method, params)).whenComplete((answer, refusal) -> {
      waitingLoads.decrementAndGet();
      if (refusal != null) {
        Reports.log("error", "WebView", "could not load " + url + ": " + refusal.getCause().getMessage());
      }
    });
  }

  private void finish() {
    if (chrome != null) {
      chrome.onReceivedTitle(page.view, title);
      chrome.onProgressChanged(page.view, 100);
    }
    client.onPageCommitVisible(page.view, url);
    client.onPageFinished(page.view, url);
  }

  private void keepCookies(JSONObject answer) {
    JSONArray cookies = answer.optJSONArray("cookies");
    for (int i = 0; i < cookies.length(); i++) {
      JSONObject cookie = cookies.optJSONObject(i);
      CookieManager.getInstance().setCookie(url, cookie.optString("name") + "=" + cookie.optString("value"));
    }
  }

  private void afterHistory(Runnable callback) {
    CompletableFuture<JSONObject> asked = page.call("Page.getNavigationHistory", Map.of());
    asked.whenComplete((history, failure) -> MainThread.post(() -> {
      if (history != null) {
        entries = history.optJSONArray("entries");
        first = Math.max(first, "about:blank".equals(entries.optJSONObject(0).optString("url")) ? 1 : 0);
        current = history.optInt("currentIndex");
        url = toApp(entries.optJSONObject(current).optString("url"));
        title = entries.optJSONObject(current).optString("title");
      }
      callback.run();
    }));
  }
}
