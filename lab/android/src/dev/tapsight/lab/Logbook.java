package dev.tapsight.lab;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.robolectric.shadows.ShadowLog;

/** The device's log, in the format of `logcat -v epoch`. */
final class Logbook {
  static final int SYSTEM = 600;

  private record Line(long time, String text) {}

  private final List<Line> lines = new ArrayList<>();

  synchronized void add(int pid, int priority, String tag, String message) {
    long now = System.currentTimeMillis();
    for (String line : message.split("\n")) {
      lines.add(new Line(now,
          String.format(Locale.ROOT, "%19.3f %5d %5d %c %-8s: %s%n", now / 1000.0, pid, pid,
              "  VDIWEF".charAt(priority), tag, line)));
    }
    notifyAll();
  }

  /** Takes over what the app has logged through android.util.Log. */
  void drain(int pid) {
    List<ShadowLog.LogItem> items = ShadowLog.getLogs();
    if (!items.isEmpty()) {
      ShadowLog.clear();
      items.forEach(item -> add("Perch".equals(item.tag) ? pid : SYSTEM, item.type, item.tag, item.msg));
    }
  }

  /** Prints from a time or a count of lines, as -T takes them, until the reader goes. */
  void follow(String from, Call call) throws IOException, InterruptedException {
    int next;
    synchronized (this) {
      next = from.contains(".")
          ? (int) lines.stream().filter(line -> line.time < Math.round(Double.parseDouble(from) * 1000)).count()
          : Math.max(0, lines.size() - Integer.parseInt(from));
    }
    call.print("--------- beginning of main\n");
    while (true) {
      StringBuilder news = new StringBuilder();
      synchronized (this) {
        if (next == lines.size()) {
          wait(1000);
        }
        lines.subList(next, lines.size()).forEach(line -> news.append(line.text));
        next = lines.size();
      }
      call.print(news.toString());
    }
  }
}
