package dev.tapsight.agent;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * Every member that the agent reaches by reflection, with the API levels that have it. The rest of the agent is
 * compiled against API 26. A test checks each row against the framework's jars, so nothing may be reflected outside
 * this table.
 */
enum Hidden {
  CONNECTION(26, 99, "android.app.UiAutomationConnection <init>()"),
  AUTOMATION(26, 99, "android.app.UiAutomation <init>(android.os.Looper,android.app.IUiAutomationConnection)"),
  CONNECT(26, 99, "android.app.UiAutomation connect(int)"),
  CONNECTION_ID(33, 33, "android.app.UiAutomation getConnectionId()"),
  CLIENT(26, 33, "android.view.accessibility.AccessibilityInteractionClient getInstance()"),
  CLEAR_CACHE_26(26, 32, "android.view.accessibility.AccessibilityInteractionClient clearCache()"),
  CLEAR_CACHE_33(33, 33, "android.view.accessibility.AccessibilityInteractionClient clearCache(int)"),
  CLEAR_CACHE_34(34, 99, "android.app.UiAutomation clearCache()"),
  INPUT_26(26, 33, "android.hardware.input.InputManager getInstance()"),
  INJECT_26(26, 33, "android.hardware.input.InputManager injectInputEvent(android.view.InputEvent,int)"),
  INPUT_34(34, 99, "android.hardware.input.InputManagerGlobal getInstance()"),
  INJECT_34(34, 99, "android.hardware.input.InputManagerGlobal injectInputEvent(android.view.InputEvent,int)"),
  DISPLAYS(26, 99, "android.hardware.display.DisplayManagerGlobal getInstance()"),
  REAL_DISPLAY(26, 99, "android.hardware.display.DisplayManagerGlobal getRealDisplay(int)"),
  SOURCE_ID(26, 99, "android.view.accessibility.AccessibilityNodeInfo getSourceNodeId()"),
  IS_HEADING(28, 99, "android.view.accessibility.AccessibilityNodeInfo isHeading()"),
  TOOLTIP(28, 99, "android.view.accessibility.AccessibilityNodeInfo getTooltipText()"),
  WINDOW_REGION(
      30, 99, "android.view.accessibility.AccessibilityWindowInfo getRegionInScreen(android.graphics.Region)"),
  STATE_DESCRIPTION(30, 99, "android.view.accessibility.AccessibilityNodeInfo getStateDescription()"),

  THREAD(26, 99, "android.app.ActivityThread <init>()"),
  CURRENT_THREAD(26, 99, "android.app.ActivityThread sCurrentActivityThread"),
  IS_SYSTEM_THREAD(26, 99, "android.app.ActivityThread mSystemThread"),
  CONTROLLER(31, 99, "android.app.ConfigurationController <init>(android.app.ActivityThreadInternal)"),
  THREAD_CONTROLLER(31, 99, "android.app.ActivityThread mConfigurationController"),
  BINDING(26, 99, "android.app.ActivityThread$AppBindData <init>()"),
  BINDING_INFO(26, 99, "android.app.ActivityThread$AppBindData appInfo"),
  THREAD_BINDING(26, 99, "android.app.ActivityThread mBoundApplication"),
  THREAD_APPLICATION(26, 99, "android.app.ActivityThread mInitialApplication"),
  SYSTEM_CONTEXT(26, 99, "android.app.ActivityThread getSystemContext()"),
  BASE_CONTEXT(26, 99, "android.content.ContextWrapper mBase"),
  CLIPBOARD_CONTEXT(26, 99, "android.content.ClipboardManager mContext"),

  ACTIVITY_SERVICE(26, 99, "android.app.ActivityManager getService()"),
  OPEN_PROVIDER_26(
      26, 28, "android.app.IActivityManager getContentProviderExternal(java.lang.String,int,android.os.IBinder)"),
  OPEN_PROVIDER_29(29, 99,
      "android.app.IActivityManager "
          + "getContentProviderExternal(java.lang.String,int,android.os.IBinder,java.lang.String)"),
  CLOSE_PROVIDER(
      26, 99, "android.app.IActivityManager removeContentProviderExternal(java.lang.String,android.os.IBinder)"),
  HELD_PROVIDER(26, 99, "android.app.ContentProviderHolder provider"),
  CALL_26(26, 28,
      "android.content.IContentProvider call(java.lang.String,java.lang.String,java.lang.String,android.os.Bundle)"),
  CALL_29(29, 29,
      "android.content.IContentProvider "
          + "call(java.lang.String,java.lang.String,java.lang.String,java.lang.String,android.os.Bundle)"),
  CALL_30(30, 30,
      "android.content.IContentProvider call(java.lang.String,java.lang.String,java.lang.String,java.lang.String,"
          + "java.lang.String,android.os.Bundle)"),
  CALL_31(31, 99,
      "android.content.IContentProvider call(android.content.AttributionSource,java.lang.String,java.lang.String,"
          + "java.lang.String,android.os.Bundle)"),
  ATTRIBUTION(31, 99, "android.content.AttributionSource <init>(int,java.lang.String,java.lang.String)");

  private final int minApi;
  private final int maxApi;
  private final String signature;
  private volatile AccessibleObject member;

  Hidden(int minApi, int maxApi, String signature) {
    this.minApi = minApi;
    this.maxApi = maxApi;
    this.signature = signature;
  }

  /** Prints the table, for the test that checks it. */
  public static void main(String[] arguments) {
    for (Hidden row : values()) {
      System.out.println(row.minApi + " " + row.maxApi + " " + row.signature);
    }
  }

  boolean exists() {
    return minApi <= android.os.Build.VERSION.SDK_INT && android.os.Build.VERSION.SDK_INT <= maxApi;
  }

  /** Calls a method or, with a null receiver, a static method or a constructor. Rethrows the callee's exception. */
  Object call(Object receiver, Object... arguments) throws Exception {
    try {
      return resolve() instanceof Method ? ((Method) resolve()).invoke(receiver, arguments)
                                         : ((Constructor<?>) resolve()).newInstance(arguments);
    } catch (InvocationTargetException wrapped) {
      throw wrapped.getCause() instanceof Exception ? (Exception) wrapped.getCause() : wrapped;
    }
  }

  /** Sets a field, if it exists, of a phone maker's own class. The table cannot list those, since no jar has them. */
  static void setIfPresent(Object holder, String name, Object value) throws IllegalAccessException {
    for (Field field : holder.getClass().getDeclaredFields()) {
      if (field.getName().equals(name)) {
        field.setAccessible(true);
        field.set(holder, value);
      }
    }
  }

  Object get(Object holder) throws ReflectiveOperationException {
    return ((Field) resolve()).get(holder);
  }

  void set(Object holder, Object value) throws ReflectiveOperationException {
    ((Field) resolve()).set(holder, value);
  }

  private AccessibleObject resolve() throws ReflectiveOperationException {
    if (member == null) {
      String[] words = signature.split("[ (,)]");
      Class<?> owner = Class.forName(words[0]);
      Class<?>[] types = new Class<?>[ words.length - 2 ];
      for (int i = 0; i < types.length; i++) {
        types[i] = "int".equals(words[i + 2]) ? int.class : Class.forName(words[i + 2]);
      }
      AccessibleObject found;
      if (!signature.endsWith(")")) {
        found = owner.getDeclaredField(words[1]);
      } else if ("<init>".equals(words[1])) {
        found = owner.getDeclaredConstructor(types);
      } else {
        found = owner.getDeclaredMethod(words[1], types);
      }
      found.setAccessible(true);
      member = found;
    }
    return member;
  }
}
