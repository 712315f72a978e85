package dev.tapsight.jvm.patches;

import android.content.Context;
import android.content.pm.PackageInfo;
import android.webkit.WebView;
import dev.tapsight.jvm.link.Replaces;
import dev.tapsight.jvm.web.Provider;
import org.robolectric.util.ReflectionHelpers;

/** Gives each WebView a tab in the built-in browser, in place of the engine that a phone has as an app. */
public final class WebPatches {
  private static final String WEB_VIEW = "android.webkit.WebView";

  private WebPatches() {}

  @Replaces(WEB_VIEW)
  public static void ensureProviderCreated(WebView view) {
    if (view.getWebViewProvider() == null) {
      ReflectionHelpers.setField(WebView.class, view, "mProvider", Provider.create(view));
    }
  }

  @Replaces(WEB_VIEW)
  public static void setWebContentsDebuggingEnabled(boolean enabled) {}

  /** androidx.webkit finds none of its features there, and does without them. */
  @Replaces(WEB_VIEW)
  public static ClassLoader getWebViewClassLoader() {
    return ClassLoader.getPlatformClassLoader();
  }

  @Replaces(WEB_VIEW)
  public static PackageInfo getCurrentWebViewPackage() {
    PackageInfo info = new PackageInfo();
    info.packageName = "com.android.webview";
    info.versionName = Provider.USER_AGENT.replaceFirst(".*Chrome/(\\S+).*", "$1");
    return info;
  }

  @Replaces("android.webkit.WebSettings")
  public static String getDefaultUserAgent(Context context) {
    return Provider.USER_AGENT;
  }
}
