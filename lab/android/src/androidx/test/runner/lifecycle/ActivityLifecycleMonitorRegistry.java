package androidx.test.runner.lifecycle;

/** Robolectric registers a monitor here, which the test device never asks for. */
public final class ActivityLifecycleMonitorRegistry {
  private ActivityLifecycleMonitorRegistry() {}

  public static void registerInstance(ActivityLifecycleMonitor monitor) {}
}
