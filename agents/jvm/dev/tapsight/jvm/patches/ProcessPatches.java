package dev.tapsight.jvm.patches;

import android.app.ActivityThread;
import android.app.ApplicationLoaders;
import android.content.Context;
import android.os.SharedMemory;
import android.security.net.config.ApplicationConfig;
import android.security.net.config.ConfigNetworkSecurityPolicy;
import android.security.net.config.ManifestConfigSource;
import dev.tapsight.jvm.Ending;
import dev.tapsight.jvm.link.Replaces;
import dev.tapsight.jvm.loader.AppClassLoader;
import dev.tapsight.jvm.system.Phone;
import java.util.Collection;
import java.util.List;
import libcore.net.NetworkSecurityPolicy;

/** The parts of an app's start that rest on Android's runtime or on its kernel. */
public final class ProcessPatches {
  private ProcessPatches() {}

  @Replaces("android.app.ApplicationLoaders")
  public static ClassLoader getClassLoaderWithSharedLibraries(ApplicationLoaders self, String path, int target,
      boolean bundled, String libraryPath, String permittedPath, ClassLoader parent, String name,
      List<ClassLoader> libraries, List<String> nativeLibraries, List<ClassLoader> laterLibraries) {
    return AppClassLoader.get();
  }

  @Replaces("android.app.ApplicationLoaders")
  public static void addNative(ApplicationLoaders self, ClassLoader loader, Collection<String> libraryPaths) {}

  @Replaces("android.app.ActivityThread$AndroidOs")
  public static void install() {}

  @Replaces("android.app.ActivityThread")
  public static void setupGraphicsSupport(ActivityThread self, Context context) {}

  /** There is no debugger to tell. */
  @Replaces("android.os.DdmSyncStageUpdater")
  public static void next(Object updater, Object stage) {}

  @Replaces(value = "android.ddm.DdmHandleAppName", method = "sendAPNM")
  public static void sendAppName(String process, String name, int user) {}

  /** The fonts are loaded already. */
  @Replaces("android.graphics.Typeface")
  public static void setSystemFontMap(SharedMemory fonts) {}

  /** The app's policy on plain HTTP applies. Its certificates are checked by the JVM's own provider. */
  @Replaces("android.security.net.config.NetworkSecurityConfigProvider")
  public static void install(Context context) {
    ApplicationConfig config = new ApplicationConfig(new ManifestConfigSource(context));
    ApplicationConfig.setDefaultInstance(config);
    NetworkSecurityPolicy.setInstance(new ConfigNetworkSecurityPolicy(config));
    Phone.CONDITIONS.applyTimeZone(); // The start has just reset it.
  }

  @Replaces("android.os.Process")
  public static int myUid() {
    return Phone.UID;
  }

  @Replaces("android.os.Process")
  public static int myPid() {
    return Phone.PID;
  }

  @Replaces("android.os.Process")
  public static String myProcessName() {
    return ActivityThread.currentProcessName();
  }

  @Replaces("android.os.Process")
  public static void killProcess(int process) {
    if (process == Phone.PID) {
      Ending.exit("it killed its own process");
    }
  }

  /** Robolectric cannot list an app's configurations, so each change of size counts. */
  @Replaces("android.app.ActivityThread")
  public static void reportSizeConfigurations(ActivityThread self, Object activity) {}

  @Replaces("android.net.TrafficStats")
  public static void init(Context context) {}
}
