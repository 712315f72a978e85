package dev.tapsight.jvm.net;

import java.io.IOException;
import java.util.Base64;
import org.json.JSONException;
import org.json.JSONObject;

/** One HTTP request of the app's, and what came of it. */
public final class Exchange {
  static final int MAX_BODY_BYTES = 1 << 20;

  final int id;
  final String method;
  final String url;
  final long startNanos = System.nanoTime();
  /** Each is null if it was not kept. */
  volatile byte[] requestBody;
  volatile byte[] responseBody;
  /** 0 until a response comes. */
  volatile int status;
  volatile String failure = "";
  volatile String contentType = "";
  /** The mock that answers it, or null if it goes to its server. */
  public JSONObject mock;

  Exchange(int id, String method, String url) {
    this.id = id;
    this.method = method;
    this.url = url;
  }

  boolean isPending() {
    return status == 0 && failure.isEmpty();
  }

  public void answered(int code, String type) {
    contentType = type == null ? "" : type;
    status = code;
    if (code >= 400) {
      Http.reportFailure(this, String.valueOf(code));
    }
  }

  /** Returns the exception, to be thrown. */
  public <T extends Exception> T failed(T cause) {
    failure = cause instanceof IOException && cause.getMessage() != null ? cause.getMessage() : cause.toString();
    if (!"Canceled".equals(failure)) {
      Http.reportFailure(this, failure);
    }
    return cause;
  }

  public String mockedType() {
    String body = mock.optString("body").strip();
    if (body.startsWith("{") || body.startsWith("[")) {
      return "application/json; charset=utf-8";
    }
    return body.startsWith("<") ? "text/html; charset=utf-8" : "text/plain; charset=utf-8";
  }

  JSONObject describe(boolean withBodies) throws JSONException {
    JSONObject json = new JSONObject().put("id", String.valueOf(id)).put("method", method).put("url", url);
    json.put("status", status)
        .put("failure", failure)
        .put("type", contentType.startsWith("image/") ? "Image" : "Fetch");
    return withBodies ? json.put("request", encode(requestBody)).put("response", encode(responseBody)) : json;
  }

  void dropBodies() {
    requestBody = null;
    responseBody = null;
  }

  private static String encode(byte[] body) {
    return body == null ? null : Base64.getEncoder().encodeToString(body);
  }
}
