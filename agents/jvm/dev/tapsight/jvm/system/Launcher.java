package dev.tapsight.jvm.system;

import android.app.ActivityThread;
import android.app.Application;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.net.Uri;
import dev.tapsight.jvm.window.SystemScreen;
import java.io.Serializable;
import org.json.JSONObject;

/** Opens the app for the host, and is the home screen while the app is in the background. */
public final class Launcher {
  private SystemScreen home;
  private boolean hasOpened;

  static String appLabel() {
    Application app = ActivityThread.currentApplication();
    return app.getApplicationInfo().loadLabel(app.getPackageManager()).toString();
  }

  /** Opens the package, PACKAGE/ACTIVITY or a link. Returns why it cannot, or else an empty text. */
  public String open(String target, JSONObject extras) {
    if (!hasOpened) {
      hasOpened = true;
      SavedTask.restore();
      Phone.CONDITIONS.startReportingLocation();
    }
    boolean isPackage = target.equals(Phone.PACKAGES.name());
    if (isPackage && !Phone.TASKS.live().isEmpty()) {
      Phone.TASKS.change(Phone.TASKS::bringToFront);
      return "";
    }
    Intent intent = new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER);
    if (target.contains(":")) {
      intent = new Intent(Intent.ACTION_VIEW, Uri.parse(target));
    } else if (!isPackage) {
      intent = new Intent(Intent.ACTION_MAIN).setComponent(ComponentName.unflattenFromString(target));
    }
    intent.setPackage(Phone.PACKAGES.name());
    int flags = isPackage ? 0 : PackageManager.MATCH_DEFAULT_ONLY;
    for (ResolveInfo found : Phone.PACKAGES.queryIntentActivities(intent, null, flags, 0).getList()) {
      // LeakCanary adds an icon of its own to a debug build.
      if (!isPackage || !found.activityInfo.name.contains("leakcanary")) {
        intent.setPackage(null).setClassName(Phone.PACKAGES.name(), found.activityInfo.name);
        TaskService.start(withExtras(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK), extras), null, null, null, -1);
        return "";
      }
    }
    if (isPackage) {
      return "it has no launcher activity";
    }
    return Phone.PACKAGES.name() + (target.contains(":") ? " has no activity for that link" : " has no such activity");
  }

  void showHome(boolean shows) {
    if (shows && home == null) {
      home = new SystemScreen(SystemApps.HOME, "Home", false);
      home.addButton(appLabel(), () -> open(Phone.PACKAGES.name(), null));
      Phone.NOTIFICATIONS.addTo(home);
      home.open();
    } else if (!shows && home != null) {
      home.close();
      home = null;
    }
  }

  private static Intent withExtras(Intent intent, JSONObject extras) {
    if (extras != null) {
      extras.keys().forEachRemaining(name -> {
        Object value = extras.opt(name);
        intent.putExtra(name, value instanceof Double number ? (Float) number.floatValue() : (Serializable) value);
      });
    }
    return intent;
  }
}
