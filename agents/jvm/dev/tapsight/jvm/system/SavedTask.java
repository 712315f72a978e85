package dev.tapsight.jvm.system;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.Bundle;
import android.os.Parcel;
import dev.tapsight.jvm.Reports;
import java.util.List;

/** The back stack with each activity's saved state, which outlives the process. The host deletes it to start afresh. */
final class SavedTask {
  private static final String FILE = "task";

  private SavedTask() {}

  static void save() {
    List<ActivityRecord> kept = Phone.TASKS.live().stream().filter(record -> record.info != null).toList();
    Parcel parcel = Parcel.obtain();
    parcel.writeInt(kept.size());
    for (ActivityRecord record : kept) {
      parcel.writeTypedObject(record.intent, 0);
      parcel.writeTypedObject(record.savedState, 0);
      parcel.writeInt(kept.indexOf(record.resultTo));
      parcel.writeString(record.resultWho);
      parcel.writeInt(record.requestCode);
    }
    try {
      Phone.save(FILE, parcel.marshall());
    } catch (RuntimeException holdsBinder) {
      Reports.log("warning", "tapsight", "the activities' state would not outlive the process: " + holdsBinder);
      Phone.save(FILE, new byte[0]);
    }
  }

  static void restore() {
    byte[] saved = Phone.load(FILE);
    if (saved == null || saved.length == 0) {
      return;
    }
    Parcel parcel = Parcel.obtain();
    parcel.unmarshall(saved, 0, saved.length);
    parcel.setDataPosition(0);
    for (int left = parcel.readInt(); left > 0; left--) {
      Intent intent = parcel.readTypedObject(Intent.CREATOR);
      ActivityInfo info = Phone.PACKAGES.getActivityInfo(intent.getComponent(), 0, 0);
      if (info == null) {
        return;
      }
      ActivityRecord record = new ActivityRecord(info, intent);
      record.savedState = parcel.readTypedObject(Bundle.CREATOR);
      int resultTo = parcel.readInt();
      record.resultTo =
          resultTo >= 0 && resultTo < Phone.TASKS.records.size() ? Phone.TASKS.records.get(resultTo) : null;
      record.resultWho = parcel.readString();
      record.requestCode = parcel.readInt();
      Phone.TASKS.records.add(record);
    }
  }
}
