package dev.tapsight.probe;

import android.Manifest;
import android.app.Activity;
import android.app.AlarmManager;
import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.PendingIntent;
import android.app.job.JobInfo;
import android.app.job.JobScheduler;
import android.content.BroadcastReceiver;
import android.content.ComponentName;
import android.content.ContentResolver;
import android.content.Context;
import android.content.Intent;
import android.content.ServiceConnection;
import android.content.res.Configuration;
import android.database.DatabaseUtils;
import android.database.sqlite.SQLiteDatabase;
import android.media.audiofx.Equalizer;
import android.media.audiofx.Visualizer;
import android.net.ConnectivityManager;
import android.net.Uri;
import android.net.wifi.WifiManager;
import android.os.Binder;
import android.os.Environment;
import android.os.IBinder;
import android.os.storage.StorageManager;
import android.provider.Settings;
import android.security.keystore.KeyGenParameterSpec;
import android.security.keystore.KeyProperties;
import android.speech.RecognizerIntent;
import android.util.Xml;
import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.URL;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.spec.GCMParameterSpec;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Each public method is a trial, which a link names. */
public final class Trials {
  private static int staticCount;
  private final Activity activity;
  private final String argument;

  Trials(Activity activity, String argument) {
    this.activity = activity;
    this.argument = argument;
  }

  void run(String name) {
    try {
      Trials.class.getMethod(name).invoke(this);
    } catch (InvocationTargetException thrown) {
      throw new IllegalStateException(thrown.getCause());
    } catch (ReflectiveOperationException unknown) {
      Probe.show("No trial " + name);
    }
  }

  /** Counts its runs in a database, and in this process. */
  public void count() {
    try (SQLiteDatabase database = activity.openOrCreateDatabase("runs", Context.MODE_PRIVATE, null)) {
      database.execSQL("CREATE TABLE IF NOT EXISTS runs(id INTEGER)");
      database.execSQL("INSERT INTO runs VALUES(1)");
      Probe.show("Stored " + DatabaseUtils.queryNumEntries(database, "runs") + ", static " + ++staticCount);
    }
  }

  public void read() {
    attempt(() -> "Read " + new String(Files.readAllBytes(Paths.get(argument)), "UTF-8"));
  }

  public void list() {
    attempt(() -> "Listed " + Files.list(Paths.get(argument)).count());
  }

  public void write() {
    attempt(() -> "Wrote " + Files.write(activity.getFilesDir().toPath().resolve(argument), new byte[1]).getFileName());
  }

  public void link() {
    attempt(()
                -> "Linked "
            + Files.createSymbolicLink(new File(activity.getFilesDir(), "link").toPath(), Paths.get(argument)));
  }

  public void cat() {
    attempt(() -> "Printed " + textOf(new ProcessBuilder("/bin/cat", argument).start().getInputStream()));
  }

  public void variable() {
    Probe.show("Variable " + System.getenv(argument));
  }

  /** Java 17 has these sockets, though Android's API does not. */
  public void socket() {
    attempt(()
                -> "Made "
            + SocketChannel.class.getMethod("open", ProtocolFamily.class)
                  .invoke(null, StandardProtocolFamily.valueOf("UNIX")));
  }

  public void get() {
    attempt(() -> "Got " + textOf(new URL(argument).openStream()));
  }

  public void post() {
    Request request =
        new Request.Builder()
            .url(argument)
            .post(RequestBody.create("{\"item\":7,\"password\":\"hunter2\"}", MediaType.get("application/json")))
            .build();
    attempt(() -> "Posted " + new OkHttpClient().newCall(request).execute().body().string());
  }

  public void service() {
    activity.startService(new Intent(activity, Components.Worker.class));
  }

  public void bind() {
    activity.bindService(new Intent(activity, Components.Worker.class), new ServiceConnection() {
      @Override
      public void onServiceConnected(ComponentName name, IBinder service) {
        Probe.show(((Binder) service).getInterfaceDescriptor());
      }

      @Override
      public void onServiceDisconnected(ComponentName name) {}
    }, Context.BIND_AUTO_CREATE);
  }

  public void broadcast() {
    activity.sendBroadcast(new Intent(activity, Components.Receiver.class).setAction("ping"));
  }

  public void alarm() {
    Intent ring = new Intent(activity, Components.Receiver.class).setAction("alarm");
    activity.getSystemService(AlarmManager.class)
        .set(AlarmManager.RTC, System.currentTimeMillis() + 100,
            PendingIntent.getBroadcast(activity, 0, ring, PendingIntent.FLAG_IMMUTABLE));
  }

  public void job() {
    activity.getSystemService(JobScheduler.class)
        .schedule(
            new JobInfo.Builder(7, new ComponentName(activity, Components.Job.class)).setOverrideDeadline(0).build());
  }

  public void provider() {
    Probe.show("Type " + activity.getContentResolver().getType(Uri.parse("content://dev.tapsight.probe/note")));
  }

  /** Writes and reads a file through the provider. */
  public void stream() {
    Uri note = Uri.parse("content://dev.tapsight.probe/note");
    attempt(() -> {
      try (OutputStream output = activity.getContentResolver().openOutputStream(note)) {
        output.write("Milk".getBytes("UTF-8"));
      }
      return "Streamed " + textOf(activity.getContentResolver().openInputStream(note));
    });
  }

  public void notification() {
    NotificationManager manager = activity.getSystemService(NotificationManager.class);
    manager.createNotificationChannel(new NotificationChannel("news", "News", NotificationManager.IMPORTANCE_DEFAULT));
    Intent open = new Intent(Intent.ACTION_VIEW, Uri.parse("probe://provider"), activity, Probe.class);
    manager.notify(1,
        new Notification.Builder(activity, "news")
            .setSmallIcon(android.R.drawable.star_on)
            .setContentTitle("Order shipped")
            .setContentText("It arrives on Monday")
            .setContentIntent(PendingIntent.getActivity(activity, 0, open, PendingIntent.FLAG_IMMUTABLE))
            .build());
    Probe.show("Notified");
  }

  public void permission() {
    activity.requestPermissions(new String[] {Manifest.permission.CAMERA}, 1);
  }

  public void files() {
    if (Environment.isExternalStorageManager()) {
      Probe.show("Manages all files");
    } else {
      activity.startActivity(new Intent(Settings.ACTION_MANAGE_ALL_FILES_ACCESS_PERMISSION));
    }
  }

  public void xml() throws SAXException {
    Xml.parse("<!DOCTYPE rate SYSTEM 'absent.dtd'><bank:rate xmlns:bank='b' value='1.25'/>", new DefaultHandler() {
      @Override
      public void startElement(String space, String name, String fullName, Attributes attributes) {
        Probe.show("Parsed " + name + " " + attributes.getValue("value"));
      }
    });
  }

  public void result() {
    activity.startActivityForResult(new Intent(activity, Screens.Form.class), 1);
  }

  public void page() {
    activity.startActivity(new Intent(activity, Screens.Page.class).putExtra("url", argument));
  }

  public void configuration() {
    Configuration current = activity.getResources().getConfiguration();
    Probe.show(current.getLocales().toLanguageTags() + " " + current.fontScale + " " + current.screenWidthDp + " "
        + (current.isNightModeActive() ? "dark " : "light ") + TimeZone.getDefault().getID());
  }

  /** Encrypts and signs with keys from the key store, which it makes only once. */
  public void keys() {
    attempt(() -> {
      KeyStore store = KeyStore.getInstance("AndroidKeyStore");
      store.load(null);
      boolean isNew = !store.containsAlias("secret");
      if (isNew) {
        KeyGenerator secrets = KeyGenerator.getInstance("AES", "AndroidKeyStore");
        secrets.init(new KeyGenParameterSpec.Builder("secret", KeyProperties.PURPOSE_ENCRYPT).build());
        secrets.generateKey();
        KeyPairGenerator pairs = KeyPairGenerator.getInstance("EC", "AndroidKeyStore");
        pairs.initialize(new KeyGenParameterSpec.Builder("pair", KeyProperties.PURPOSE_SIGN).build());
        pairs.generateKeyPair();
      }
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, ((KeyStore.SecretKeyEntry) store.getEntry("secret", null)).getSecretKey());
      byte[] sealed = cipher.doFinal(new byte[] {4, 2});
      cipher.init(Cipher.DECRYPT_MODE, store.getKey("secret", null), new GCMParameterSpec(128, cipher.getIV()));
      Signature signature = Signature.getInstance("SHA256withECDSA");
      signature.initSign(((KeyStore.PrivateKeyEntry) store.getEntry("pair", null)).getPrivateKey());
      byte[] signed = signature.sign();
      signature.initVerify(store.getCertificate("pair"));
      Cipher.getInstance("AES/CBC/PKCS7Padding");
      return (isNew ? "New keys " : "Old keys ") + Arrays.toString(cipher.doFinal(sealed)) + " "
          + signature.verify(signed);
    });
  }

  /** What the system has none of is an empty collection, never null. */
  public void nothing() {
    Probe.show(List.of(activity.getSystemService(NotificationManager.class).getAutomaticZenRules(),
        activity.getSystemService(NotificationManager.class).getNotificationChannelGroups(),
        activity.getContentResolver().getPersistedUriPermissions(), ContentResolver.getSyncAdapterTypes().length,
        activity.getPackageManager().getPackageInstaller().getMySessions(),
        activity.getSystemService(WifiManager.class).getScanResults()));
  }

  public void network() {
    ConnectivityManager networks = activity.getSystemService(ConnectivityManager.class);
    Probe.show(networks.getActiveNetworkInfo().getTypeName() + " " + networks.getActiveNetworkInfo().getState()
        + ", mobile " + networks.getNetworkInfo(ConnectivityManager.TYPE_MOBILE).getState());
  }

  public void volume() {
    Probe.show("Volume " + activity.getSystemService(StorageManager.class).getPrimaryStorageVolume().getState());
  }

  public void equalizer() {
    Equalizer equalizer = new Equalizer(0, 1);
    equalizer.setBandLevel(equalizer.getBand(1_000_000), equalizer.getBandLevelRange()[1]);
    Probe.show("Levels " + Arrays.toString(equalizer.getProperties().bandLevels) + ", captures "
        + Visualizer.getCaptureSizeRange()[1]);
  }

  public void speech() {
    activity.sendOrderedBroadcast(RecognizerIntent.getVoiceDetailsIntent(activity), null, new BroadcastReceiver() {
      @Override
      public void onReceive(Context context, Intent intent) {
        Probe.show("Languages " + getResultExtras(false).get(RecognizerIntent.EXTRA_SUPPORTED_LANGUAGES));
      }
    }, null, Activity.RESULT_OK, null, null);
  }

  public void library() {
    System.loadLibrary("sqlcipher");
  }

  public void exit() {
    System.exit(3);
  }

  private static String textOf(InputStream stream) {
    return new Scanner(stream, "UTF-8").useDelimiter("\\A").next();
  }

  private static void attempt(Callable<String> work) {
    new Thread(() -> {
      try {
        Probe.show(work.call());
      } catch (Exception refused) {
        Probe.show("Failed with " + (refused instanceof InvocationTargetException ? refused.getCause() : refused));
      }
    }).start();
  }
}
