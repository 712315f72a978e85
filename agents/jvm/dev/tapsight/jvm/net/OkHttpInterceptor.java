package dev.tapsight.jvm.net;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Joins the app's own copy of OkHttp, as its last application interceptor. That copy is known only by reflection. */
public final class OkHttpInterceptor {
  private final ClassLoader loader;

  private OkHttpInterceptor(ClassLoader loader) {
    this.loader = loader;
  }

  /** Stands in for `client.interceptors()` where OkHttp builds a call's chain. */
  public static List<Object> interceptorsOf(Object client) throws Exception {
    OkHttpInterceptor own = new OkHttpInterceptor(client.getClass().getClassLoader());
    List<Object> all = new ArrayList<>((List<?>) call(client, "interceptors"));
    all.add(Proxy.newProxyInstance(own.loader, new Class<?>[] {own.type("okhttp3.Interceptor")},
        (proxy, method, arguments)
            -> "intercept".equals(method.getName()) ? own.intercept(arguments[0]) : method.invoke(own, arguments)));
    return all;
  }

  private Object intercept(Object chain) throws Exception {
    Object request = call(chain, "request");
    String url = call(request, "url").toString();
    Exchange exchange = Http.begin((String) call(request, "method"), url);
    if ("websocket".equalsIgnoreCase((String) call(request, "header", "Upgrade"))) {
      Http.holdIfGuarded(exchange, "POST"); // Its messages cannot be told apart.
    }
    try {
      exchange.requestBody = bodyOf(request);
      Object response = exchange.mock == null ? proceed(chain, request, url) : mocked(request, exchange);
      String type = (String) call(response, "header", "Content-Type");
      int status = (Integer) call(response, "code");
      // Looking ahead in a stream or a download would hold it back from the app.
      if (status >= 200 && type != null && type.matches("(?i)(text/(?!event-stream)|.*[/+](json|xml)\\b).*")) {
        exchange.responseBody = (byte[]) call(call(response, "peekBody", (long) Exchange.MAX_BODY_BYTES), "bytes");
      }
      exchange.answered(status, type);
      return response;
    } catch (IOException | RuntimeException failed) {
      throw exchange.failed(failed);
    }
  }

  private static Object proceed(Object chain, Object request, String url) throws Exception {
    String reachable = Http.reachable(url);
    return call(chain, "proceed",
        reachable.equals(url) ? request : call(call(call(request, "newBuilder"), "url", reachable), "build"));
  }

  /** A body may be written only once, unless it has a length and says that it can be repeated. */
  private byte[] bodyOf(Object request) throws Exception {
    Object body = call(request, "body");
    long length = body == null ? -1 : (Long) call(body, "contentLength");
    String type = body == null ? "" : Objects.toString(call(body, "contentType"));
    if (length < 0 || length > Exchange.MAX_BODY_BYTES || type.startsWith("multipart/")
        || !body.getClass().getName().matches("(okhttp3|retrofit2)\\.(?!.*Multipart).*")) {
      return null;
    }
    Object buffer = type("okio.Buffer").getConstructor().newInstance();
    call(body, "writeTo", buffer);
    return (byte[]) call(buffer, "readByteArray");
  }

  private Object mocked(Object request, Exchange exchange) throws Exception {
    Class<?> mediaType = type("okhttp3.MediaType");
    Object parsed = mediaType.getMethod("parse", String.class).invoke(null, exchange.mockedType());
    Object builder = type("okhttp3.Response$Builder").getConstructor().newInstance();
    call(builder, "request", request);
    call(builder, "protocol", type("okhttp3.Protocol").getField("HTTP_1_1").get(null));
    call(builder, "code", exchange.mock.optInt("status"));
    call(builder, "message", "Mocked");
    call(builder, "header", "Content-Type", exchange.mockedType());
    call(builder, "body",
        type("okhttp3.ResponseBody")
            .getMethod("create", mediaType, String.class)
            .invoke(null, parsed, exchange.mock.optString("body")));
    return call(builder, "build");
  }

  private Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(name, true, loader);
  }

  private static Object call(Object target, String name, Object... arguments) throws Exception {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length
          && (arguments.length == 0 || method.getParameterTypes()[0].isPrimitive()
              || method.getParameterTypes()[0].isInstance(arguments[0]))) {
        try {
          method.setAccessible(true);
          return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
          throw thrown.getCause() instanceof Exception cause ? cause : thrown;
        }
      }
    }
    throw new NoSuchMethodError(target.getClass().getName() + "." + name);
  }
}
