package dev.tapsight.lab;

import android.util.Log;
import dev.tapsight.apps.App;
import org.json.JSONArray;
import org.json.JSONObject;
import org.robolectric.shadows.ShadowBinder;

/** `lab`, which no real device has. Tests read the device's own record with it, and cause faults. */
final class LabCommand {
  private final Phone phone;

  LabCommand(Phone phone) {
    this.phone = phone;
  }

  void run(Call call) throws Exception {
    switch (call.word(0)) {
      case "set" -> phone.switches.put(call.word(1), call.word(2));
      case "unset" -> phone.switches.remove(call.word(1));
      case "caller" -> ShadowBinder.setCallingUid(Integer.parseInt(call.word(1)));
      case "log" -> phone.log.add(Integer.parseInt(call.word(1)), Log.ERROR, call.word(2), call.word(3));
      case "kill-agent" -> AgentProcess.killIfNamed("");
      case "freeze-agent" -> AgentProcess.SLOT.get().freeze();
      case "disturb" -> call.print(Phone.onMain(() -> new JSONArray(phone.app().disturb(call.word(1), Integer.parseInt(call.word(2)), Integer.parseInt(call.word(3)))).toString()));
      case "clickables" -> call.print(Phone.onMain(() -> Clickables.in(phone.windows.top()).toString()));
      case "rest" -> Phone.onMain(() -> {
        phone.stop(phone.front);
        return null;
      });
      case "restart" -> Phone.onMain(() -> {
        phone.stop(phone.front);
        phone.launch(Phone.PERCH, null);
        return null;
      });
      case "reset" -> Phone.onMain(() -> {
        phone.switches.clear();
        phone.settings.clear();
        ShadowBinder.setCallingUid(2000);
        App.CLICKS.clear();
        phone.stop(phone.front);
        phone.windows.rotate(0);
        phone.launch(Phone.PERCH, null);
        phone.windows.touches.clear();
        return null;
      });
      case "record" -> call.print(Phone.onMain(() -> phone.app().record()
          .put("touches", new JSONArray(phone.windows.touches)).put("clicks", new JSONArray(App.CLICKS))
          .put("switches", new JSONObject(phone.switches)).put("settings", new JSONObject(phone.settings)).put("front", phone.front).put("pid", phone.pid)
          .put("agent", AgentProcess.SLOT.get() != null).toString()));
      default -> call.fail(64, "usage: lab set|unset|caller|log|kill-agent|freeze-agent|disturb|clickables|rest|restart|reset|record");
    }
  }
}
