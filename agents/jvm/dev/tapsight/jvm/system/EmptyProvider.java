package dev.tapsight.jvm.system;

import android.app.ActivityThread;
import android.app.ContentProviderHolder;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.pm.ProviderInfo;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;

/** Stands in for the contacts, the calendar and the like, as on a phone that has none. */
final class EmptyProvider extends ContentProvider {
  static ContentProviderHolder holderFor(String authority) {
    ProviderInfo info = new ProviderInfo();
    info.authority = authority;
    info.name = authority;
    info.packageName = Phone.PACKAGES.name();
    info.applicationInfo = ActivityThread.currentApplication().getApplicationInfo();
    EmptyProvider provider = new EmptyProvider();
    provider.attachInfo(ActivityThread.currentApplication(), info);
    ContentProviderHolder holder = new ContentProviderHolder(info);
    holder.provider = provider.getIContentProvider();
    holder.noReleaseNeeded = true;
    return holder;
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
    return new MatrixCursor(columns == null ? new String[] {"_id"} : columns);
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    return null;
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    return 0;
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    return 0;
  }
}
