package dev.tapsight.jvm.system;

import android.content.ClipData;
import android.content.ClipDescription;
import android.content.IClipboard;
import android.content.IOnPrimaryClipChangedListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The device's own clipboard, which has nothing to do with the machine's. */
final class Clipboard extends IClipboard.Default {
  private final List<IOnPrimaryClipChangedListener> listeners = new CopyOnWriteArrayList<>();
  private volatile ClipData clip;

  @Override
  public void setPrimaryClip(ClipData data, String name, String tag, int user, int device) {
    clip = data;
    listeners.forEach(listener -> Phone.call(listener::dispatchPrimaryClipChanged));
  }

  @Override
  public void clearPrimaryClip(String name, String tag, int user, int device) {
    setPrimaryClip(null, name, tag, user, device);
  }

  @Override
  public ClipData getPrimaryClip(String name, String tag, int user, int device) {
    return clip;
  }

  @Override
  public ClipDescription getPrimaryClipDescription(String name, String tag, int user, int device) {
    return clip == null ? null : clip.getDescription();
  }

  @Override
  public boolean hasPrimaryClip(String name, String tag, int user, int device) {
    return clip != null;
  }

  @Override
  public boolean hasClipboardText(String name, String tag, int user, int device) {
    return clip != null && clip.getItemAt(0).getText() != null;
  }

  @Override
  public void addPrimaryClipChangedListener(
      IOnPrimaryClipChangedListener listener, String name, String tag, int user, int device) {
    listeners.add(listener);
  }

  @Override
  public void removePrimaryClipChangedListener(
      IOnPrimaryClipChangedListener listener, String name, String tag, int user, int device) {
    listeners.remove(listener);
  }
}
