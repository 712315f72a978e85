package dev.tapsight.jvm.patches;

import android.media.audiofx.Equalizer;
import dev.tapsight.jvm.Ending;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.link.Replaces;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** A phone's visualizer and five-band equalizer. They keep their settings, and have no sound to work on. */
public final class AudioEffectPatches {
  private static final int[] CENTER_MILLIHERTZ = {60_000, 230_000, 910_000, 3_600_000, 14_000_000};
  private static final int[] EDGE_MILLIHERTZ = {30_000, 120_000, 460_000, 1_800_000, 7_000_000, 20_000_000};
  private static final short MAX_MILLIBELS = 1500;
  private static final Map<Equalizer, short[]> LEVELS = Collections.synchronizedMap(new WeakHashMap<>());

  private AudioEffectPatches() {}

  @Replaces("android.media.audiofx.Equalizer")
  public static short getNumberOfBands(Equalizer self) {
    Reports.gap(GapPatches.SOUND);
    return (short) CENTER_MILLIHERTZ.length;
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static short[] getBandLevelRange(Equalizer self) {
    return new short[] {-MAX_MILLIBELS, MAX_MILLIBELS};
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static int getCenterFreq(Equalizer self, short band) {
    return CENTER_MILLIHERTZ[checked(band)];
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static int[] getBandFreqRange(Equalizer self, short band) {
    return new int[] {EDGE_MILLIHERTZ[checked(band)], EDGE_MILLIHERTZ[band + 1]};
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static short getBand(Equalizer self, int millihertz) {
    short band = 0;
    while (band < CENTER_MILLIHERTZ.length - 1 && millihertz > EDGE_MILLIHERTZ[band + 1]) {
      band++;
    }
    return band;
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static short getBandLevel(Equalizer self, short band) {
    return levelsOf(self)[checked(band)];
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static void setBandLevel(Equalizer self, short band, short millibels) {
    levelsOf(self)[checked(band)] = millibels;
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static Equalizer.Settings getProperties(Equalizer self) {
    Equalizer.Settings settings = new Equalizer.Settings();
    settings.curPreset = -1;
    settings.bandLevels = levelsOf(self).clone();
    settings.numBands = (short) settings.bandLevels.length;
    return settings;
  }

  @Replaces("android.media.audiofx.Equalizer")
  public static void setProperties(Equalizer self, Equalizer.Settings settings) {
    for (short band = 0; band < settings.numBands; band++) {
      setBandLevel(self, band, settings.bandLevels[band]);
    }
  }

  @Replaces("android.media.audiofx.Visualizer")
  public static int[] getCaptureSizeRange() {
    Reports.gap(GapPatches.SOUND);
    return new int[] {128, 1024};
  }

  /** In millihertz. */
  @Replaces("android.media.audiofx.Visualizer")
  public static int getMaxCaptureRate() {
    return 20_000;
  }

  private static short[] levelsOf(Equalizer equalizer) {
    return LEVELS.computeIfAbsent(equalizer, key -> new short[CENTER_MILLIHERTZ.length]);
  }

  private static int checked(short band) {
    if (band < 0 || band >= CENTER_MILLIHERTZ.length) {
      throw Ending.asOnAPhone(new IllegalArgumentException("AudioEffect: bad parameter value"));
    }
    return band;
  }
}
