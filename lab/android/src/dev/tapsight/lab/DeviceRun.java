package dev.tapsight.lab;

import android.os.Looper;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowChoreographer;
import org.robolectric.shadows.ShadowPausedLooper;
import org.robolectric.shadows.ShadowSystemClock;

/** Runs Android's framework in real time, as one JUnit test that never ends. */
@RunWith(RobolectricTestRunner.class)
@GraphicsMode(GraphicsMode.Mode.NATIVE)
@Config(sdk = 34, qualifiers = "w411dp-h914dp-420dpi")
public class DeviceRun {
  @Test
  public void run() throws Exception {
    ShadowChoreographer.setPaused(true);
    ShadowChoreographer.setFrameDelay(Duration.ofMillis(16));
    Phone phone = new Phone(Path.of(System.getProperty("lab.root")));
    System.out.println("commands " + new CommandServer(phone).start());
    ShadowPausedLooper looper = Shadow.extract(Looper.getMainLooper());
    long start = System.nanoTime();
    long advanced = 0;
    while (true) {
      looper.poll(8);
      long elapsed = (System.nanoTime() - start) / 1_000_000;
      ShadowSystemClock.advanceBy(Duration.ofMillis(elapsed - advanced));
      advanced = elapsed;
      try {
        looper.idle();
      } catch (RuntimeException uncaught) {
        phone.crash(uncaught);
      }
      phone.tick();
    }
  }
}
