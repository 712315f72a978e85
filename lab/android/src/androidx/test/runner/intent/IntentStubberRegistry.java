package androidx.test.runner.intent;

/** Robolectric asks this whenever an activity is started. */
public final class IntentStubberRegistry {
  private IntentStubberRegistry() {}

  public static boolean isLoaded() {
    return false;
  }
}
