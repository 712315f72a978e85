package dev.tapsight.jvm.system;

import android.app.ActivityManager;
import android.app.PendingIntent;
import android.content.IIntentSender;
import android.content.Intent;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The system's side of a PendingIntent. */
final class PendingSender extends IIntentSender.Default {
  private static final List<PendingSender> LIVE = new ArrayList<>();
  private static final int LOOKUP_FLAGS =
      PendingIntent.FLAG_NO_CREATE | PendingIntent.FLAG_CANCEL_CURRENT | PendingIntent.FLAG_UPDATE_CURRENT;

  private final IBinder binder = Phone.binderOf(this, IIntentSender.class);
  private final int kind;
  private final int requestCode;
  private final int flags;
  private volatile Intent[] intents;

  private PendingSender(int kind, int requestCode, Intent[] intents, int flags) {
    this.kind = kind;
    this.requestCode = requestCode;
    this.intents = Arrays.stream(intents).map(intent -> Phone.copy(intent, Intent.CREATOR)).toArray(Intent[] ::new);
    this.flags = flags & ~LOOKUP_FLAGS;
  }

  static synchronized PendingSender obtain(int kind, int requestCode, Intent[] intents, int flags) {
    PendingSender wanted =
        new PendingSender(kind, requestCode, intents == null ? new Intent[] {new Intent()} : intents, flags);
    PendingSender known = LIVE.stream().filter(wanted::isSameRequest).findFirst().orElse(null);
    if (known != null && (flags & PendingIntent.FLAG_CANCEL_CURRENT) == 0) {
      known.intents = (flags & PendingIntent.FLAG_UPDATE_CURRENT) == 0 ? known.intents : wanted.intents;
      return known;
    }
    LIVE.remove(known);
    if ((flags & PendingIntent.FLAG_NO_CREATE) != 0) {
      return null;
    }
    LIVE.add(wanted);
    return wanted;
  }

  @Override
  public IBinder asBinder() {
    return binder;
  }

  void cancel() {
    synchronized (PendingSender.class) {
      LIVE.remove(this);
    }
  }

  ActivityManager.PendingIntentInfo describe() {
    return new ActivityManager.PendingIntentInfo(Phone.PACKAGES.name(), Phone.UID, isImmutable(), kind);
  }

  /** Returns one of ActivityManager's START codes. */
  int send(Intent fillIn, IBinder caller, String resultWho, int resultRequest) {
    synchronized (PendingSender.class) {
      if (!((flags & PendingIntent.FLAG_ONE_SHOT) == 0 ? LIVE.contains(this) : LIVE.remove(this))) {
        return ActivityManager.START_CANCELED;
      }
    }
    for (Intent original : intents) {
      Intent intent = new Intent(original);
      if (fillIn != null && !isImmutable()) {
        intent.fillIn(fillIn, flags);
      }
      if (kind == ActivityManager.INTENT_SENDER_ACTIVITY) {
        TaskService.start(intent, intent.getType(), caller, resultWho, resultRequest);
      } else if (kind == ActivityManager.INTENT_SENDER_BROADCAST) {
        Phone.BROADCASTS.sendFromSystem(intent);
      } else {
        Phone.SERVICES.start(intent);
      }
    }
    return ActivityManager.START_SUCCESS;
  }

  private boolean isImmutable() {
    return (flags & PendingIntent.FLAG_IMMUTABLE) != 0;
  }

  private boolean isSameRequest(PendingSender other) {
    return kind == other.kind && requestCode == other.requestCode && flags == other.flags
        && intents[intents.length - 1].filterEquals(other.intents[other.intents.length - 1]);
  }
}
