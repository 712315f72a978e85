package androidx.test.runner.lifecycle;

/** Robolectric only needs this type to exist. */
public interface ApplicationLifecycleMonitor {}
