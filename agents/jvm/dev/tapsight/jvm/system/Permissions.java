package dev.tapsight.jvm.system;

import android.Manifest;
import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.permission.IPermissionManager;
import dev.tapsight.jvm.window.SystemScreen;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.json.JSONException;
import org.json.JSONObject;

/** The runtime permissions and their prompt. The answers are in permissions.json, which the host edits too. */
public final class Permissions extends IPermissionManager.Default {
  private static final String FILE = "permissions.json";
  private static final String PREFIX = "android.permission.";
  private static final String GRANTED = "granted";
  /** The user has refused once, so the app should explain itself. */
  private static final String DENIED = "denied";
  /** The user has refused twice, so there are no more prompts. */
  private static final String BLOCKED = "blocked";

  /** What one prompt asks for, and the permissions that it covers. */
  private static final Map<String, String> GROUPS = Map.ofEntries(Map.entry("take pictures and record video", "CAMERA"),
      Map.entry("record audio", "RECORD_AUDIO"), Map.entry("send you notifications", "POST_NOTIFICATIONS"),
      Map.entry("access this device's location", "ACCESS_(FINE|COARSE|BACKGROUND)_LOCATION"),
      Map.entry("access your contacts", "(READ|WRITE)_CONTACTS|GET_ACCOUNTS"),
      Map.entry("access your calendar", "(READ|WRITE)_CALENDAR"),
      Map.entry("make and manage phone calls", "CALL_PHONE|READ_PHONE_(STATE|NUMBERS)|ANSWER_PHONE_CALLS|USE_SIP"),
      Map.entry("access your call logs", "(READ|WRITE)_CALL_LOG"),
      Map.entry("send and view SMS messages", "(SEND|READ|RECEIVE)_(SMS|MMS)"),
      Map.entry("access photos, videos, music and files",
          "(READ|WRITE)_EXTERNAL_STORAGE|READ_MEDIA_\\w+|ACCESS_MEDIA_LOCATION"),
      Map.entry(
          "find and connect to nearby devices", "BLUETOOTH_(SCAN|CONNECT|ADVERTISE)|NEARBY_WIFI_DEVICES|UWB_RANGING"),
      Map.entry("access your physical activity", "ACTIVITY_RECOGNITION|BODY_SENSORS\\w*"));

  /** Whether the manifest asks for it and, if it needs a prompt, the user has agreed. */
  public boolean isGranted(String permission) {
    if (!Phone.PACKAGES.requestedPermissions().contains(permission)) {
      return false;
    }
    if (Manifest.permission.MANAGE_EXTERNAL_STORAGE.equals(permission)) {
      return GRANTED.equals(answers().optString(permission));
    }
    return groupOf(permission) == null || Phone.PACKAGES.targetSdk() < 23
        || GRANTED.equals(answers().optString(permission));
  }

  int check(String permission) {
    return isGranted(permission) ? PackageManager.PERMISSION_GRANTED : PackageManager.PERMISSION_DENIED;
  }

  @Override
  public int checkPermission(String name, String permission, String device, int user) {
    return check(permission);
  }

  @Override
  public boolean shouldShowRequestPermissionRationale(String name, String permission, int device, int user) {
    return DENIED.equals(answers().optString(permission));
  }

  /** Returns the next prompt of a request. If there is none, it finishes the request and returns null. */
  SystemScreen prompt(ActivityRecord request, List<String> answeredGroups) {
    String[] asked = request.intent.getStringArrayExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES);
    for (String permission : asked) {
      String group = groupOf(permission);
      if (group != null && !answeredGroups.contains(group) && !isGranted(permission)
          && Phone.PACKAGES.requestedPermissions().contains(permission)
          && !BLOCKED.equals(answers().optString(permission))) {
        SystemScreen screen =
            new SystemScreen(SystemApps.PERMISSIONS, "Allow " + Launcher.appLabel() + " to " + group + "?", true);
        Runnable next = () -> {
          answeredGroups.add(group);
          request.show(prompt(request, answeredGroups));
        };
        List<String> covered = Arrays.stream(asked).filter(name -> group.equals(groupOf(name))).toList();
        screen.addButton("Allow", () -> answer(covered, true, next));
        screen.addButton("Don’t allow", () -> answer(covered, false, next));
        screen.onBack(next);
        return screen;
      }
    }
    Phone.TASKS.finish(request, Activity.RESULT_OK,
        new Intent(PackageManager.ACTION_REQUEST_PERMISSIONS)
            .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES, asked)
            .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS,
                Arrays.stream(asked).mapToInt(this::check).toArray()));
    return null;
  }

  /** The page of Settings where the user grants access to all files, which has no prompt. */
  SystemScreen allFilesScreen(ActivityRecord request) {
    List<String> permission = List.of(Manifest.permission.MANAGE_EXTERNAL_STORAGE);
    Runnable close = () -> Phone.TASKS.finish(request, Activity.RESULT_CANCELED, null);
    SystemScreen screen =
        new SystemScreen(SystemApps.PERMISSIONS, "Allow " + Launcher.appLabel() + " to manage all files?", false);
    screen.addButton("Allow", () -> answer(permission, true, close));
    screen.addButton("Don’t allow", () -> answer(permission, false, close));
    screen.onBack(close);
    return screen;
  }

  private void answer(List<String> permissions, boolean allows, Runnable next) {
    JSONObject answers = answers();
    try {
      for (String permission : permissions) {
        String refusal = answers.has(permission) ? BLOCKED : DENIED;
        answers.put(permission, allows ? GRANTED : refusal);
      }
    } catch (JSONException impossible) {
      throw new IllegalStateException(impossible);
    }
    Phone.save(FILE, answers.toString().getBytes(StandardCharsets.UTF_8));
    next.run();
  }

  private static JSONObject answers() {
    byte[] saved = Phone.load(FILE);
    try {
      return saved == null ? new JSONObject() : new JSONObject(new String(saved, StandardCharsets.UTF_8));
    } catch (JSONException damaged) {
      return new JSONObject();
    }
  }

  /** Null for a permission that needs no prompt. */
  private static String groupOf(String permission) {
    for (Map.Entry<String, String> group : GROUPS.entrySet()) {
      if (permission.startsWith(PREFIX) && permission.substring(PREFIX.length()).matches(group.getValue())) {
        return group.getKey();
      }
    }
    return null;
  }
}
