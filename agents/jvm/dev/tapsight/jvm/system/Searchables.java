package dev.tapsight.jvm.system;

import android.app.ActivityThread;
import android.app.ISearchManager;
import android.app.SearchableInfo;
import android.content.ComponentName;
import android.content.pm.ActivityInfo;
import android.os.Bundle;
import java.util.List;

/** Finds the activity that answers a search, for the search dialog and SearchView. */
final class Searchables extends ISearchManager.Default {
  private static final String DEFAULT_SEARCHABLE = "android.app.default_searchable";

  @Override
  public List<SearchableInfo> getSearchablesInGlobalSearch() {
    return List.of();
  }

  @Override
  public SearchableInfo getSearchableInfo(ComponentName name) {
    ActivityInfo info = Phone.PACKAGES.getActivityInfo(name, 0, 0);
    if (info == null) {
      return null;
    }
    SearchableInfo own = SearchableInfo.getActivityMetaData(ActivityThread.currentApplication(), info, 0);
    for (Bundle metaData : new Bundle[] {info.metaData, info.applicationInfo.metaData}) {
      String other = metaData == null ? null : metaData.getString(DEFAULT_SEARCHABLE);
      if (own == null && other != null) {
        ActivityInfo target =
            Phone.PACKAGES.getActivityInfo(ComponentName.createRelative(info.packageName, other), 0, 0);
        return target == null ? null
                              : SearchableInfo.getActivityMetaData(ActivityThread.currentApplication(), target, 0);
      }
    }
    return own;
  }
}
