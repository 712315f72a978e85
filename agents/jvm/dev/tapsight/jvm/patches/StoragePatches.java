package dev.tapsight.jvm.patches;

import android.Manifest;
import android.os.Environment;
import android.os.ParcelFileDescriptor;
import android.os.UserHandle;
import android.os.UserManager;
import android.os.storage.StorageManager;
import android.os.storage.StorageVolume;
import android.system.StructStatVfs;
import dev.tapsight.jvm.link.Replaces;
import dev.tapsight.jvm.system.Phone;
import java.io.File;
import java.io.FileDescriptor;
import java.util.ArrayList;
import java.util.List;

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
    return Phone.PERMISSIONS.isGranted(Manifest.permission.MANAGE_EXTERNAL_STORAGE);
  }

  @Replaces("android.os.Environment")
  public static File getDataDirectory() {
    return Phone.folder("app").toFile();
  }

  @Replaces("android.os.storage.StorageManager")
  public static StorageVolume[] getVolumeList(int user, int flags) {
    StorageVolume.Builder shared = new StorageVolume.Builder("emulated", Phone.folder("sdcard").toFile(),
        "Internal shared storage", UserHandle.SYSTEM, Environment.MEDIA_MOUNTED);
    return new StorageVolume[] {shared.setPrimary(true).setEmulated(true).build()};
  }

  @Replaces("android.os.storage.StorageManager")
  public static List<StorageVolume> getStorageVolumes(StorageManager self) {
    return new ArrayList<>(List.of(getVolumeList(0, 0)));
  }

  /** There is no media store to ask for a transcoded file. */
  @Replaces("android.os.FileUtils")
  public static ParcelFileDescriptor convertToModernFd(FileDescriptor file) {
    return null;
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
