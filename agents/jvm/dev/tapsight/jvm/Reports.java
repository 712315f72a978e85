package dev.tapsight.jvm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.json.JSONArray;
import org.json.JSONObject;

/** The log lines and events that the host has not yet fetched. Kinds and levels are those of `Report` in C++. */
public final class Reports {
  private static final int MAX_ENTRIES = 1000;
  private static final int MAX_CHARACTERS = 4000;
  private static final Deque<Map<String, String>> LOGS = new ArrayDeque<>();
  private static final Deque<Map<String, String>> EVENTS = new ArrayDeque<>();
  private static final Set<String> GAPS = new LinkedHashSet<>();

  private Reports() {}

  /** Adds a log line for each line of the text. */
  public static synchronized void log(String level, String tag, String text) {
    if (Ending.RESULT.isDone()) { // On a phone, the process would be gone.
      return;
    }
    for (String line : text.split("\n")) {
      add(LOGS, "log", level, tag + ": " + line);
    }
  }

  /** Adds an event, which the caller sees without asking. */
  public static synchronized void event(String kind, String text) {
    add(EVENTS, kind, "info", text);
  }

  /** Says, once, that the app has asked for something that this device lacks. */
  public static synchronized void gap(String missing) {
    if (GAPS.add(missing)) {
      event("note", "the built-in device has no " + missing + "; that is its limit, and no fault of the app");
    }
  }

  static synchronized List<String> gaps() {
    return new ArrayList<>(GAPS);
  }

  static synchronized JSONArray take() {
    JSONArray all = new JSONArray();
    for (Deque<Map<String, String>> reports : List.of(LOGS, EVENTS)) {
      reports.forEach(report -> all.put(new JSONObject(report)));
      reports.clear();
    }
    return all;
  }

  private static void add(Deque<Map<String, String>> reports, String kind, String level, String text) {
    if (reports.size() == MAX_ENTRIES) {
      reports.removeFirst();
    }
    reports.add(
        Map.of("kind", kind, "level", level, "text", text.substring(0, Math.min(text.length(), MAX_CHARACTERS))));
  }
}
