package dev.tapsight.apps;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The names in the stress test's list, which change as those of lab/widgets/people.js do. */
public final class Names {
  private static final List<String> TREES = List.of("Order", "Order", "Order", "Ash", "Birch", "Cedar", "Elm");

  public final List<String> all = new ArrayList<>();
  private int count = 1040;

  public Names() {
    while (all.size() < 12) {
      all.add(next());
    }
  }

  private String next() {
    return TREES.get(count % TREES.size()) + " " + count++;
  }

  public void disturb(String kind, int a, int b) {
    int first = a % all.size();
    switch (kind) {
      case "insert" -> all.addAll(first, all.size() < 16 ? List.of(next()) : List.of());
      case "remove" -> all.subList(first, all.size() > 6 ? first + 1 : first).clear();
      case "replace" -> all.set(first, next());
      case "digits" -> all.set(first, all.get(first).split(" ")[0] + " " + count++);
      case "twin" -> all.set(first, all.get(Set.copyOf(all).size() == all.size() ? b % all.size() : first));
      case "swap" -> Collections.swap(all, first, b % all.size());
      default -> {}
    }
  }
}
