package dev.tapsight.jvm.patches;

import dev.tapsight.jvm.link.Replaces;
import java.io.FileDescriptor;
import java.nio.ByteBuffer;
import java.util.Calendar;
import java.util.Locale;

/** The methods that Android has added to Java's own classes. The framework's calls to them come here. */
public final class JavaPatches {
  private JavaPatches() {}

  @Replaces("java.text.DateFormat")
  public static void set24HourTimePref(Boolean uses24Hours) {}

  @Replaces("java.net.InetAddress")
  public static void clearDnsCache() {}

  @Replaces("java.lang.System")
  public static void logI(String message) {}

  @Replaces("java.nio.ByteBuffer")
  public static void setAccessible(ByteBuffer buffer, boolean accessible) {}

  @Replaces(value = "java.io.FileDescriptor", method = "getOwnerId$")
  public static long getOwnerId(FileDescriptor file) {
    return 0;
  }

  @Replaces(value = "java.io.FileDescriptor", method = "setOwnerId$")
  public static void setOwnerId(FileDescriptor file, long owner) {}

  @Replaces("java.util.TimeZone")
  public static String createGmtOffsetString(boolean withName, boolean withColon, int millis) {
    int minutes = Math.abs(millis) / 60_000;
    return String.format(Locale.ROOT, "%s%s%02d%s%02d", withName ? "GMT" : "", millis < 0 ? "-" : "+", minutes / 60,
        withColon ? ":" : "", minutes % 60);
  }

  @Replaces("sun.util.locale.provider.CalendarDataUtility")
  public static int retrieveFirstDayOfWeek(Locale locale, int defaultDay) {
    return Calendar.getInstance(locale).getFirstDayOfWeek();
  }
}
