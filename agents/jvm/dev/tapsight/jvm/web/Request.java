package dev.tapsight.jvm.web;

import android.net.Uri;
import android.webkit.WebResourceRequest;
import java.util.Map;

/** A page's request, as the app sees it. */
record Request(String address, String getMethod, boolean isForMainFrame, Map<String, String> getRequestHeaders)
    implements WebResourceRequest {
  @Override
  public Uri getUrl() {
    return Uri.parse(address);
  }

  @Override
  public boolean isRedirect() {
    return false;
  }

  @Override
  public boolean hasGesture() {
    return isForMainFrame;
  }
}
