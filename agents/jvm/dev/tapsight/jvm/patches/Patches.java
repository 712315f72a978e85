package dev.tapsight.jvm.patches;

/** The classes whose methods replace Android's, when the framework is linked. */
public final class Patches {
  public static final Class<?>[] ALL = {AudioEffectPatches.class, DrawingPatches.class, GapPatches.class,
      JavaPatches.class, LogPatches.class, LooperPatches.class, NetworkPatches.class, ProcessPatches.class,
      StoragePatches.class, WebPatches.class, XmlPatches.class};

  private Patches() {}
}
