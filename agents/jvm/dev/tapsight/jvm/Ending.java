package dev.tapsight.jvm;

import dev.tapsight.jvm.patches.LogPatches;
import java.lang.reflect.InaccessibleObjectException;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/**
 * How the app's process has ended. The JVM stays until the host has fetched the last reports.
 *
 * @param kind "crash" for the app's fault, "limit" for the device's, or "exit"
 */
public record Ending(String kind, String text) {
  static final CompletableFuture<Ending> RESULT = new CompletableFuture<>();

  private static final Pattern STAND_IN = Pattern.compile("(org\\.robolectric|dev\\.tapsight\\.jvm)\\..*");
  private static final Pattern PLATFORM = Pattern.compile("(android|com\\.android|dalvik|libcore|java|jdk|sun)\\..*");
  private static final int MAX_FRAMES = 30;

  /** Marks an exception that a phone would throw too, though this device's code throws it. */
  public static <T extends Throwable> T asOnAPhone(T thrown) {
    thrown.setStackTrace(Arrays.stream(thrown.getStackTrace())
                             .filter(frame -> !STAND_IN.matcher(frame.getClassName()).matches())
                             .toArray(StackTraceElement[] ::new));
    return thrown;
  }

  /** Ends the app at its own request. It never returns. */
  public static void exit(String text) {
    RESULT.complete(new Ending("exit", text));
    while (true) {
      LockSupport.park();
    }
  }

  static void crash(Thread thread, Throwable thrown) {
    thrown.printStackTrace(LogPatches.STANDARD_ERROR);
    Throwable cause = thrown;
    boolean isLimit = isLimit(thrown);
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Reports.log("error", "AndroidRuntime", "FATAL EXCEPTION: " + thread.getName() + "\n" + describe(thrown, isLimit));
    while (cause.getCause() != null && seen.add(cause)) {
      cause = cause.getCause();
      isLimit |= isLimit(cause);
      Reports.log("error", "AndroidRuntime", "Caused by: " + describe(cause, isLimit));
    }
    String text = describe(cause, isLimit);
    List<String> gaps = Reports.gaps();
    if (!isLimit && !gaps.isEmpty()) {
      text = text.replaceFirst(
          "(?m)$", " (perhaps because this device has no " + String.join(", no ", gaps).replace("$", "") + ")");
    }
    if (!isLimit && isNullInsideAndroid(cause)) {
      text = text.replaceFirst("(?m)$", " (inside Android, so this device may be at fault)");
    }
    RESULT.complete(new Ending(isLimit ? "limit" : "crash", text));
  }

  /** Whether the device is at fault: its own code has thrown, or the JVM lacks something that Android has. */
  private static boolean isLimit(Throwable thrown) {
    if (thrown instanceof LinkageError && thrown.getCause() == null) {
      return true;
    }
    if (thrown instanceof InaccessibleObjectException
        || isNullInsideAndroid(thrown) && Arrays.stream(thrown.getStackTrace()).noneMatch(Ending::isAppFrame)) {
      return true;
    }
    return Arrays.stream(thrown.getStackTrace())
        .map(StackTraceElement::getClassName)
        .filter(name -> !name.matches("(java|jdk|sun|com\\.google\\.common)\\..*"))
        .limit(1)
        .anyMatch(name -> STAND_IN.matcher(name).matches());
  }

  /** The platform's frames would push the app's out of view, so they are kept only if the device is at fault. */
  private static String describe(Throwable thrown, boolean keepsPlatform) {
    StringBuilder text = new StringBuilder(thrown.toString());
    Arrays.stream(thrown.getStackTrace())
        .filter(frame -> keepsPlatform || isAppFrame(frame))
        .limit(MAX_FRAMES)
        .forEach(frame
            -> text.append("\n\tat ").append(new StackTraceElement(
                frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())));
    return text.toString();
  }

  /** A service that this device lacks answers with null, which Android's own code does not expect. */
  private static boolean isNullInsideAndroid(Throwable thrown) {
    return thrown instanceof NullPointerException && thrown.getStackTrace().length > 0
        && !isAppFrame(thrown.getStackTrace()[0]) && !thrown.getStackTrace()[0].getClassName().startsWith("java.");
  }

  private static boolean isAppFrame(StackTraceElement frame) {
    return !PLATFORM.matcher(frame.getClassName()).matches() && !STAND_IN.matcher(frame.getClassName()).matches();
  }
}
