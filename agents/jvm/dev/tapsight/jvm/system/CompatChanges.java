package dev.tapsight.jvm.system;

import java.util.Map;

/** Android changes some behaviour only for apps that target a later version. These are the changes that show here. */
final class CompatChanges {
  /** By the change's id, the first target that gets it. */
  private static final Map<Long, Integer> FIRST_TARGETS = Map.of(147798919L, 30, // Text toasts are drawn by the system.
      160794467L, 31, // A PendingIntent must say whether it is mutable.
      236704164L, 34, // A mutable PendingIntent must be explicit.
      161145287L, 34, // A receiver must say whether it is exported.
      242716250L, 34, // The paths in a zip file are checked.
      309578419L, 35, // Windows reach the screen's edges.
      63938206L, 35, // A text's width includes its glyphs' overhang.
      303326708L, 35); // A field's line height follows the locale.

  private CompatChanges() {}

  static long[] disabledFor(int targetSdk) {
    return FIRST_TARGETS.keySet()
        .stream()
        .filter(id -> targetSdk < FIRST_TARGETS.get(id))
        .mapToLong(id -> id)
        .toArray();
  }
}
