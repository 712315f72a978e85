package androidx.test.runner.intent;

/** Robolectric registers a monitor here, which the test device never asks for. */
public final class IntentMonitorRegistry {
  private IntentMonitorRegistry() {}

  public static void registerInstance(IntentMonitor monitor) {}
}
