package dev.tapsight.jvm.web;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Rect;
import android.net.Uri;
import android.os.Handler;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.View.MeasureSpec;
import android.view.ViewGroup;
import android.webkit.ValueCallback;
import android.webkit.WebChromeClient;
import android.webkit.WebSettings;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import android.webkit.WebViewProvider;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.window.Display;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.robolectric.fakes.RoboWebSettings;

/**
 * What a WebView hands its work to. The public methods are those of WebViewProvider and its delegates that do something
 * here, out of some 170.
 */
public final class Provider implements InvocationHandler {
  public static final String USER_AGENT = "Mozilla/5.0 (Linux; Android 15; wv) AppleWebKit/537.36 (KHTML, like Gecko) "
      + "Version/4.0 Chrome/130.0.0.0 Mobile Safari/537.36";

  /** The other methods whose absence an app would notice. */
  private static final Pattern GAPS =
      Pattern.compile("post.*|create.*|copy.*|capture.*|find(All|Next).*|saveWeb.*|zoom.*");

  private final WebView view;
  private final WebView.PrivateAccess superView;
  private final WebSettings settings = new RoboWebSettings();
  private final WebViewProvider proxy = (WebViewProvider) Proxy.newProxyInstance(Provider.class.getClassLoader(),
      new Class<?>[] {WebViewProvider.class, WebViewProvider.ViewDelegate.class, WebViewProvider.ScrollDelegate.class},
      this);
  private final Page page;
  private int background = Color.WHITE;

  private Provider(WebView view, WebView.PrivateAccess superView) {
    this.view = view;
    this.superView = superView;
    settings.setUserAgentString(USER_AGENT);
    page = new Page(view);
  }

  public static WebViewProvider create(WebView view) {
    return new Provider(view, view.new PrivateAccess()).proxy;
  }

  @Override
  public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
    Class<?> result = method.getReturnType();
    try {
      return result.isInstance(proxy)
          ? proxy
          : Provider.class.getMethod(method.getName(), method.getParameterTypes()).invoke(this, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    } catch (NoSuchMethodException absent) {
      if (GAPS.matcher(method.getName()).matches()) {
        Reports.gap("WebView." + method.getName());
      }
      return result == void.class ? null : Array.get(Array.newInstance(result, 1), 0);
    }
  }

  public void init(Map<String, Object> objects, boolean isPrivate) {
    view.setFocusableInTouchMode(true);
    view.setWillNotDraw(false);
  }

  public void destroy() {
    page.close();
  }

  public WebSettings getSettings() {
    return settings;
  }

  public void setWebViewClient(WebViewClient client) {
    page.navigation.client = Objects.requireNonNullElse(client, page.navigation.defaultClient);
  }

  public WebViewClient getWebViewClient() {
    return page.navigation.client;
  }

  public void setWebChromeClient(WebChromeClient chrome) {
    page.navigation.chrome = chrome;
  }

  public WebChromeClient getWebChromeClient() {
    return page.navigation.chrome;
  }

  public void loadUrl(String url) {
    loadUrl(url, null);
  }

  public void loadUrl(String url, Map<String, String> headers) {
    if (url != null && url.startsWith("javascript:")) {
      evaluateJavaScript(Uri.decode(url.substring(url.indexOf(':') + 1)), null);
    } else if (url != null) {
      page.requests.ownDocument = null;
      page.requests.extraHeaders = Objects.requireNonNullElse(headers, Map.of());
      page.navigation.load(url.isEmpty() ? "about:blank" : url);
    }
  }

  public void loadData(String data, String type, String encoding) {
    loadUrl("data:" + Objects.toString(type, "text/html") + ";charset=utf-8"
        + ("base64".equals(encoding) ? ";base64," : ",") + data);
  }

  public void loadDataWithBaseURL(String base, String data, String type, String encoding, String historyUrl) {
    page.requests.ownDocument = Objects.toString(data, "");
    page.requests.ownType = Objects.toString(type, "text/html").split(";")[0];
    page.navigation.load(base != null && base.matches("(https?|file):/.*") ? base : "file:///");
  }

  public void reload() {
    page.navigation.reload();
  }

  public void stopLoading() {
    page.call("Page.stopLoading", Map.of());
  }

  public boolean canGoBack() {
    return canGoBackOrForward(-1);
  }

  public boolean canGoForward() {
    return canGoBackOrForward(1);
  }

  public boolean canGoBackOrForward(int steps) {
    return page.navigation.canGo(steps);
  }

  public void goBack() {
    goBackOrForward(-1);
  }

  public void goForward() {
    goBackOrForward(1);
  }

  public void goBackOrForward(int steps) {
    page.navigation.go(steps);
  }

  public void clearHistory() {
    page.navigation.clearHistory();
  }

  public String getUrl() {
    return page.navigation.url;
  }

  public String getOriginalUrl() {
    return getUrl();
  }

  public String getTitle() {
    return page.navigation.title;
  }

  public int getProgress() {
    return page.navigation.isLoading() ? 10 : 100;
  }

  public int getContentHeight() {
    return page.contentHeight;
  }

  public float getScale() {
    return Display.DENSITY;
  }

  public WebView.HitTestResult getHitTestResult() {
    return new WebView.HitTestResult();
  }

  public void insertVisualStateCallback(long id, WebView.VisualStateCallback callback) {
    evaluateJavaScript("0", result -> callback.onComplete(id));
  }

  public void evaluateJavaScript(String script, ValueCallback<String> callback) {
    page.scripts.evaluate(script, callback);
  }

  public void addJavascriptInterface(Object object, String name) {
    page.scripts.objects.put(name, object);
  }

  public void removeJavascriptInterface(String name) {
    page.scripts.objects.remove(name);
  }

  public void onMeasure(int width, int height) {
    superView.setMeasuredDimension(MeasureSpec.getSize(width), View.resolveSize(computeVerticalScrollRange(), height));
  }

  public boolean setFrame(int left, int top, int right, int bottom) {
    return superView.super_setFrame(left, top, right, bottom);
  }

  public void setLayoutParams(ViewGroup.LayoutParams params) {
    superView.super_setLayoutParams(params);
  }

  public void onSizeChanged(int width, int height, int oldWidth, int oldHeight) {
    page.emulate();
  }

  public void setBackgroundColor(int color) {
    background = color;
    page.call("Emulation.setDefaultBackgroundColorOverride",
        Map.of("color",
            Map.of("r", Color.red(color), "g", Color.green(color), "b", Color.blue(color), "a",
                Color.alpha(color) / 255.0)));
  }

  public void onDraw(Canvas canvas) {
    if (page.picture == null) {
      canvas.drawColor(background);
    } else {
      canvas.drawBitmap(page.picture, null, new Rect(0, 0, view.getWidth(), view.getHeight()), null);
    }
  }

  public boolean onTouchEvent(MotionEvent event) {
    if (event.getActionMasked() == MotionEvent.ACTION_UP) {
      view.requestFocus();
    }
    page.touch(event);
    return true;
  }

  public boolean dispatchKeyEvent(KeyEvent key) {
    return superView.super_dispatchKeyEvent(key);
  }

  public boolean requestFocus(int direction, Rect previous) {
    return superView.super_requestFocus(direction, previous);
  }

  public View findFocus(View found) {
    return found;
  }

  public Handler getHandler(Handler handler) {
    return handler;
  }

  public int computeVerticalScrollOffset() {
    return Display.toPixels(page.scrollY);
  }

  public int computeVerticalScrollRange() {
    return Display.toPixels(page.contentHeight);
  }

  public int computeVerticalScrollExtent() {
    return view.getHeight();
  }
}
