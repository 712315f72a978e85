package dev.tapsight.jvm.system;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ResolveInfo;
import android.os.Bundle;
import android.speech.RecognizerIntent;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.window.SystemScreen;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Stands in for the apps that any phone has, such as a browser, the share sheet and Settings. */
final class OtherApps {
  static final String PACKAGE = SystemApps.OTHER;

  private static final Pattern ACTIONS =
      Pattern.compile("android\\.(settings|provider|media)\\..*|android\\.intent\\.action\\."
          + "(CHOOSER|SEND\\w*|DIAL|PICK|GET_CONTENT|\\w+_DOCUMENT\\w*|INSERT\\w*|EDIT|WEB_SEARCH|SET_\\w+)");
  private static final Pattern ALL_FILES =
      Pattern.compile("android\\.settings\\.MANAGE_(APP_)?ALL_FILES_ACCESS_PERMISSION");
  private static final Pattern SCHEMES = Pattern.compile("https?|mailto|tel|smsto?|geo|market|content");

  private OtherApps() {}

  /** Whether a phone would have an app for it. */
  static boolean handle(Intent intent) {
    if (intent.getComponent() != null) {
      return PACKAGE.equals(intent.getComponent().getPackageName());
    }
    if (intent.getAction() == null || intent.getPackage() != null) {
      return false;
    }
    return ACTIONS.matcher(intent.getAction()).matches()
        || Intent.ACTION_VIEW.equals(intent.getAction())
        && SCHEMES.matcher(String.valueOf(intent.getScheme())).matches();
  }

  /** An ordered broadcast's result, once these apps have seen it. The speech recognizer knows no language. */
  static Broadcasts.Result answer(Intent broadcast, Broadcasts.Result result) {
    if (!RecognizerIntent.ACTION_GET_LANGUAGE_DETAILS.equals(broadcast.getAction())) {
      return result;
    }
    Bundle details = new Bundle();
    details.putStringArrayList(RecognizerIntent.EXTRA_SUPPORTED_LANGUAGES, new ArrayList<>());
    return new Broadcasts.Result(Activity.RESULT_OK, null, details);
  }

  static ResolveInfo resolveInfo() {
    ResolveInfo info = new ResolveInfo();
    info.nonLocalizedLabel = "Another app";
    info.activityInfo = new ActivityInfo();
    info.activityInfo.packageName = PACKAGE;
    info.activityInfo.name = "android.OtherApp";
    info.activityInfo.exported = true;
    info.activityInfo.applicationInfo = SystemApps.describe(PACKAGE);
    return info;
  }

  /** A screen that shows what the app has asked for. Going back gives the app a cancelled result. */
  static SystemScreen screenFor(ActivityRecord record) {
    if (ALL_FILES.matcher(String.valueOf(record.intent.getAction())).matches()) {
      return Phone.PERMISSIONS.allFilesScreen(record);
    }
    Intent inner = record.intent.getParcelableExtra(Intent.EXTRA_INTENT, Intent.class);
    Intent asked = inner == null ? record.intent : inner;
    Reports.gap("other apps, such as a browser, a file picker or the share sheet");
    SystemScreen screen = new SystemScreen(PACKAGE, "A phone would open another app here", false);
    List<Object> details = Arrays.asList(
        asked.getAction(), asked.getData(), asked.getType(), asked.getCharSequenceExtra(Intent.EXTRA_TEXT));
    details.stream().filter(Objects::nonNull).forEach(detail -> screen.addText(detail.toString()));
    screen.addButton("Back", () -> Phone.TASKS.finish(record, 0, null));
    screen.onBack(() -> Phone.TASKS.finish(record, 0, null));
    return screen;
  }
}
