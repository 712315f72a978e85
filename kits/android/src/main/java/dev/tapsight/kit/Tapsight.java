package dev.tapsight.kit;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.pm.ApplicationInfo;
import android.database.Cursor;
import android.net.Uri;
import android.os.Binder;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Version 1 of tapsight's app-state protocol: docs/app-state.md. It answers only the shell user, and only in a
 * debuggable app. The app's functions run on the main thread.
 */
public final class Tapsight extends ContentProvider {
  private static final int SHELL_UID = 2000;
  private static final int LONGEST_STATE = 65536;
  private static final Handler MAIN = new Handler(Looper.getMainLooper());

  private static volatile Callable<? extends Map<String, ?>> state;
  private static volatile Callable<Boolean> busy;
  private static volatile Runnable hold;
  private static volatile Runnable release;
  private static boolean held;

  private static final Runnable END_HOLD = new Runnable() {
    @Override
    public void run() {
      MAIN.removeCallbacks(this);
      if (held) {
        held = false;
        release.run();
      }
    }
  };

  /** Publishes named values. They may be strings, numbers, booleans, lists and maps. */
  public static void state(Callable<? extends Map<String, ?>> values) {
    state = values;
  }

  /** While this gives true, the screen does not count as still. */
  public static void busy(Callable<Boolean> isBusy) {
    busy = isBusy;
  }

  /** Sets the callbacks that pause live updates and resume them. */
  public static void updates(Runnable onHold, Runnable onRelease) {
    release = onRelease;
    hold = onHold;
  }

  @Override
  public Bundle call(final String method, final String argument, Bundle extras) {
    // The manifest's permission does not guard call().
    int caller = Binder.getCallingUid();
    if (caller != SHELL_UID && caller != 0
        || (getContext().getApplicationInfo().flags & ApplicationInfo.FLAG_DEBUGGABLE) == 0) {
      throw new SecurityException("tapsight's kit answers only the shell, in a debuggable app");
    }
    FutureTask<String> task = new FutureTask<>(new Callable<String>() {
      @Override
      public String call() throws Exception {
        return answer(method, argument).toString();
      }
    });
    MAIN.post(task);
    Bundle reply = new Bundle();
    try {
      String json = task.get(1, TimeUnit.SECONDS);
      reply.putString("json", json.length() > LONGEST_STATE ? fault("the state is past its limit of size") : json);
    } catch (ExecutionException thrown) {
      reply.putString("json", fault(thrown.getCause().toString()));
    } catch (InterruptedException | TimeoutException late) {
      task.cancel(false);
      reply.putString("json", fault("the main thread does not respond"));
    }
    return reply;
  }

  private static String fault(String cause) {
    return "{\"fault\":" + JSONObject.quote(cause) + "}";
  }

  private static JSONObject answer(String method, String argument) throws Exception {
    if ("state".equals(method)) {
      return status()
          .put("values", state == null ? null : new JSONObject(state.call()))
          .put("busy", busy != null && busy.call());
    }
    if ("hold".equals(method) && hold != null) {
      MAIN.removeCallbacks(END_HOLD);
      MAIN.postDelayed(END_HOLD, Long.parseLong(argument));
      if (!held) {
        held = true;
        hold.run();
      }
    } else if ("release".equals(method)) {
      END_HOLD.run();
    }
    return status();
  }

  private static JSONObject status() throws JSONException {
    return new JSONObject().put("version", 1).put("held", held).put("holds", hold != null);
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
    return null;
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    return null;
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    return 0;
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    return 0;
  }
}
