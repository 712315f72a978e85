package dev.tapsight.agent;

import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.Context;
import android.os.Bundle;
import android.os.PersistableBundle;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;

/** Presses keys and enters text, without replacing the user's keyboard app. Only a paste uses the clipboard. */
final class Keys {
  private static final long SELECTION_TIMEOUT_MILLIS = 500;

  private final Platform platform;

  Keys(Platform platform) {
    this.platform = platform;
  }

  void press(int code, boolean control) throws Exception {
    int meta = control ? KeyEvent.META_CTRL_ON | KeyEvent.META_CTRL_LEFT_ON : 0;
    if (!send(KeyEvent.ACTION_DOWN, code, meta)) {
      throw new Refusal("the system dropped the key");
    }
    send(KeyEvent.ACTION_UP, code, meta);
  }

  /** Types with key events if every character has a key, and otherwise by setting the focused field's text. */
  void type(Link link, String text) throws Exception {
    KeyCharacterMap map = KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD);
    if (!text.matches("[ -~\t\n]*") || map.getEvents(text.toCharArray()) == null) {
      insert(link, text);
      return;
    }
    AccessibilityNodeInfo window = text.matches("(?s).+[ \n].*") ? activeRoot() : null;
    for (char character : text.toCharArray()) {
      link.checkConnected();
      // These two keys would press a button of a dialog that the earlier keys have raised.
      if (window != null && (character == ' ' || character == '\n') && !window.equals(activeRoot())) {
        throw new IllegalStateException("another window took the focus, so the rest of the text was not typed");
      }
      for (KeyEvent event : map.getEvents(new char[] {character})) {
        if (!send(event.getAction(), event.getKeyCode(), event.getMetaState())
            && event.getAction() == KeyEvent.ACTION_DOWN) {
          throw new IllegalStateException("the system dropped a key");
        }
      }
    }
  }

  private AccessibilityNodeInfo activeRoot() throws Exception {
    for (Platform.Window window : platform.windows()) {
      if (window.active) {
        return window.root;
      }
    }
    return null;
  }

  void copy(String text) throws Exception {
    Context context = platform.context();
    Object clipboard = context == null ? null : context.getSystemService(Context.CLIPBOARD_SERVICE);
    if (clipboard == null) {
      throw new Refusal("the shell has no clipboard on this device");
    }
    ClipData clip = ClipData.newPlainText("", text);
    PersistableBundle extras = new PersistableBundle();
    extras.putBoolean("com.android.systemui.SUPPRESS_CLIPBOARD_OVERLAY", true);
    clip.getDescription().setExtras(extras);
    ((ClipboardManager) clipboard).setPrimaryClip(clip);
  }

  void paste(String text) throws Exception {
    copy(text);
    AccessibilityNodeInfo field = focusedField();
    if (field != null && field.getActionList().contains(AccessibilityNodeInfo.AccessibilityAction.ACTION_PASTE)) {
      // This also returns false on a timeout, so falling back to the key could paste twice.
      field.performAction(AccessibilityNodeInfo.ACTION_PASTE);
    } else {
      press(KeyEvent.KEYCODE_PASTE, false);
    }
  }

  private boolean send(int action, int code, int meta) throws Exception {
    long now = SystemClock.uptimeMillis();
    return platform.inject(new KeyEvent(
        now, now, action, code, 0, meta, KeyCharacterMap.VIRTUAL_KEYBOARD, 0, 0, InputDevice.SOURCE_KEYBOARD));
  }

  /** Returns when the selection has taken effect, which in Compose is a frame later. */
  void selectAll(Link link) throws Exception {
    AccessibilityNodeInfo field = focusedField();
    if (field == null || !select(field, 0, textOf(field).length())) {
      press(KeyEvent.KEYCODE_A, true);
    }
    long deadline = Link.now() + SELECTION_TIMEOUT_MILLIS;
    while (field != null && field.refresh() && Link.now() < deadline
        && Math.abs(field.getTextSelectionEnd() - field.getTextSelectionStart()) < textOf(field).length()) {
      link.waitUntil(Link.now() + 16);
    }
  }

  private void insert(Link link, String text) throws Exception {
    link.checkConnected();
    AccessibilityNodeInfo field = focusedField();
    if (field == null) {
      throw new Refusal("text beyond ASCII needs a focused field");
    }
    String oldText = textOf(field);
    int anchor = clamp(field.getTextSelectionStart(), oldText);
    int caret = clamp(field.getTextSelectionEnd(), oldText);
    String before = oldText.substring(0, Math.min(anchor, caret));
    String after = oldText.substring(Math.max(anchor, caret));
    if (field.isPassword() && !(before + after).isEmpty()) {
      throw new Refusal("text beyond ASCII cannot be added to a password, only replace it");
    }
    Bundle arguments = new Bundle();
    arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, before + text + after);
    if (!field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments)) {
      throw new Refusal("the focused field takes no text beyond ASCII");
    }
    if (!after.isEmpty()) {
      // Compose takes the text a frame later, and then puts the caret at its end.
      long deadline = Link.now() + SELECTION_TIMEOUT_MILLIS;
      while (field.refresh() && textOf(field).equals(oldText) && Link.now() < deadline) {
        link.waitUntil(Link.now() + 16);
      }
      select(field, before.length() + text.length(), before.length() + text.length());
    }
  }

  private static String textOf(AccessibilityNodeInfo field) {
    return field.isShowingHintText() || field.getText() == null ? "" : field.getText().toString();
  }

  private static int clamp(int offset, String text) {
    return offset < 0 ? text.length() : Math.min(offset, text.length());
  }

  private static boolean select(AccessibilityNodeInfo field, int start, int end) {
    Bundle range = new Bundle();
    range.putInt(AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_START_INT, start);
    range.putInt(AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_END_INT, end);
    return field.performAction(AccessibilityNodeInfo.ACTION_SET_SELECTION, range);
  }

  /** Walks the tree, since findFocus stops at the view that hosts a Compose tree. */
  private AccessibilityNodeInfo focusedField() throws Exception {
    for (Platform.Window window : platform.windows()) {
      AccessibilityNodeInfo found =
          window.type == AccessibilityWindowInfo.TYPE_INPUT_METHOD ? null : focusedIn(window.root);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static AccessibilityNodeInfo focusedIn(AccessibilityNodeInfo node) {
    if (node == null || node.isFocused() && node.isEditable()) {
      return node;
    }
    AccessibilityNodeInfo found = null;
    for (int i = 0; found == null && i < node.getChildCount(); i++) {
      found = focusedIn(node.getChild(i));
    }
    return found;
  }
}
