package dev.tapsight.lab;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;

/** `input`, with its faults: a swipe flings, %s is a space, and text beyond ASCII throws. */
final class InputCommand {
  private final Phone phone;
  private final long downTime = SystemClock.uptimeMillis();

  InputCommand(Phone phone) {
    this.phone = phone;
  }

  void run(Call call) throws Exception {
    switch (call.word(0)) {
      case "tap" -> {
        touch(MotionEvent.ACTION_DOWN, number(call, 1), number(call, 2));
        touch(MotionEvent.ACTION_UP, number(call, 1), number(call, 2));
      }
      case "swipe" -> swipe(call);
      case "motionevent" -> touch(MotionEvent.class.getField("ACTION_" + call.word(1)).getInt(null), number(call, 2), number(call, 3));
      case "keyevent" -> {
        for (String key : call.words.subList(1, call.words.size())) {
          press(key.matches("\\d+") ? Integer.parseInt(key) : KeyEvent.keyCodeFromString(key));
        }
    }

      case "text" -> {
        if (!call.word(1).matches("[ -~\t\n]*")) {
          throw new NullPointerException("Attempt to get length of null array");
        }
        for (KeyEvent event : KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD).getEvents(call.word(1).replace("%s", " ").toCharArray())) {
          inject(event);
        }
  }
  default -> call.fail(255, "Unknown command: " + call.word(0));
}
}

private static float number(Call call, int index) {
  return Float.parseFloat(call.word(index));
}

private void swipe(Call call) throws Exception {
  float duration = call.word(5).isEmpty() ? 300 : number(call, 5);
  touch(MotionEvent.ACTION_DOWN, number(call, 1), number(call, 2));
  for (float part = 0; part < 1; part = (SystemClock.uptimeMillis() - downTime) / duration) {
    touch(MotionEvent.ACTION_MOVE, number(call, 1) + (number(call, 3) - number(call, 1)) * part,
        number(call, 2) + (number(call, 4) - number(call, 2)) * part);
    Thread.sleep(8);
  }
  touch(MotionEvent.ACTION_UP, number(call, 3), number(call, 4));
}

private void touch(int action, float x, float y) throws Exception {
  MotionEvent event = MotionEvent.obtain(downTime, SystemClock.uptimeMillis(), action, x, y, 0);
  event.setSource(InputDevice.SOURCE_TOUCHSCREEN);
  inject(event);
}

private void press(int code) throws Exception {
  inject(new KeyEvent(downTime, downTime, KeyEvent.ACTION_DOWN, code, 0));
  inject(new KeyEvent(downTime, downTime, KeyEvent.ACTION_UP, code, 0));
}

private void inject(InputEvent event) throws Exception {
  if (phone.is("inject", "forbidden")) {
    throw new SecurityException("Injecting to another application requires INJECT_EVENTS permission");
  }
  Phone.onMain(() -> phone.windows.inject(event));
}
}
