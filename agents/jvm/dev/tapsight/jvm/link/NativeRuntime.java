package dev.tapsight.jvm.link;

import android.graphics.Typeface;
import android.text.Hyphenator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.nativeruntime.DefaultNativeRuntimeLoader;
import org.robolectric.pluginapi.NativeRuntimeLoader;
import org.robolectric.util.ReflectionHelpers;

/** Loads Android's graphics and SQLite from the files that {@link Linker} has unpacked. */
public final class NativeRuntime extends DefaultNativeRuntimeLoader {
  private NativeRuntime() {}

  /** Robolectric's own loader would copy 170 MB of fonts and data at each start. */
  public static void load(Path folder) {
    NativeRuntime loader = new NativeRuntime();
    ReflectionHelpers
        .<AtomicReference<NativeRuntimeLoader>>getStaticField(DefaultNativeRuntimeLoader.class, "nativeRuntimeLoader")
        .set(loader);
    loaded.set(true);
    RuntimeEnvironment.setAndroidFrameworkJarPath(folder.resolve("framework-res.apk"));
    List<String> core = new ArrayList<>(CORE_CLASS_NATIVES);
    core.addAll(Shadows.NATIVE_CLASSES);
    System.setProperty("robolectric.nativeruntime.fontdir", folder.resolve("fonts") + "/");
    System.setProperty("icu.data.path", folder.resolve("icu/icudt75l.dat").toString());
    System.setProperty("icu.locale.default", Locale.getDefault().toLanguageTag());
    System.setProperty("use_base_native_hostruntime", "true");
    System.setProperty("core_native_classes", String.join(",", core));
    System.setProperty("graphics_native_classes", String.join(",", GRAPHICS_CLASS_NATIVES));
    System.setProperty("method_binding_format", METHOD_BINDING_FORMAT);
    System.load(folder.resolve("native/" + platformFolder()).resolve(libraryName()).toString());
    loader.invokeDeferredStaticInitializers();
    setNativeSystemProperty("ro.hyphen.data.dir", folder.resolve("hyphen-data").toString());
    Typeface.loadPreinstalledSystemFontMap();
    Hyphenator.init();
  }

  static String platformFolder() {
    String system = System.getProperty("os.name").startsWith("Mac") ? "mac" : "linux";
    return system + "/" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }
}
