package dev.tapsight.lab;

import android.graphics.Bitmap;
import java.io.ByteArrayOutputStream;
import java.util.Map;

/** `getprop`, `wm`, `settings`, `dumpsys` and `screencap`. */
final class SystemCommands {
  private static final String INNER_DISPLAY = "4619827677550801152";

  private final Phone phone;

  SystemCommands(Phone phone) {
    this.phone = phone;
  }

  void run(Call call) throws Exception {
    if ("screencap".equals(call.name)) {
      screencap(call);
    } else {
      call.print(Phone.onMain(() -> answer(call)));
    }
  }

  private String answer(Call call) {
    if ("getprop".equals(call.name)) {
      return Map.of("ro.build.version.sdk", phone.switches.getOrDefault("api", "34"), "ro.build.version.release", "14",
                    "sys.boot_completed", phone.switches.getOrDefault("booted", "1"), "ro.product.manufacturer",
                    "tapsight", "ro.product.model", "Test device", "ro.product.cpu.abi", "x86_64",
                    "ro.boot.qemu.avd_name", phone.switches.getOrDefault("avd", ""), "persist.sys.timezone",
                    phone.settings.getOrDefault("timezone", "GMT"), "ro.product.locale", "en-US")
                 .getOrDefault(call.word(0), "")
          + "\n";
    }
    String focus = phone.is("anr", "shown") ? "Application Not Responding: " + phone.front
                                            : phone.front + "/" + phone.front + ".Main";
    switch (call.name + " " + call.word(0)) {
      case "wm density":
        return "Physical density: 480\nOverride density: 420\n";
      case "wm dismiss-keyguard":
        if (!phone.is("lock", "pin")) {
          phone.switches.remove("screen", "locked");
        }
        return "";
      case "wm user-rotation":
      case "wm set-user-rotation":
      case "settings put":
        phone.switches.put("changed", String.join(" ", call.words));
        if (!call.has("accelerometer_rotation")) {
          phone.windows.rotate(Integer.parseInt(call.last()));
        }
        return "";
      case "dumpsys power":
        return "  mWakefulness=" + (phone.is("screen", "off") ? "Asleep" : "Awake") + "\n";
      case "dumpsys activity":
        return "    mKeyguardShowing=" + phone.switches.containsKey("screen") + "\n";
      case "dumpsys window":
        return "  mCurrentFocus=Window{1a2b u0 " + focus + "}\n  mFocusedApp=ActivityRecord{3c4d u0 " + phone.front
            + "/.Main t7}\n";
      case "dumpsys display":
        return "  mViewports=[DisplayViewport{type=INTERNAL, valid=true, isActive=false, displayId=3, uniqueId='local:7', "
            + "orientation=0}, DisplayViewport{type=INTERNAL, valid=true, isActive=true, displayId=0, uniqueId='local:"
            + INNER_DISPLAY + "', orientation=" + Windows.display().getRotation() + "}]\n";
      default:
        throw new IllegalArgumentException("Unknown command: " + call.words);
    }
  }

  private void screencap(Call call) throws Exception {
    Bitmap picture = Phone.onMain(phone.windows::screenshot);
    if (phone.is("displays", "2") && !call.after("-d").equals(INNER_DISPLAY)) {
      call.fail(0, "[Warning] Multiple displays were found, but no display id was specified!");
      picture = Bitmap.createBitmap(100, 200, Bitmap.Config.ARGB_8888);
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    picture.compress(Bitmap.CompressFormat.PNG, 100, file);
    call.write(1, file.toByteArray());
  }
}
