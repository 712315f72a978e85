package dev.tapsight.jvm.dex;

import java.util.Set;

/**
 * What a class extends and implements. R8 calls the default methods of indirect interfaces with invoke-super, and the
 * JVM allows that only for direct ones, so those are added as the calls are translated.
 */
record Parents(String superclass, Set<String> interfaces) {}
