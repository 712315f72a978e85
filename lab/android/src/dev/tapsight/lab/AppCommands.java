package dev.tapsight.lab;

import android.net.Uri;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.ZipFile;

/** `am`, `pm`, `cmd package`, `content` and `pidof`. As on a device, `am start` reports its failures with status 0. */
final class AppCommands {
  private final Phone phone;

  AppCommands(Phone phone) {
    this.phone = phone;
  }

  void run(Call call) throws Exception {
    if ("content".equals(call.name)) {
      if (call.has("")) {
        call.fail(0, "[ERROR] No value for argument: --arg");
      } else if (call.after("--uri").equals("content://" + Phone.PERCH + ".tapsight")) {
        call.print("Result: " + phone.kit.call(call.after("--method"), call.after("--arg"), null) + "\n");
      } else {
        call.fail(0, "Error while accessing provider\njava.lang.IllegalStateException: Could not find provider");
      }
      return;
    }
    call.print(Phone.onMain(() -> answer(call)));
  }

  private String answer(Call call) throws IOException {
    String name = call.last();
    switch ("pidof".equals(call.name) ? "pidof" : call.word("cmd".equals(call.name) ? 1 : 0)) {
      case "pidof":
        return name.equals(phone.front) ? phone.pid + "\n" : "";
      case "start":
        return start(call);
      case "force-stop":
        phone.stop(name);
        return "";
      case "kill": // It does nothing to the app in front.
        phone.switches.put("killed", name.equals(phone.front) ? "" : name);
        return "";
      case "broadcast":
        phone.switches.put("broadcast", call.after("-a") + " " + call.after("-d"));
        return "Broadcasting: Intent { }\nBroadcast completed: result=0\n";
      case "query-activities": // A debug build often has a second launcher activity.
        return Phone.APPS.containsKey(name) ? "2 activities found:\n  Activity #0:\n    priority=0\n    " + name
                + "/leakcanary.internal.activity.LeakLauncherActivity\n  Activity #1:\n    priority=0\n    " + name
                + "/.Main\n"
                                            : "No activities found\n";
      case "get-current-user":
        return "0\n";
      case "list":
        if (call.has("permissions")) {
          return "Dangerous Permissions:\n\ngroup:android.permission-group.CAMERA\n  permission:android.permission.CAMERA\n";
        }
        if (!call.has("--user") && !call.has("android")) { // As on a phone with Secure Folder.
          call.fail(255, "java.lang.SecurityException: Shell does not have permission to access user 150");
          return "";
        }
        StringBuilder list = new StringBuilder();
        phone.installed.forEach((each, own) -> list.append(own || !call.has("-3") ? "package:" + each + "\n" : ""));
        return list.toString();
      case "path":
        return phone.installed.containsKey(name) ? "package:/data/app/" + name + "/base.apk\n" : "";
      case "install":
        return install(name);
      case "uninstall":
        phone.stop(name);
        return phone.installed.remove(name, true) ? "Success\n" : "Failure [DELETE_FAILED_INTERNAL_ERROR]\n";
      case "clear":
        phone.stop(name);
        phone.switches.put("cleared", name);
        return "Success\n";
      case "clear-permission-flags":
        phone.switches.put("flags", call.word(2));
        return "";
      case "grant":
      case "revoke":
        if (!"android.permission.CAMERA".equals(name)) {
          call.fail(255,
              "\nException occurred while executing 'grant':\njava.lang.SecurityException: Package " + call.word(1)
                  + " has not requested permission " + name + "\n\tat Service.grant");
        }
        if (phone.is("refuse", "grant")) {
          call.fail(
              255, "java.lang.SecurityException: Neither user 2000 nor current process has GRANT_RUNTIME_PERMISSIONS");
          return "";
        }
        phone.switches.put(name, call.word(0));
        return "";
      default:
        throw new IllegalArgumentException("Unknown command: " + call.words);
    }
  }

  private String start(Call call) {
    String link = call.after("-d");
    String name = link.startsWith("perch://") ? Phone.PERCH : call.after("-n").replace("/.Main", "");
    if (!Phone.APPS.containsKey(name)) {
      return "Starting: Intent { }\nError: Activity not started, unable to resolve Intent { dat=" + link + " }\n";
    }
    phone.switches.put("link", link);
    phone.switches.put("handler", call.after("-p"));
    phone.switches.put("seed", call.after("seed"));
    phone.launch(name, link.isEmpty() ? null : Uri.parse(link));
    return "Starting: Intent { }\nStatus: ok\nLaunchState: COLD\nActivity: " + name + "/.Main\nComplete\n";
  }

  /** The test device's APK is a zip whose entry "package" holds the name. */
  private String install(String file) {
    if (phone.switches.containsKey("install")) {
      return "Failure [" + phone.switches.get("install") + "]\n";
    }
    try (ZipFile zip = new ZipFile(file)) {
      phone.installed.put(
          new String(zip.getInputStream(zip.getEntry("package")).readAllBytes(), StandardCharsets.UTF_8), true);
      return "Success\n";
    } catch (IOException bad) {
      return "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse]\n";
    }
  }
}
