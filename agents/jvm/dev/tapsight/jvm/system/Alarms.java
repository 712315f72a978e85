package dev.tapsight.jvm.system;

import android.app.AlarmManager;
import android.app.IAlarmCompleteListener;
import android.app.IAlarmListener;
import android.app.IAlarmManager;
import android.app.PendingIntent;
import android.os.SystemClock;
import android.os.WorkSource;
import dev.tapsight.jvm.MainThread;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Fires alarms on time, for as long as the process lives. */
final class Alarms extends IAlarmManager.Default {
  private static final long MIN_INTERVAL_MILLIS = 60_000;

  /** By its PendingIntent or listener, the latest setting of each alarm. */
  private final Map<Object, Object> settings = new ConcurrentHashMap<>();

  @Override
  public void set(String name, int type, long time, long window, long interval, int flags, PendingIntent operation,
      IAlarmListener listener, String tag, WorkSource source, AlarmManager.AlarmClockInfo clock) {
    boolean isWallTime = type == AlarmManager.RTC || type == AlarmManager.RTC_WAKEUP;
    long delay = time - (isWallTime ? System.currentTimeMillis() : SystemClock.elapsedRealtime());
    Object key = operation == null ? listener : operation;
    Object setting = new Object();
    settings.put(key, setting);
    MainThread.postDelayed(() -> fire(key, setting, interval), delay);
  }

  @Override
  public void remove(PendingIntent operation, IAlarmListener listener) {
    settings.remove(operation == null ? listener : operation);
  }

  @Override
  public boolean canScheduleExactAlarms(String name) {
    return true;
  }

  private void fire(Object key, Object setting, long interval) {
    if (settings.get(key) != setting) {
      return;
    }
    if (key instanceof PendingIntent operation) {
      ((PendingSender) operation.getTarget()).send(null, null, null, -1);
    } else {
      Phone.call(() -> ((IAlarmListener) key).doAlarm(new IAlarmCompleteListener.Default()));
    }
    if (interval > 0) {
      MainThread.postDelayed(() -> fire(key, setting, interval), Math.max(interval, MIN_INTERVAL_MILLIS));
    }
  }
}
