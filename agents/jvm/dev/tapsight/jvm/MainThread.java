package dev.tapsight.jvm;

import android.os.Handler;
import android.os.Looper;
import dev.tapsight.jvm.loader.AppClassLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** The app's main thread, on which the tasks and the windows live too. */
public final class MainThread {
  /** Android allows 5 s. Here the machine may be busy. It counts from the last class that the app has loaded. */
  private static final long TIMEOUT_SECONDS = 15;
  private static final long POLL_MILLIS = 50;

  private MainThread() {}

  public static void post(Runnable work) {
    postDelayed(work, 0);
  }

  public static void postDelayed(Runnable work, long millis) {
    new Handler(Looper.getMainLooper()).postDelayed(work, millis);
  }

  /** Runs the work there and waits for it. What it throws is the app's crash, as it would be on a phone. */
  public static <T> T call(Callable<T> work) throws InterruptedException, ExecutionException {
    if (Looper.getMainLooper().isCurrentThread()) {
      return run(work);
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    AtomicBoolean abandoned = new AtomicBoolean();
    post(() -> result.complete(abandoned.get() ? null : run(work)));
    long start = System.nanoTime();
    while (!Ending.RESULT.isDone()) {
      try {
        return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException waiting) {
        if (System.nanoTime() - Math.max(start, AppClassLoader.lastLoadNanos())
            > TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS)) {
          abandoned.set(true);
          IllegalStateException frozen =
              new IllegalStateException("the app's main thread has not responded for " + TIMEOUT_SECONDS + " s");
          frozen.setStackTrace(Looper.getMainLooper().getThread().getStackTrace());
          Ending.crash(Looper.getMainLooper().getThread(), Ending.asOnAPhone(frozen));
        }
      }
    }
    throw new IllegalStateException("the app has ended");
  }

  private static <T> T run(Callable<T> work) {
    try {
      return work.call();
    } catch (RuntimeException unchecked) {
      throw unchecked;
    } catch (Exception checked) {
      throw new IllegalStateException(checked);
    }
  }
}
