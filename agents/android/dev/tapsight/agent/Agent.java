package dev.tapsight.agent;

import android.graphics.Bitmap;
import android.os.Bundle;
import android.util.Base64;
import android.util.Log;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.json.JSONException;
import org.json.JSONObject;

/** Answers the host's requests. docs/android.md has the protocol. */
public final class Agent {
  private final Platform platform;
  private final Fingers fingers;
  private final Keys keys;
  private final Reader reader;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final AtomicInteger runningRequests = new AtomicInteger();
  private volatile long lastRequest = Link.now();

  /** Starts to listen to the platform's events. */
  public Agent(Platform platform) {
    this.platform = platform;
    fingers = new Fingers(platform);
    keys = new Keys(platform);
    reader = new Reader(platform);
  }

  /** Serves a connection in the background. Any app can reach the socket, so only the shell and root are accepted. */
  public void accept(int peerUid, final InputStream in, final OutputStream out, final Closeable socket)
      throws IOException {
    if (peerUid != ShellContext.UID && peerUid != 0) {
      socket.close();
      return;
    }
    new Thread("link") {
      @Override
      public void run() {
        Link link = new Link(in, out);
        try (Closeable closed = socket) {
          while (closed != null) {
            link.send(answer(link, link.take()));
          }
        } catch (IOException | InterruptedException dropped) {
          fingers.abandon(link);
        }
      }
    }.start();
  }

  /** Returns when the agent is told to quit, or has had no request for `idleMillis`. */
  public void awaitEnd(long idleMillis) throws InterruptedException {
    while (!stopped.await(Math.max(100, lastRequest + idleMillis - Link.now()), TimeUnit.MILLISECONDS)) {
      if (runningRequests.get() == 0 && !fingers.areDown() && Link.now() - lastRequest >= idleMillis) {
        break;
      }
    }
    fingers.abandon(null);
  }

  void end() {
    stopped.countDown();
  }

  private String answer(Link link, String line) throws IOException {
    long start = System.nanoTime();
    runningRequests.incrementAndGet();
    JSONObject header = new JSONObject();
    String body = "";
    try {
      try {
        body = perform(link, new JSONObject(line), header);
      } catch (Refusal refusal) {
        header.put("refused", refusal.getMessage());
      } catch (Exception | LinkageError fault) {
        Log.w("tapsight", "a request failed", fault);
        header.put("error", fault + (fault.getStackTrace().length > 0 ? " at " + fault.getStackTrace()[0] : ""));
      }
      return header.put("micros", (System.nanoTime() - start) / 1000) + "\t" + body;
    } catch (JSONException fault) {
      throw new IOException(fault);
    } finally {
      lastRequest = Link.now();
      runningRequests.decrementAndGet();
    }
  }

  private String perform(Link link, JSONObject request, JSONObject header) throws Exception {
    switch (request.getString("op")) {
      case "ping":
        return "";
      case "quit":
        end();
        return "";
      case "read":
        return reader.read(link, request, header);
      case "screenshot":
        return screenshot(request.getDouble("scale"), request.optBoolean("jpeg"));
      case "touch":
        fingers.play(link, request.getJSONArray("events"));
        reader.noteDragDistance(fingers.takeDragDistance());
        break;
      case "abandon":
        fingers.abandon(null);
        break;
      case "key":
        keys.press(request.getInt("code"), false);
        break;
      case "selectAll":
        keys.selectAll(link);
        break;
      case "type":
        keys.type(link, request.getString("text"));
        break;
      case "paste":
        keys.paste(request.getString("text"));
        break;
      case "clearClipboard":
        keys.copy("");
        break;
      case "kit":
        Bundle response = platform.callProvider(request.getString("package") + Reader.KIT_AUTHORITY_SUFFIX,
            request.getString("method"), request.getString("argument"));
        header.put("kit", response == null ? "" : response.getString("json"));
        break;
      default:
        platform.perform(request, header);
        return "";
    }
    reader.noteInput();
    return "";
  }

  private String screenshot(double scale, boolean jpeg) throws Exception {
    Bitmap original = platform.screenshot();
    if (original == null) {
      throw new Refusal("the system gave no picture");
    }
    int width = (int) Math.round(original.getWidth() * scale);
    int height = (int) Math.round(original.getHeight() * scale);
    Bitmap picture =
        original.getConfig() == Bitmap.Config.HARDWARE ? original.copy(Bitmap.Config.ARGB_8888, false) : original;
    // One filtered step blends only two pixels, so thin strokes would drop out of a greater reduction.
    if (scale < 0.5) {
      picture = Bitmap.createScaledBitmap(picture, width * 2, height * 2, true);
    }
    picture = Bitmap.createScaledBitmap(picture, width, height, true);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    picture.compress(jpeg ? Bitmap.CompressFormat.JPEG : Bitmap.CompressFormat.PNG, 85, file);
    original.recycle();
    return Base64.encodeToString(file.toByteArray(), Base64.NO_WRAP);
  }
}
