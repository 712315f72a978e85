package androidx.test.runner.lifecycle;

/** An application's stage. */
public enum ApplicationStage { PRE_ON_CREATE, CREATED }
