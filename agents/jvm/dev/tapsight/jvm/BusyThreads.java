package dev.tapsight.jvm;

import android.os.Looper;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the app's background threads that are at work, such as on a query whose result the screen awaits. */
final class BusyThreads {
  /** A thread that has been busy at every look for this long is taken for a loop that never ends. */
  private static final long ENDLESS_AFTER_NANOS = 8_000_000_000L;
  /** The JVM calls a thread runnable while it waits in one of these. */
  private static final Pattern WAITING = Pattern.compile("sun\\.nio\\.(ch|fs)\\.(Net|EPoll|KQueue|Socket|\\w+Watch).*");

  private Map<Thread, Long> busySince = new HashMap<>();

  /** Returns the name of a busy thread, or an empty text. */
  String find() {
    Thread main = Looper.getMainLooper().getThread();
    Thread[] threads = new Thread[main.getThreadGroup().activeCount() + 16];
    Map<Thread, Long> busy = new HashMap<>();
    String found = "";
    long now = System.nanoTime();
    for (int i = main.getThreadGroup().enumerate(threads) - 1; i >= 0; i--) {
      Thread thread = threads[i];
      if (thread != main && thread.getThreadGroup() != Main.THREADS && isBusy(thread)) {
        busy.put(thread, busySince.getOrDefault(thread, now));
        found = now - busy.get(thread) < ENDLESS_AFTER_NANOS ? thread.getName() : found;
      }
    }
    busySince = busy;
    return found;
  }

  private static boolean isBusy(Thread thread) {
    if (thread.getState() != Thread.State.RUNNABLE) {
      return false;
    }
    StackTraceElement[] stack = thread.getStackTrace();
    return stack.length > 0 && !(stack[0].isNativeMethod() && WAITING.matcher(stack[0].getClassName()).matches());
  }
}
