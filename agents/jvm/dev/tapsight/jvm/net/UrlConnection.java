package dev.tapsight.jvm.net;

import dev.tapsight.jvm.Ending;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.charset.StandardCharsets;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.robolectric.util.ReflectionHelpers;

/** The HttpURLConnection that the app gets. It passes through {@link Http}, and then through the JVM's own. */
public final class UrlConnection extends HttpsURLConnection {
  private final URL plainUrl;
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private HttpURLConnection real;
  private InputStream body;
  private IOException failure;

  private UrlConnection(URL url, URL plainUrl) {
    super(url);
    this.plainUrl = plainUrl;
  }

  /** Takes over http and https addresses. */
  public static void install() throws IOException {
    Map<String, URL> plain = Map.of("http", new URL("http://host"), "https", new URL("https://host"));
    URL.setURLStreamHandlerFactory(protocol -> !plain.containsKey(protocol) ? null : new URLStreamHandler() {
      @Override
      protected URLConnection openConnection(URL url) throws IOException {
        // An address that is made in the context of another takes that one's handler, which is the JVM's.
        return new UrlConnection(url, new URL(plain.get(protocol), Http.reachable(url.toString())));
      }

      @Override
      protected URLConnection openConnection(URL url, Proxy proxy) throws IOException {
        return openConnection(url);
      }

      @Override
      protected int getDefaultPort() {
        return plain.get(protocol).getDefaultPort();
      }
    });
  }

  /** The JVM's own class refuses PATCH, which Android's takes. */
  @Override
  public void setRequestMethod(String name) {
    method = name;
  }

  @Override
  public void connect() throws IOException {
    if (!doOutput) {
      send();
    }
  }

  @Override
  public OutputStream getOutputStream() {
    return output;
  }

  @Override
  public int getResponseCode() throws IOException {
    send();
    return responseCode;
  }

  @Override
  public InputStream getInputStream() throws IOException {
    if (getResponseCode() >= HTTP_BAD_REQUEST) {
      throw Ending.asOnAPhone(new FileNotFoundException(url.toString()));
    }
    return body;
  }

  @Override
  public InputStream getErrorStream() {
    return !getHeaderFields().isEmpty() && responseCode >= HTTP_BAD_REQUEST ? body : null;
  }

  @Override
  public Map<String, List<String>> getHeaderFields() {
    try {
      send();
      return headers;
    } catch (IOException failed) {
      return Map.of();
    }
  }

  @Override
  public String getHeaderField(String name) {
    List<String> values = name == null ? null : getHeaderFields().get(name);
    return values == null ? null : values.get(0);
  }

  @Override
  public String getHeaderFieldKey(int position) {
    List<String> names = new ArrayList<>(getHeaderFields().keySet());
    return position < names.size() ? names.get(position) : null;
  }

  @Override
  public String getHeaderField(int position) {
    return getHeaderField(getHeaderFieldKey(position));
  }

  @Override
  public void disconnect() {
    if (real != null) {
      real.disconnect();
    }
  }

  @Override
  public boolean usingProxy() {
    return false;
  }

  @Override
  public String getCipherSuite() {
    return real instanceof HttpsURLConnection secure ? secure.getCipherSuite() : null;
  }

  @Override
  public Certificate[] getLocalCertificates() {
    return real instanceof HttpsURLConnection secure ? secure.getLocalCertificates() : null;
  }

  @Override
  public Certificate[] getServerCertificates() throws SSLPeerUnverifiedException {
    return real instanceof HttpsURLConnection secure ? secure.getServerCertificates() : null;
  }

  private void send() throws IOException {
    if (failure == null && body == null) {
      method = doOutput && "GET".equals(method) ? "POST" : method;
      try {
        exchange(Http.begin(method, url.toString()));
      } catch (IOException failed) {
        failure = failed;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void exchange(Exchange exchange) throws IOException {
    exchange.requestBody = doOutput && output.size() <= Exchange.MAX_BODY_BYTES ? output.toByteArray() : null;
    InputStream received;
    try {
      received = exchange.mock == null ? askServer() : askMock(exchange);
    } catch (IOException failed) {
      throw exchange.failed(failed);
    }
    body = recording(received == null ? InputStream.nullInputStream() : received, exchange);
    exchange.answered(responseCode, getHeaderField("Content-Type"));
  }

  private InputStream askMock(Exchange exchange) {
    responseCode = exchange.mock.optInt("status");
    responseMessage = "Mocked";
    headers.put("Content-Type", List.of(exchange.mockedType()));
    return new ByteArrayInputStream(exchange.mock.optString("body").getBytes(StandardCharsets.UTF_8));
  }

  private InputStream askServer() throws IOException {
    real = (HttpURLConnection) plainUrl.openConnection();
    if (real instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(getSSLSocketFactory());
      secure.setHostnameVerifier(getHostnameVerifier());
    }
    getRequestProperties().forEach((name, values) -> values.forEach(value -> real.addRequestProperty(name, value)));
    real.setConnectTimeout(getConnectTimeout());
    real.setReadTimeout(getReadTimeout());
    real.setInstanceFollowRedirects(instanceFollowRedirects);
    real.setDoOutput(doOutput);
    Object holder = real instanceof HttpsURLConnection ? ReflectionHelpers.getField(real, "delegate") : real;
    ReflectionHelpers.setField(HttpURLConnection.class, holder, "method", method);
    if (doOutput) {
      output.writeTo(real.getOutputStream());
    }
    responseCode = real.getResponseCode();
    responseMessage = real.getResponseMessage();
    real.getHeaderFields().forEach((name, values) -> headers.put(name == null ? "Status" : name, values));
    return responseCode >= HTTP_BAD_REQUEST ? real.getErrorStream() : real.getInputStream();
  }

  /** Keeps a copy of what the app reads. */
  private static InputStream recording(InputStream source, Exchange exchange) {
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    return new FilterInputStream(source) {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        if (count > 0 && copy.size() < Exchange.MAX_BODY_BYTES) {
          copy.write(buffer, offset, count);
        } else if (count < 0) {
          exchange.responseBody = copy.toByteArray();
        }
        return count;
      }

      @Override
      public void close() throws IOException {
        exchange.responseBody = copy.toByteArray();
        in.close();
      }
    };
  }
}
