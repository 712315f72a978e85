package dev.tapsight.jvm.patches;

import android.os.Handler;
import android.os.Looper;
import android.os.MessageQueue;
import android.view.DisplayEventReceiver;
import dev.tapsight.jvm.link.Replaces;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.robolectric.util.ReflectionHelpers;

/** Clocks, message queues and the display's refresh, all in real time. */
public final class LooperPatches {
  private static final AtomicInteger AWAITED_FRAMES = new AtomicInteger();
  private static final long FRAME_NANOS = 1_000_000_000 / 60;
  private static final Map<Long, Semaphore> QUEUES = new ConcurrentHashMap<>();
  private static final AtomicLong LAST_QUEUE = new AtomicLong();

  private LooperPatches() {}

  @Replaces("android.os.SystemClock")
  public static long uptimeNanos() {
    return System.nanoTime();
  }

  @Replaces("android.os.SystemClock")
  public static long uptimeMillis() {
    return System.nanoTime() / 1_000_000;
  }

  @Replaces("android.os.SystemClock")
  public static long elapsedRealtimeNanos() {
    return uptimeNanos();
  }

  @Replaces("android.os.SystemClock")
  public static long elapsedRealtime() {
    return uptimeMillis();
  }

  @Replaces("android.os.SystemClock")
  public static long currentThreadTimeMillis() {
    return uptimeMillis();
  }

  @Replaces("android.os.MessageQueue")
  public static long nativeInit() {
    long queue = LAST_QUEUE.incrementAndGet();
    QUEUES.put(queue, new Semaphore(0));
    return queue;
  }

  @Replaces("android.os.MessageQueue")
  public static void nativeDestroy(long queue) {
    QUEUES.remove(queue);
  }

  @Replaces("android.os.MessageQueue")
  public static void nativePollOnce(MessageQueue self, long queue, int timeoutMillis) {
    Semaphore wakes = QUEUES.get(queue);
    boolean interrupted = Thread.interrupted();
    try {
      wakes.tryAcquire(timeoutMillis < 0 ? Long.MAX_VALUE : timeoutMillis, TimeUnit.MILLISECONDS);
      wakes.drainPermits();
    } catch (InterruptedException interruption) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Replaces("android.os.MessageQueue")
  public static void nativeWake(long queue) {
    QUEUES.get(queue).release();
  }

  @Replaces("android.os.MessageQueue")
  public static boolean nativeIsPolling(long queue) {
    return QUEUES.get(queue).hasQueuedThreads();
  }

  /** Choreographer calls this on the thread of its own looper. */
  @Replaces("android.view.DisplayEventReceiver")
  public static void scheduleVsync(DisplayEventReceiver receiver) {
    long vsync = (System.nanoTime() / FRAME_NANOS + 1) * FRAME_NANOS;
    AWAITED_FRAMES.incrementAndGet();
    Handler.createAsync(Looper.myLooper()).postAtTime(() -> {
      receiver.onVsync(vsync, 0, 0, getLatestVsyncEventData(receiver));
      // That has only queued the frame, which may ask for the next.
      Handler.createAsync(Looper.myLooper()).post(AWAITED_FRAMES::decrementAndGet);
    }, vsync / 1_000_000 + 1);
  }

  /** Whether the app has asked for another frame, as it does throughout an animation. */
  public static boolean awaitsFrame() {
    return AWAITED_FRAMES.get() > 0;
  }

  @Replaces("android.view.DisplayEventReceiver")
  public static DisplayEventReceiver.VsyncEventData getLatestVsyncEventData(DisplayEventReceiver receiver) {
    DisplayEventReceiver.VsyncEventData data =
        ReflectionHelpers.callConstructor(DisplayEventReceiver.VsyncEventData.class);
    data.frameInterval = FRAME_NANOS;
    return data;
  }
}
