package androidx.test.runner.intent;

/** Robolectric only needs this type to exist. */
public interface IntentMonitor {}
