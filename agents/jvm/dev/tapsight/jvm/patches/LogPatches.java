package dev.tapsight.jvm.patches;

import android.util.Log;
import com.android.internal.os.LoggingPrintStream;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.link.Replaces;
import java.io.PrintStream;

/** Sends the app's log to the host. */
public final class LogPatches {
  public static final PrintStream STANDARD_ERROR = System.err;
  /** What Android's log takes in one entry. */
  private static final int MAX_ENTRY_BYTES = 4068;

  private LogPatches() {}

  /** Logs what the app prints, as Android does. */
  public static void captureStandardStreams() {
    System.setOut(streamFor("info", "System.out"));
    System.setErr(streamFor("warning", "System.err"));
  }

  @Replaces(value = "android.util.Log", method = "println_native")
  public static int println(int buffer, int priority, String tag, String message) {
    String[] levels = {"debug", "debug", "debug", "debug", "info", "warning", "error", "error"};
    Reports.log(levels[Math.max(0, Math.min(priority, Log.ASSERT))], tag, message);
    return message.length();
  }

  @Replaces(value = "android.util.Log", method = "logger_entry_max_payload_native")
  public static int maxEntryBytes() {
    return MAX_ENTRY_BYTES;
  }

  @Replaces("android.util.Log")
  public static boolean isLoggable(String tag, int priority) {
    return priority >= Log.INFO;
  }

  private static PrintStream streamFor(String level, String tag) {
    return new LoggingPrintStream() {
      @Override
      protected void log(String line) {
        Reports.log(level, tag, line);
      }
    };
  }
}
