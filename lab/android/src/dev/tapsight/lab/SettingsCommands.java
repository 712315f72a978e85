package dev.tapsight.lab;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The commands that read and change the system's settings. Their answers are worded as Android 14's are. */
final class SettingsCommands {
  private static final List<String> SERVICES = List.of("uimode", "locale", "alarm", "location", "connectivity");
  private final Phone phone;
  private final Map<String, String> settings;
  private static final Set<String> TEST_PROVIDERS = new HashSet<>();
  private static boolean wasAirplane;

  SettingsCommands(Phone phone) {
    this.phone = phone;
    settings = phone.settings;
  }

  static boolean takes(Call call) {
    return switch (call.name) {
      case "appops" -> true;
      case "cmd" -> SERVICES.contains(call.word(0));
      case "settings" -> !call.word(2).endsWith("rotation");
      case "wm" -> "size".equals(call.word(0));
      case "dumpsys" -> List.of("location", "package", "connectivity").contains(call.word(0));
      default -> false;
    };
  }

  void run(Call call) throws Exception {
    call.print(Phone.onMain(() -> answer(call)));
  }

  /** A value of null stands for the one that a new device has. */
  private String change(String name, String value) {
    if (phone.is("refuse", name)) {
      throw new SecurityException("Permission denial: writing to settings requires WRITE_SECURE_SETTINGS");
    }
    settings.compute(name, (key, old) -> value);
    if (List.of("night", "font_scale", "size", "locale").contains(name)) {
      phone.reconfigure();
    }
    return "";
  }

  private static String unless(String usual, String value) {
    return usual.equals(value) ? null :
        value;
    }

    private String answer(Call call) {
      String command = call.name + " " + call.word(0);
      return switch ("cmd".equals(call.name) ? command + " " + call.word(1) : command) {
      case "settings get" -> settings.getOrDefault(call.word(2), "null") + "\n";
      case "settings put" -> change(call.word(2), unless("1.0", call.word(3)));
      case "settings delete" -> change(call.word(2), null) + "Deleted 1 rows\n";
      case "cmd uimode night" ->
        (call.word(2).isEmpty() ? "" : change("night", unless("no", call.word(2)))) + "Night mode: "
            + settings.getOrDefault("night", "no") + "\n";
      case "cmd locale set-app-locales" -> change("locale", unless("", call.after("--locales")));
          case "cmd locale get-app-locales"
          -> "Locales for " + call.word(2) + " for user 0 are [" + settings.getOrDefault("locale", "") + "]\n";
          case "cmd alarm set-timezone" -> change("timezone", unless("GMT", call.word(2)));
          case "cmd connectivity airplane-mode"
          -> call.word(2).isEmpty() ? settings.getOrDefault("airplane", "disable") + "d\n":
        change("airplane", unless("disable", call.word(2)));
      case "cmd location providers" -> mockLocation(call);
          case "appops get" -> settings.containsKey("mock") ? "MOCK_LOCATION: allow\n":
        "No operations.\n";
      case "appops set" -> change("mock", unless("default", call.last()));
          case "wm size"
          -> call.word(1).isEmpty()
          ? "Physical size: 1078x2399\n"
              + (settings.containsKey("size") ? "Override size: " + settings.get("size") + "\n": "")
            : change("size", unless("reset", call.word(1)));
      case "dumpsys package" -> permissions();
      case "dumpsys location" -> lastMockLocations();
      case "dumpsys connectivity" -> defaultNetwork();
      default -> throw new IllegalArgumentException("Unknown command: " + call.words);
    };
  }

  /** As on Android, a permission has a row of state only once something has set it. */
  private String permissions() {
    String camera = "android.permission.CAMERA";
    String row = "        " + camera + ": granted=" + phone.is(camera, "grant") + ", flags=[ USER_SET]\n";
    return "    requested permissions:\n      android.permission.INTERNET\n      " + camera + "\n"
        + "    install permissions:\n      android.permission.INTERNET: granted=true\n      runtime permissions:\n"
        + (phone.switches.containsKey(camera) ? row : "")
        + "        android.permission.READ_SMS: granted=true, flags=[ SYSTEM_FIXED]\n";
      }

      /** A connection outlasts the start of airplane mode by one query, or for good under `lab set wifi stays`. */
      private String defaultNetwork() {
        boolean isAirplane = settings.containsKey("airplane");
        boolean isConnected = !isAirplane || !wasAirplane || phone.is("wifi", "stays");
        wasAirplane = isAirplane;
        return "Active default network: " + (isConnected ? "100" : "none") + "\n\nCurrent Networks:\n";
      }

      private String lastMockLocations() {
        StringBuilder lines = new StringBuilder();
        for (String provider : List.of("network", "fused", "gps")) {
          if (settings.containsKey("location " + provider)) {
            lines.append("      last mock location=Location[" + provider + " " + settings.get("location " + provider)
                + " hAcc=100.0 et=+1h mock]\n");
          }
        }
        return lines.toString();
      }

      /** A test provider reports once for each command. The switch "fixes PROVIDER" counts those reports. */
      private String mockLocation(Call call) {
        if (!settings.containsKey("mock")) {
          throw new SecurityException("android from uid 2000 not allowed to perform MOCK_LOCATION");
        }
        String provider = call.word(3);
        if (call.has("add-test-provider")) {
          TEST_PROVIDERS.add(provider);
        } else if (call.has("remove-test-provider")) {
          TEST_PROVIDERS.remove(provider);
          change("location " + provider, null);
        } else if (!TEST_PROVIDERS.contains(provider)) {
          throw new IllegalArgumentException(provider + " provider is not a test provider");
        } else if (call.has("--location")) {
          change("location " + provider, call.after("--location"));
          phone.switches.merge("fixes " + provider, "1", (count, one) -> String.valueOf(Integer.parseInt(count) + 1));
        }
        return "";
      }
    }
