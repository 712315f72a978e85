package dev.tapsight.jvm.patches;

import android.content.Context;
import android.content.Intent;
import android.hardware.Camera;
import android.hardware.Sensor;
import android.hardware.SystemSensorManager;
import android.hardware.camera2.CameraManager;
import android.media.MediaPlayer;
import android.speech.RecognizerIntent;
import android.speech.tts.TtsEngines;
import android.view.SurfaceView;
import android.view.TextureView;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.link.Replaces;
import java.util.List;

/** Says so when the app uses something that the device lacks, and then acts as a phone that lacks it. */
public final class GapPatches {
  static final String SOUND = "sound or video";
  private static final String SURFACES = "surfaces, so video, OpenGL and a camera's preview stay blank";

  private GapPatches() {}

  @Replaces("android.view.SurfaceView")
  public static void updateSurface(SurfaceView view) {
    Reports.gap(SURFACES);
  }

  @Replaces("android.view.TextureView")
  public static Object getTextureLayer(TextureView view) {
    Reports.gap(SURFACES);
    return null;
  }

  @Replaces("android.hardware.Camera")
  public static int getNumberOfCameras() {
    Reports.gap("camera");
    return 0;
  }

  @Replaces("android.hardware.Camera")
  public static Camera open() {
    Reports.gap("camera");
    return null;
  }

  @Replaces("android.hardware.camera2.CameraManager")
  public static String[] getCameraIdList(CameraManager cameras) {
    Reports.gap("camera");
    return new String[0];
  }

  @Replaces("android.media.MediaPlayer")
  public static void start(MediaPlayer player) {
    Reports.gap(SOUND);
  }

  /** `OtherApps` answers this broadcast. */
  @Replaces("android.speech.RecognizerIntent")
  public static Intent getVoiceDetailsIntent(Context context) {
    Reports.gap("speech recognizer");
    return new Intent(RecognizerIntent.ACTION_GET_LANGUAGE_DETAILS).setPackage("android");
  }

  @Replaces("android.speech.SpeechRecognizer")
  public static boolean isRecognitionAvailable(Context context) {
    Reports.gap("speech recognizer");
    return false;
  }

  /** TextToSpeech asks for this when it has found no engine by name. */
  @Replaces("android.speech.tts.TtsEngines")
  public static String getHighestRankedEngineName(TtsEngines engines) {
    Reports.gap("text-to-speech engine");
    return null;
  }

  @Replaces("android.hardware.SystemSensorManager")
  public static List<Sensor> getFullSensorList(SystemSensorManager sensors) {
    Reports.gap("motion or other sensors");
    return List.of();
  }
}
