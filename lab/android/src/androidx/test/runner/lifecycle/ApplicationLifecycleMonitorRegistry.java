package androidx.test.runner.lifecycle;

/** Robolectric registers a monitor here, which the test device never asks for. */
public final class ApplicationLifecycleMonitorRegistry {
  private ApplicationLifecycleMonitorRegistry() {}

  public static void registerInstance(ApplicationLifecycleMonitor monitor) {}
}
