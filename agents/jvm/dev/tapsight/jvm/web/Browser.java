package dev.tapsight.jvm.web;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * DevTools calls to the built-in browser. The host starts it at the first call, and passes on only the harmless ones.
 */
public final class Browser {
  private static final Map<Integer, CompletableFuture<JSONObject>> CALLS = new ConcurrentHashMap<>();
  private static final Map<String, BiConsumer<String, JSONObject>> LISTENERS = new ConcurrentHashMap<>();
  private static OutputStream link;
  private static int lastId;

  private Browser() {}

  /** Reads the host's connection until it closes. A later host has a new browser, which has none of the pages. */
  public static void serve(InputStream in, OutputStream out) throws IOException, JSONException {
    synchronized (Browser.class) {
      link = out;
      Browser.class.notifyAll();
    }
    if (!LISTENERS.isEmpty()) {
      CALLS.values().forEach(call -> call.completeExceptionally(new IOException("the browser has gone")));
      LISTENERS.clear();
      Page.reopenAll();
    }
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      JSONObject message = new JSONObject(line);
      CompletableFuture<JSONObject> call = CALLS.remove(message.optInt("id"));
      BiConsumer<String, JSONObject> listener = LISTENERS.get(message.optString("sessionId"));
      if (call != null && message.has("error")) {
        call.completeExceptionally(new IOException(message.getJSONObject("error").optString("message")));
      } else if (call != null) {
        call.complete(message.optJSONObject("result"));
      } else if (listener != null) {
        listener.accept(message.optString("method"), message.optJSONObject("params"));
      }
    }
  }

  /** The listener gets the session's events, and must not wait for a call. */
  static void listen(String session, BiConsumer<String, JSONObject> listener) {
    LISTENERS.put(session, listener);
  }

  static void forget(String session) {
    LISTENERS.remove(session);
  }

  /** An empty session is the browser itself. */
  static synchronized CompletableFuture<JSONObject> call(String session, String method, Map<String, ?> params) {
    Map<String, Object> message = new HashMap<>(Map.of("id", ++lastId, "method", method, "params", params));
    if (!session.isEmpty()) {
      message.put("sessionId", session);
    }
    CompletableFuture<JSONObject> result = new CompletableFuture<>();
    CALLS.put(lastId, result);
    try {
      while (link == null) {
        Browser.class.wait();
      }
      link.write((new JSONObject(message) + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException | InterruptedException handedOver) {
      result.completeExceptionally(handedOver);
    }
    return result;
  }
}
