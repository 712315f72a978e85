package dev.tapsight.jvm.web;

import android.net.Uri;
import android.webkit.MimeTypeMap;
import android.webkit.WebResourceError;
import android.webkit.WebResourceResponse;
import android.webkit.WebViewClient;
import dev.tapsight.jvm.Main;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.net.Exchange;
import dev.tapsight.jvm.net.Http;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.json.JSONObject;

/** Decides on each request of a page: the app may stop or answer it, and otherwise it is one of the app's own. */
final class Requests {
  private static final String ASSETS = "/android_asset/";

  /** What the app has asked for with its last load: a document of its own, or more headers. */
  volatile String ownDocument;
  volatile String ownType;
  volatile Map<String, String> extraHeaders = Map.of();

  private final Page page;
  private final Map<String, Request> open = new ConcurrentHashMap<>();
  private final Map<String, Exchange> exchanges = new ConcurrentHashMap<>();

  Requests(Page page) {
    this.page = page;
  }

  void onEvent(String method, JSONObject params) {
    String id = params.optString("requestId");
    if ("Fetch.requestPaused".equals(method)) {
      Main.startThread("request", () -> decide(params));
    } else if ("Network.responseReceived".equals(method) && open.containsKey(id)) {
      noteResponse(open.remove(id), exchanges.remove(id), params.optJSONObject("response"));
    } else if ("Network.requestWillBeSent".equals(method) && params.has("redirectResponse")
        && exchanges.containsKey(id)) {
      exchanges.remove(id).answered(params.optJSONObject("redirectResponse").optInt("status"), null);
    } else if ("Network.loadingFailed".equals(method) && open.containsKey(id)) {
      noteFailure(open.remove(id), exchanges.remove(id),
          params.optBoolean("canceled") ? "Canceled" : params.optString("errorText"));
    }
  }

  private void decide(JSONObject paused) throws InterruptedException, ExecutionException {
    String id = paused.optString("requestId");
    JSONObject sent = paused.optJSONObject("request");
    if (sent.optString("url").endsWith(Scripts.BRIDGE_PATH)) {
      answer(id, textResponse("application/json", page.scripts.callApp(sent.optString("postData"))));
      return;
    }
    boolean isMainFrame =
        "Document".equals(paused.optString("resourceType")) && page.target.equals(paused.optString("frameId"));
    boolean isAppsLoad = isMainFrame && page.navigation.isAppsLoad && !paused.has("redirectedRequestId");
    Map<String, String> headers = new HashMap<>(isAppsLoad ? extraHeaders : Map.of());
    sent.optJSONObject("headers").keys().forEachRemaining(
        name -> headers.putIfAbsent(name, sent.optJSONObject("headers").optString(name)));
    Request request = new Request(Navigation.toApp(sent.optString("url")) + sent.optString("urlFragment"),
        sent.optString("method"), isMainFrame, headers);
    WebViewClient client = page.navigation.client;
    if (isAppsLoad) {
      page.navigation.isAppsLoad = false;
    } else if (isMainFrame && "GET".equals(request.getMethod())
        && MainThread.call(() -> client.shouldOverrideUrlLoading(page.view, request))) {
      page.call("Fetch.failRequest", Map.of("requestId", id, "errorReason", "Aborted"));
      return;
    }
    if (!isAppsLoad && isMainFrame) {
      ownDocument = null;
    }
    open.put(paused.optString("networkId"), request);
    try {
      WebResourceResponse own = isAppsLoad && ownDocument != null ? textResponse(ownType, linkFiles(ownDocument))
                                                                  : client.shouldInterceptRequest(page.view, request);
      if (own == null && request.address().startsWith("file:")) {
        own = fileResponse(request.getUrl());
      }
      if (own == null) {
        send(paused, request);
      } else {
        answer(id, own);
      }
    } catch (IOException | SecurityException failed) {
      page.call("Fetch.failRequest", Map.of("requestId", id, "errorReason", "ConnectionFailed"));
    }
  }

  private void send(JSONObject paused, Request request) throws IOException {
    String id = paused.optString("requestId");
    String url = paused.optJSONObject("request").optString("url");
    if ("Other".equals(paused.optString("resourceType")) && url.endsWith("/favicon.ico")) {
      open.remove(paused.optString("networkId"));
      answer(id, textResponse("image/x-icon", ""));
      return;
    }
    Exchange exchange = Http.begin(request.getMethod(), url);
    exchanges.put(paused.optString("networkId"), exchange);
    if (exchange.mock == null) {
      page.call("Fetch.continueRequest",
          Map.of("requestId", id, "url", Http.reachable(url), "headers", listOf(request.getRequestHeaders())));
      return;
    }
    WebResourceResponse mocked = textResponse(exchange.mockedType().split(";")[0], exchange.mock.optString("body"));
    mocked.setStatusCodeAndReasonPhrase(exchange.mock.optInt("status"), "Mocked");
    answer(id, mocked);
  }

  private void answer(String id, WebResourceResponse response) {
    Map<String, String> headers = new HashMap<>(Objects.requireNonNullElse(response.getResponseHeaders(), Map.of()));
    if (response.getMimeType() != null) {
      headers.put("Content-Type",
          response.getMimeType() + (response.getEncoding() == null ? "" : "; charset=" + response.getEncoding()));
    }
    try (InputStream data = response.getData()) {
      int status = data == null ? 404 : 200;
      page.call("Fetch.fulfillRequest",
          Map.of("requestId", id, "responseCode", response.getStatusCode() == 0 ? status : response.getStatusCode(),
              "responseHeaders", listOf(headers), "responsePhrase", Objects.toString(response.getReasonPhrase(), "OK"),
              "body", data == null ? "" : Base64.getEncoder().encodeToString(data.readAllBytes())));
    } catch (IOException unreadable) {
      page.call("Fetch.failRequest", Map.of("requestId", id, "errorReason", "Failed"));
    }
  }

  private WebResourceResponse fileResponse(Uri file) throws IOException {
    String path = file.getPath();
    String type = MimeTypeMap.getSingleton().getMimeTypeFromExtension(path.substring(path.lastIndexOf('.') + 1));
    InputStream data = path.startsWith(ASSETS)
        ? page.view.getContext().getAssets().open(path.substring(ASSETS.length()))
        : new FileInputStream(path);
    if (!"text/html".equals(type) && !"text/css".equals(type)) {
      return new WebResourceResponse(type, null, data);
    }
    try (data) {
      return textResponse(type, linkFiles(new String(data.readAllBytes(), StandardCharsets.UTF_8)));
    }
  }

  private void noteResponse(Request request, Exchange exchange, JSONObject response) {
    int status = response.optInt("status");
    if (exchange != null) {
      exchange.answered(status, response.optString("mimeType"));
    }
    if (status >= 400) {
      WebResourceResponse error = new WebResourceResponse(
          true, response.optString("mimeType"), null, status, response.optString("statusText"), Map.of(), null);
      MainThread.post(() -> page.navigation.client.onReceivedHttpError(page.view, request, error));
    }
  }

  private void noteFailure(Request request, Exchange exchange, String cause) {
    if (exchange != null) {
      exchange.failed(new IOException(cause));
    }
    WebResourceError error = new WebResourceError() {
      @Override
      public int getErrorCode() {
        return WebViewClient.ERROR_CONNECT;
      }

      @Override
      public CharSequence getDescription() {
        return cause;
      }
    };
    if (!"Canceled".equals(cause)) {
      MainThread.post(() -> page.navigation.client.onReceivedError(page.view, request, error));
    }
  }

  /** Points a document's links to files at the host that serves them. */
  private static String linkFiles(String text) {
    return text.replaceAll("(?<=[=(]['\"]?)file:///", Navigation.FILES);
  }

  private static WebResourceResponse textResponse(String type, String text) {
    WebResourceResponse response =
        new WebResourceResponse(type, "utf-8", new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    response.setResponseHeaders(Map.of("Access-Control-Allow-Origin", "*"));
    return response;
  }

  private static List<Object> listOf(Map<String, String> headers) {
    List<Object> list = new ArrayList<>();
    headers.forEach((name, value) -> list.add(Map.of("name", name, "value", value)));
    return list;
  }
}
