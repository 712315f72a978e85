package dev.tapsight.jvm.system;

import android.content.pm.ApplicationInfo;
import java.util.Map;

/** The packages that own the system's screens. */
final class SystemApps {
  static final String HOME = "com.android.launcher3";
  static final String PERMISSIONS = "com.android.permissioncontroller";
  static final String OTHER = "android";

  private static final Map<String, String> LABELS =
      Map.of(HOME, "Home", PERMISSIONS, "Permission controller", OTHER, "Android System");

  private SystemApps() {}

  /** Null for any other package. */
  static ApplicationInfo describe(String name) {
    if (name == null || !LABELS.containsKey(name)) {
      return null;
    }
    ApplicationInfo info = new ApplicationInfo();
    info.packageName = name;
    info.nonLocalizedLabel = LABELS.get(name);
    info.flags = ApplicationInfo.FLAG_SYSTEM | ApplicationInfo.FLAG_INSTALLED;
    return info;
  }
}
