package dev.tapsight.jvm.patches;

import android.os.Environment;
import android.os.UserManager;
import android.system.StructStatVfs;
import dev.tapsight.jvm.link.Replaces;
import dev.tapsight.jvm.system.Phone;
import java.io.File;

/** Shared storage is a folder beside the app's data. */
public final class StoragePatches {
  private static final long BLOCK_BYTES = 4096;

  private StoragePatches() {}

  @Replaces("android.os.Environment$UserEnvironment")
  public static File[] getExternalDirs(Environment.UserEnvironment self) {
    return new File[] {Phone.folder("sdcard").toFile()};
  }

  @Replaces("android.os.Environment")
  public static String getExternalStorageState(File path) {
    return Environment.MEDIA_MOUNTED;
  }

  @Replaces("android.os.Environment")
  public static boolean isExternalStorageRemovable(File path) {
    return false;
  }

  @Replaces("android.os.Environment")
  public static boolean isExternalStorageEmulated(File path) {
    return true;
  }

  @Replaces("android.os.Environment")
  public static boolean isExternalStorageLegacy(File path) {
    return false;
  }

  @Replaces("android.os.Environment")
  public static boolean isExternalStorageManager(File path) {
    return false;
  }

  @Replaces("android.os.Environment")
  public static File getDataDirectory() {
    return Phone.folder("app").toFile();
  }

  @Replaces("android.os.StatFs")
  public static StructStatVfs doStat(String path) {
    File folder = Phone.folder("app").toFile();
    long free = folder.getUsableSpace() / BLOCK_BYTES;
    return new StructStatVfs(
        BLOCK_BYTES, BLOCK_BYTES, folder.getTotalSpace() / BLOCK_BYTES, free, free, 0, 0, 0, 0, 0, 255);
  }

  @Replaces("android.os.UserManager")
  public static boolean isUserUnlockingOrUnlocked(UserManager self, int user) {
    return true;
  }

  @Replaces("android.os.UserManager")
  public static boolean isUserUnlocked(UserManager self, int user) {
    return true;
  }
}
