package dev.tapsight.jvm.link;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.AndroidSdkShadowMatcher;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.LooperMode;
import org.robolectric.annotation.ResourcesMode;
import org.robolectric.annotation.SQLiteMode;
import org.robolectric.config.ConfigurationRegistry;
import org.robolectric.interceptors.AndroidInterceptors;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.InvokeDynamicSupport;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.internal.bytecode.ShadowImpl;
import org.robolectric.internal.bytecode.ShadowInfo;
import org.robolectric.internal.bytecode.ShadowInvalidator;
import org.robolectric.internal.bytecode.ShadowMap;
import org.robolectric.internal.bytecode.ShadowWrangler;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.util.ReflectionHelpers;

/** Chooses which of Robolectric's shadows run. Those that stand in for native code and hardware do. */
public final class Shadows extends ShadowWrangler {
  public static final int API_LEVEL = 35;

  /** The classes that run Android's own code, where a shadow would only record calls for a test to inspect. */
  private static final Pattern REAL_CLASSES = Pattern.compile(String.join("|",
      "android\\.(widget|preference|text\\.method|view\\.accessibility|view\\.inputmethod|window)\\..*",
      "android\\.animation\\.(?!PropertyValuesHolder).*", "com\\.android\\.internal\\.(app|policy|widget)\\..*",
      "android\\.view\\.(?!Key|InputDevice|Surface$|SurfaceControl|ThreadedRenderer|autofill|content).*",
      "android\\.content\\.(?!res\\.(Asset|Apk|String|Xml|ResourcesImpl)|Restrictions|om\\.|pm\\.(Shortcut|Launcher)).*",
      "android\\.app\\.(Activity|Alarm|Alert|Application|ContextImpl|Dialog|Instrumentation|IntentService|LoadedApk).*",
      "android\\.app\\.(Notification|PendingIntent|QueuedWork|ResourcesManager|SearchManager|Service|TabActivity).*",
      "android\\.app\\.(\\w+Dialog|job\\..*|JobSchedulerImpl|UiAutomation)", "android\\.hardware\\.display\\.Display.*",
      "android\\.os\\.(AsyncTask|CountDownTimer|Looper|Message|MessageQueue|Messenger|ResultReceiver|SystemClock)",
      "android\\.os\\.(Environment.*|StatFs)", "android\\.util\\.Log", "android\\.database\\.CursorWrapper",
      "android\\.media\\.MediaPlayer", "android\\.speech\\.tts\\..*", "android\\.text\\.(TextUtils|format\\.DateUtils)",
      "android\\.webkit\\.(MimeTypeMap|WebView|WebSettings|Js.*)",
      "android\\.graphics\\.drawable\\.(Drawable|GradientDrawable|StateListDrawable|Icon|PaintDrawable)",
      "android\\.provider\\.FontsContract", "android\\.hardware\\.(System)?SensorManager",
      "com\\.android\\.internal\\.os\\.BackgroundThread"));

  /** Their native code is in the runtime's library, though Robolectric does not use it. */
  public static final List<String> NATIVE_CLASSES = List.of("android.view.MotionEvent", "android.view.VelocityTracker");

  private static final AndroidSdkShadowMatcher MATCHER = new AndroidSdkShadowMatcher(API_LEVEL) {
    @Override
    public boolean matches(ShadowInfo shadow) {
      return super.matches(shadow) && !REAL_CLASSES.matcher(shadow.shadowedClassName).matches();
    }
  };

  private final ShadowMap map;

  private Shadows(ShadowMap map, Interceptors interceptors) {
    super(map, MATCHER, interceptors, List.of());
    this.map = map;
  }

  /** Does what Robolectric's test runner would. Call it before any of Android's code runs. */
  public static Shadows install() {
    ReflectionHelpers.setStaticField(RuntimeEnvironment.class, "apiLevel", API_LEVEL);
    ConfigurationRegistry.instance = new ConfigurationRegistry(
        Map.of(GraphicsMode.Mode.class, GraphicsMode.Mode.NATIVE, LooperMode.Mode.class, LooperMode.Mode.PAUSED,
            ResourcesMode.Mode.class, ResourcesMode.Mode.BINARY, SQLiteMode.Mode.class, SQLiteMode.Mode.NATIVE));
    Interceptors interceptors = new Interceptors(AndroidInterceptors.all());
    Shadows shadows =
        new Shadows(ShadowMap.createFromShadowProviders(List.of(new org.robolectric.Shadows())), interceptors);
    ReflectionHelpers.setStaticField(RobolectricInternals.class, "shadowInvalidator", new ShadowInvalidator());
    ReflectionHelpers.setStaticField(RobolectricInternals.class, "classHandler", shadows);
    ReflectionHelpers.setStaticField(RobolectricInternals.class, "classLoader", Shadows.class.getClassLoader());
    ReflectionHelpers.setStaticField(InvokeDynamicSupport.class, "INTERCEPTORS", interceptors);
    ReflectionHelpers.setStaticField(Shadow.class, "SHADOW_IMPL", new ShadowImpl());
    return shadows;
  }

  /** The class's own shadow, or null. */
  ShadowInfo shadowOf(Class<?> type) {
    ShadowInfo shadow = REAL_CLASSES.matcher(type.getName()).matches() ? null : map.getShadowInfo(type, MATCHER);
    try {
      if (shadow != null) {
        Class.forName(shadow.shadowClassName, false, getClass().getClassLoader()).getDeclaredMethods();
      }
      return shadow;
    } catch (ClassNotFoundException | LinkageError needsLaterAndroid) {
      return null;
    }
  }

  Method shadowMethod(Class<?> type, String name, Class<?>[] parameters) {
    return pickShadowMethod(type, name, parameters);
  }

  @Override
  public <T extends Throwable> T stripStackTrace(T throwable) {
    return throwable;
  }
}
