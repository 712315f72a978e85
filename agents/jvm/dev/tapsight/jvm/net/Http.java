package dev.tapsight.jvm.net;

import android.Manifest;
import android.os.Looper;
import android.os.NetworkOnMainThreadException;
import android.os.StrictMode;
import android.os.SystemClock;
import android.security.NetworkSecurityPolicy;
import dev.tapsight.jvm.Ending;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.system.Phone;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URL;
import java.net.UnknownHostException;
import java.net.UnknownServiceException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * The app's requests, from OkHttp and from HttpURLConnection: Android's rules for them, their record, and the mocks.
 */
public final class Http {
  private static final int MAX_EXCHANGES = 500;
  private static final long SLOW_NETWORK_MILLIS = 560;
  private static final int MAX_KEPT_BODIES = 50;
  /** A request that has run this long is taken for a long poll, which no action should wait for. */
  private static final long LONG_POLL_NANOS = 10_000_000_000L;
  /** An emulator's address for the machine that it runs on. */
  private static final Pattern EMULATOR_HOST = Pattern.compile("^(\\w+://)10\\.0\\.2\\.2(?=[:/]|$)");

  private static final Deque<Exchange> EXCHANGES = new ArrayDeque<>();
  private static JSONArray mocks = new JSONArray();
  /** Matches the `METHOD URL` of the requests that are held back. Empty if there are none. */
  private static volatile String guard = "";
  private static int lastId;

  private Http() {}

  /** Describes a request that is under way, or returns an empty text. */
  public static synchronized String pendingRequest() {
    for (Exchange exchange : EXCHANGES) {
      if (exchange.isPending() && System.nanoTime() - exchange.startNanos < LONG_POLL_NANOS) {
        return "a request to " + exchange.url.replaceFirst("^\\w+://(?:[^/@]*@)?([^?#]*).*", "$1");
      }
    }
    return "";
  }

  /** Sets the `mocks` if the request has any. Answers with the mocks and the requests, and the bodies of `bodiesOf`. */
  public static synchronized void describe(JSONObject request, JSONObject header) throws JSONException {
    mocks = request.has("mocks") ? request.getJSONArray("mocks") : mocks;
    guard = request.optString("guard", guard);
    JSONArray listed = new JSONArray();
    for (Exchange exchange : EXCHANGES) {
      listed.put(exchange.describe(request.optString("bodiesOf").equals(String.valueOf(exchange.id))));
    }
    header.put("requests", listed).put("mocks", new JSONArray(mocks.toString()));
  }

  /** Records a request, and throws what a phone would. If the result has a mock, the caller answers from that. */
  public static Exchange begin(String method, String url) throws IOException {
    if (Looper.getMainLooper().isCurrentThread()
        && (StrictMode.getThreadPolicyMask() & StrictMode.PENALTY_DEATH_ON_NETWORK) != 0) {
      throw Ending.asOnAPhone(new NetworkOnMainThreadException());
    }
    Exchange exchange = record(method, url);
    String host = new URL(url).getHost();
    if (url.startsWith("http:") && !NetworkSecurityPolicy.getInstance().isCleartextTrafficPermitted(host)) {
      throw exchange.failed(Ending.asOnAPhone(new UnknownServiceException(
          "CLEARTEXT communication to " + host + " not permitted by network security policy")));
    }
    if (!Phone.PERMISSIONS.isGranted(Manifest.permission.INTERNET)) {
      throw exchange.failed(
          Ending.asOnAPhone(new SecurityException("Permission denied (missing INTERNET permission?)")));
    }
    if (!Phone.CONDITIONS.isOnline()) {
      throw exchange.failed(Ending.asOnAPhone(
          new UnknownHostException("Unable to resolve host \"" + host + "\": No address associated with hostname")));
    }
    if ("slow".equals(Phone.CONDITIONS.get("network"))) {
      SystemClock.sleep(SLOW_NETWORK_MILLIS);
    }
    JSONObject mock = takeMock(url);
    if (mock != null) {
      SystemClock.sleep(mock.optLong("delay"));
      if (mock.optBoolean("fails")) {
        throw exchange.failed(Ending.asOnAPhone(new ConnectException("Failed to connect to " + host)));
      }
      exchange.mock = mock.optInt("status") == 0 ? null : mock;
    }
    if (exchange.mock == null) {
      holdIfGuarded(exchange, method);
    }
    return exchange;
  }

  /** Fails the request if one with this method and its address is to be held back. */
  static void holdIfGuarded(Exchange exchange, String method) throws ConnectException {
    if ((method + " " + exchange.url).matches(guard)) {
      throw exchange.failed(Ending.asOnAPhone(new ConnectException("held back")));
    }
  }

  /** The address that reaches what the app means by this one. */
  public static String reachable(String url) {
    return EMULATOR_HOST.matcher(url).replaceFirst("$1127.0.0.1");
  }

  static void reportFailure(Exchange exchange, String outcome) {
    Reports.event(
        "request", outcome + " " + exchange.method + " " + exchange.url.replaceFirst("^(\\w+://)[^/@]*@", "$1"));
  }

  private static synchronized Exchange record(String method, String url) {
    if (EXCHANGES.size() == MAX_EXCHANGES) {
      EXCHANGES.removeFirst();
    }
    EXCHANGES.add(new Exchange(++lastId, method, url));
    EXCHANGES.stream().filter(old -> old.id == lastId - MAX_KEPT_BODIES).forEach(Exchange::dropBodies);
    return EXCHANGES.getLast();
  }

  /** The newest mock that matches decides. */
  private static synchronized JSONObject takeMock(String url) {
    for (int i = mocks.length() - 1; i >= 0; i--) {
      JSONObject mock = mocks.optJSONObject(i);
      if (url.matches(mock.optString("regex"))) {
        try {
          return mock.put("uses", mock.optInt("uses") + 1);
        } catch (JSONException impossible) {
          throw new IllegalStateException(impossible);
        }
      }
    }
    return null;
  }
}
