package dev.tapsight.probe;

import android.app.Service;
import android.app.job.JobParameters;
import android.app.job.JobService;
import android.content.BroadcastReceiver;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.Context;
import android.content.Intent;
import android.database.Cursor;
import android.net.Uri;
import android.os.Binder;
import android.os.IBinder;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;

/** The parts that the system starts. Each shows that it has run. */
public final class Components {
  private Components() {}

  /** A service, to start or to bind. */
  public static final class Worker extends Service {
    @Override
    public int onStartCommand(Intent intent, int flags, int id) {
      Probe.show("Service started");
      return START_NOT_STICKY;
    }

    @Override
    public IBinder onBind(Intent intent) {
      return new Binder("Service bound");
    }
  }

  /** A job. */
  public static final class Job extends JobService {
    @Override
    public boolean onStartJob(JobParameters parameters) {
      Probe.show("Job " + parameters.getJobId());
      return false;
    }

    @Override
    public boolean onStopJob(JobParameters parameters) {
      return false;
    }
  }

  /** A receiver in the manifest. */
  public static final class Receiver extends BroadcastReceiver {
    @Override
    public void onReceive(Context context, Intent intent) {
      Probe.show("Received " + intent.getAction());
    }
  }

  /** A provider that knows only a type. */
  public static final class Provider extends ContentProvider {
    @Override
    public boolean onCreate() {
      return true;
    }

    @Override
    public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
      File file = new File(getContext().getFilesDir(), uri.getLastPathSegment());
      return ParcelFileDescriptor.open(file, ParcelFileDescriptor.parseMode(mode));
    }

    @Override
    public String getType(Uri uri) {
      return "text/x-" + uri.getLastPathSegment();
    }

    @Override
    public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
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
}
