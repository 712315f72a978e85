package dev.tapsight.jvm.system;

import android.content.IContentService;
import android.database.IContentObserver;
import android.net.Uri;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells the observers of a provider's data when it has changed. */
final class ContentObservers extends IContentService.Default {
  private record Watch(Uri uri, boolean descendants, IContentObserver observer) {
    boolean covers(Uri changed) {
      return isWithin(uri, changed) || descendants && isWithin(changed, uri);
    }
  }

  private final List<Watch> watches = new CopyOnWriteArrayList<>();

  @Override
  public void registerContentObserver(Uri uri, boolean descendants, IContentObserver observer, int user, int target) {
    watches.add(new Watch(uri, descendants, observer));
  }

  @Override
  public void unregisterContentObserver(IContentObserver observer) {
    watches.removeIf(watch -> watch.observer() == observer);
  }

  @Override
  public void notifyChange(
      Uri[] uris, IContentObserver sender, boolean tellsSender, int flags, int user, int target, String name) {
    for (Uri uri : uris) {
      for (Watch watch : watches) {
        boolean isSender = watch.observer() == sender;
        if (watch.covers(uri) && (tellsSender || !isSender)) {
          Phone.call(() -> watch.observer().onChangeEtc(isSender, new Uri[] {uri}, flags, 0));
        }
      }
    }
  }

  private static boolean isWithin(Uri inner, Uri outer) {
    List<String> path = inner.getPathSegments();
    List<String> prefix = outer.getPathSegments();
    return String.valueOf(inner.getAuthority()).equals(outer.getAuthority()) && path.size() >= prefix.size()
        && path.subList(0, prefix.size()).equals(prefix);
  }
}
