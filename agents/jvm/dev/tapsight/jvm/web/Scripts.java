package dev.tapsight.jvm.web;

import android.webkit.JavascriptInterface;
import android.webkit.JsDialogHelper;
import android.webkit.JsPromptResult;
import android.webkit.ValueCallback;
import android.webkit.WebChromeClient;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.Reports;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** The calls between an app and its page's scripts. */
final class Scripts {
  /** A call into the app must block the page, so it is a synchronous request for this path. */
  static final String BRIDGE_PATH = "/.javascript-interface";

  /** In the order of JsDialogHelper's types, from ALERT on. */
  private static final List<String> DIALOGS = List.of("alert", "confirm", "prompt", "beforeunload");

  private static final String ADD_OBJECTS = "for (const [object, methods] of Object.entries(%s)) {"
      + "  const Request = XMLHttpRequest;"
      + "  window[object] = Object.fromEntries(methods.map((method) => [method, (...values) => {"
      + "    const request = new Request();"
      + "    const origin = location.protocol.startsWith('http') ? location.origin : 'https://app.invalid';"
      + "    request.open('POST', origin + '%s', false);"
      + "    request.send(JSON.stringify({ object, method, values }));"
      + "    const { value, error } = JSON.parse(request.responseText);"
      + "    if (error) throw new Error(error);"
      + "    return value;"
      + "  }]));"
      + "}";

  /** DevTools' own switch would stop tapsight's reading of the page too. */
  private static final String FORBID_SCRIPTS = "new MutationObserver((changes, observer) => {"
      + "  if (!document.head) return;"
      + "  const policy = document.createElement('meta');"
      + "  Object.assign(policy, { httpEquiv: 'Content-Security-Policy', content: `script-src 'none'` });"
      + "  document.head.appendChild(policy).remove();"
      + "  observer.disconnect();"
      + "}).observe(document, { childList: true, subtree: true })";

  final Map<String, Object> objects = new ConcurrentHashMap<>();
  private final Page page;
  private volatile String installed;

  Scripts(Page page) {
    this.page = page;
  }

  /** Prepares the next documents for the current settings and objects. Call it on the main thread. */
  CompletableFuture<Void> install() {
    Map<String, Object> methods = new HashMap<>();
    objects.forEach((name, object) -> methods.put(name, exposed(object).stream().map(Method::getName).toList()));
    if (installed != null) {
      page.call("Page.removeScriptToEvaluateOnNewDocument", Map.of("identifier", installed));
    }
    String source = page.view.getSettings().getJavaScriptEnabled()
        ? ADD_OBJECTS.formatted(new JSONObject(methods), BRIDGE_PATH)
        : FORBID_SCRIPTS;
    return page.call("Page.addScriptToEvaluateOnNewDocument", Map.of("source", source))
        .thenAccept(added -> installed = added.optString("identifier"));
  }

  /** The callback, which may be null, gets the result as JSON. */
  void evaluate(String script, ValueCallback<String> callback) {
    String expression = page.view.getSettings().getJavaScriptEnabled() ? script : "null";
    page.call("Runtime.evaluate", Map.of("expression", expression, "returnByValue", true))
        .whenComplete((answer, failure) -> {
          Object value = answer == null ? null : answer.optJSONObject("result").opt("value");
          String list = new JSONArray(Collections.singleton(value)).toString().replace("\\/", "/");
          if (callback != null) {
            MainThread.post(() -> callback.onReceiveValue(list.substring(1, list.length() - 1)));
          }
        });
  }

  /** Takes a call from the page, and returns its result or error, both as JSON. */
  String callApp(String json) {
    try {
      JSONObject call = new JSONObject(json);
      Object object = objects.getOrDefault(call.getString("object"), "");
      JSONArray values = call.getJSONArray("values");
      for (Method method : exposed(object)) {
        if (method.getName().equals(call.getString("method")) && method.getParameterCount() == values.length()) {
          Object[] arguments = new Object[values.length()];
          Arrays.setAll(arguments, i -> convert(values, i, method.getParameterTypes()[i]));
          method.setAccessible(true);
          return new JSONObject().put("value", method.invoke(object, arguments)).toString();
        }
      }
      return "{\"error\": \"Method not found\"}";
    } catch (JSONException | ReflectiveOperationException | IllegalArgumentException thrown) {
      Reports.log("warning", "WebView", String.valueOf(Objects.requireNonNullElse(thrown.getCause(), thrown)));
      return "{\"error\": \"Java exception was raised during method invocation\"}";
    }
  }

  /** As on a phone, an app with no WebChromeClient shows none. */
  void showDialog(JSONObject dialog) {
    JsPromptResult result = new JsPromptResult(answer
        -> page.call("Page.handleJavaScriptDialog",
            Map.of("accept", answer.getResult(), "promptText",
                Objects.toString(((JsPromptResult) answer).getStringResult(), ""))));
    JsDialogHelper helper = new JsDialogHelper(result, JsDialogHelper.ALERT + DIALOGS.indexOf(dialog.optString("type")),
        dialog.optString("defaultPrompt"), dialog.optString("message"), Navigation.toApp(dialog.optString("url")));
    WebChromeClient chrome = page.navigation.chrome;
    if (chrome == null) {
      result.cancel();
    } else if (!helper.invokeCallback(chrome, page.view)) {
      helper.showDialog(page.view.getContext());
    }
  }

  private static List<Method> exposed(Object object) {
    return Arrays.stream(object.getClass().getMethods())
        .filter(method -> method.isAnnotationPresent(JavascriptInterface.class))
        .toList();
  }

  private static Object convert(JSONArray values, int index, Class<?> type) {
    return switch (type.getSimpleName()) {
      case "String" -> values.isNull(index) ? null:
        values.optString(index);
      case "boolean" -> values.optBoolean(index);
      case "int" -> values.optInt(index);
      case "long" -> values.optLong(index);
      case "float" -> (float) values.optDouble(index, 0);
      case "double" -> values.optDouble(index, 0);
      default -> {
        Reports.gap("way to pass a " + type.getSimpleName() + " from a page to its app");
        yield null;
      }
    };
  }
}
