package dev.tapsight.jvm.system;

import android.app.ActivityThread;
import android.app.Application;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.IPackageInstaller;
import android.content.pm.IPackageManager;
import android.content.pm.InstallSourceInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.ParceledListSlice;
import android.content.pm.ProviderInfo;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.content.pm.Signature;
import android.content.pm.SigningDetails;
import android.content.pm.SigningInfo;
import android.content.pm.pkg.FrameworkPackageUserState;
import android.content.res.Resources;
import dev.tapsight.jvm.Reports;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.robolectric.shadows.ShadowPackageParser;
import org.robolectric.util.ReflectionHelpers;

/** The package manager, which knows the one app. */
public final class Packages extends IPackageManager.Default {
  static final int DETAILS = PackageManager.GET_META_DATA | PackageManager.GET_URI_PERMISSION_PATTERNS;

  private static final FrameworkPackageUserState STATE = FrameworkPackageUserState.DEFAULT;
  private static final Set<String> FEATURES =
      Set.of(PackageManager.FEATURE_TOUCHSCREEN, PackageManager.FEATURE_FAKETOUCH,
          PackageManager.FEATURE_TOUCHSCREEN_MULTITOUCH, PackageManager.FEATURE_TOUCHSCREEN_MULTITOUCH_DISTINCT,
          PackageManager.FEATURE_WIFI, PackageManager.FEATURE_LOCATION, PackageManager.FEATURE_LOCATION_GPS,
          PackageManager.FEATURE_SCREEN_PORTRAIT, PackageManager.FEATURE_SCREEN_LANDSCAPE);

  private final Map<ComponentName, Integer> enabledSettings = new ConcurrentHashMap<>();
  private PackageParser.Package app;
  private long installTime;

  void install(Path apk) {
    // Reading a styled label needs an application, which the system's process would have.
    ReflectionHelpers.setField(ActivityThread.currentActivityThread(), "mInitialApplication", new Application() {
      @Override
      public Resources getResources() {
        return Resources.getSystem();
      }
    });
    app = ShadowPackageParser.callParsePackage(apk);
    ReflectionHelpers.setField(ActivityThread.currentActivityThread(), "mInitialApplication", null);
    installTime = apk.toFile().lastModified();
    app.setApplicationInfoCodePath(apk.toString());
    app.setApplicationInfoBaseCodePath(apk.toString());
    app.setApplicationInfoBaseResourcePath(apk.toString());
    app.applicationInfo.uid = Phone.UID;
    app.applicationInfo.versionCode = app.mVersionCode;
    app.applicationInfo.nativeLibraryDir = Phone.folder("lib").toString();
    app.applicationInfo.processName = app.packageName;
  }

  public String name() {
    return app.packageName;
  }

  int targetSdk() {
    return app.applicationInfo.targetSdkVersion;
  }

  List<String> requestedPermissions() {
    return app.requestedPermissions;
  }

  List<ProviderInfo> providers() {
    List<ProviderInfo> providers = new ArrayList<>();
    for (PackageParser.Provider provider : app.providers) {
      ProviderInfo info = getProviderInfo(provider.getComponentName(), DETAILS, 0);
      if (info != null) {
        providers.add(info);
      }
    }
    providers.sort(Comparator.comparingInt(provider -> - provider.initOrder));
    return providers;
  }

  @Override
  public PackageInfo getPackageInfo(String name, long flags, int user) {
    if (!isApp(name)) {
      return null;
    }
    Set<String> granted = Set.copyOf(app.requestedPermissions.stream().filter(Phone.PERMISSIONS::isGranted).toList());
    PackageInfo info =
        PackageParser.generatePackageInfo(app, new int[0], (int) flags, installTime, installTime, granted, STATE);
    withFolders(info.applicationInfo);
    info.signatures = new Signature[] {new Signature(name.getBytes(StandardCharsets.UTF_8))};
    info.signingInfo = new SigningInfo(new SigningDetails(info.signatures, 2, null, null));
    return info;
  }

  @Override
  public ApplicationInfo getApplicationInfo(String name, long flags, int user) {
    if (isApp(name)) {
      return withFolders(PackageParser.generateApplicationInfo(app, (int) flags | DETAILS, STATE, 0));
    }
    return SystemApps.describe(name);
  }

  @Override
  public ActivityInfo getActivityInfo(ComponentName name, long flags, int user) {
    return describe(find(app.activities, name, flags));
  }

  @Override
  public ActivityInfo getReceiverInfo(ComponentName name, long flags, int user) {
    return describe(find(app.receivers, name, flags));
  }

  @Override
  public ServiceInfo getServiceInfo(ComponentName name, long flags, int user) {
    ServiceInfo info = PackageParser.generateServiceInfo(find(app.services, name, flags), DETAILS, STATE, 0);
    if (info != null) {
      withFolders(info.applicationInfo);
    }
    return info;
  }

  @Override
  public ProviderInfo getProviderInfo(ComponentName name, long flags, int user) {
    ProviderInfo info = PackageParser.generateProviderInfo(find(app.providers, name, flags), DETAILS, STATE, 0);
    if (info != null) {
      withFolders(info.applicationInfo);
    }
    return info;
  }

  @Override
  public ProviderInfo resolveContentProvider(String authority, long flags, int user) {
    for (PackageParser.Provider provider : app.providers) {
      if (List.of(provider.info.authority.split(";")).contains(authority)) {
        return getProviderInfo(provider.getComponentName(), flags, user);
      }
    }
    return null;
  }

  @Override
  public ParceledListSlice<ResolveInfo> queryIntentActivities(Intent intent, String type, long flags, int user) {
    List<ResolveInfo> found =
        query(app.activities, intent, type, flags, (info, name) -> info.activityInfo = getActivityInfo(name, flags, 0));
    if (found.isEmpty() && OtherApps.handle(intent)) {
      found.add(OtherApps.resolveInfo());
    }
    return new ParceledListSlice<>(found);
  }

  @Override
  public ResolveInfo resolveIntent(Intent intent, String type, long flags, int user) {
    return queryIntentActivities(intent, type, flags, user).getList().stream().findFirst().orElse(null);
  }

  @Override
  public ParceledListSlice<ResolveInfo> queryIntentServices(Intent intent, String type, long flags, int user) {
    return new ParceledListSlice<>(
        query(app.services, intent, type, flags, (info, name) -> info.serviceInfo = getServiceInfo(name, flags, 0)));
  }

  @Override
  public ResolveInfo resolveService(Intent intent, String type, long flags, int user) {
    return queryIntentServices(intent, type, flags, user).getList().stream().findFirst().orElse(null);
  }

  @Override
  public ParceledListSlice<ResolveInfo> queryIntentReceivers(Intent intent, String type, long flags, int user) {
    return new ParceledListSlice<>(
        query(app.receivers, intent, type, flags, (info, name) -> info.activityInfo = getReceiverInfo(name, flags, 0)));
  }

  @Override
  public ParceledListSlice<PackageInfo> getInstalledPackages(long flags, int user) {
    return new ParceledListSlice<>(new ArrayList<>(List.of(getPackageInfo(name(), flags, user))));
  }

  @Override
  public ParceledListSlice<ApplicationInfo> getInstalledApplications(long flags, int user) {
    return new ParceledListSlice<>(new ArrayList<>(List.of(getApplicationInfo(name(), flags, user))));
  }

  @Override
  public IPackageInstaller getPackageInstaller() {
    return new IPackageInstaller.Default();
  }

  @Override
  public boolean hasSystemFeature(String name, int version) {
    return name != null && FEATURES.contains(name);
  }

  @Override
  public void setComponentEnabledSetting(ComponentName name, int state, int flags, int user, String caller) {
    enabledSettings.put(name, state);
  }

  @Override
  public int getComponentEnabledSetting(ComponentName name, int user) {
    return enabledSettings.getOrDefault(name, PackageManager.COMPONENT_ENABLED_STATE_DEFAULT);
  }

  @Override
  public InstallSourceInfo getInstallSourceInfo(String name, int user) {
    return new InstallSourceInfo(null, null, null, null, null, 0);
  }

  @Override
  public int getPackageUid(String name, long flags, int user) {
    return isApp(name) ? Phone.UID : -1;
  }

  @Override
  public String[] getPackagesForUid(int uid) {
    return uid == Phone.UID ? new String[] {name()} : null;
  }

  @Override
  public String getNameForUid(int uid) {
    return uid == Phone.UID ? name() : null;
  }

  @Override
  public int getTargetSdkVersion(String name) {
    return isApp(name) ? targetSdk() : -1;
  }

  @Override
  public String getPermissionControllerPackageName() {
    return SystemApps.PERMISSIONS;
  }

  @Override
  public int checkPermission(String permission, String name, int user) {
    return Phone.PERMISSIONS.check(permission);
  }

  private boolean isApp(String name) {
    if ("com.google.android.gms".equals(name)) {
      Reports.log("info", "tapsight", "the app has looked for Google Play services, which this device lacks");
    }
    return name().equals(name);
  }

  private ActivityInfo describe(PackageParser.Activity activity) {
    ActivityInfo info = PackageParser.generateActivityInfo(activity, DETAILS, STATE, 0);
    if (info != null) {
      withFolders(info.applicationInfo);
    }
    return info;
  }

  private static ApplicationInfo withFolders(ApplicationInfo info) {
    info.dataDir = Phone.folder("app").toString();
    info.credentialProtectedDataDir = info.dataDir;
    info.deviceProtectedDataDir = Phone.folder("device").toString();
    return info;
  }

  private <C extends PackageParser.Component<?>> C find(List<C> components, ComponentName name, long flags) {
    for (C component : components) {
      if (component.getComponentName().equals(name) && isListed(component, flags)) {
        return component;
      }
    }
    return null;
  }

  private boolean isListed(PackageParser.Component<?> component, long flags) {
    int setting = getComponentEnabledSetting(component.getComponentName(), 0);
    if ((flags & PackageManager.MATCH_DISABLED_COMPONENTS) != 0
        || setting == PackageManager.COMPONENT_ENABLED_STATE_ENABLED) {
      return true;
    }
    if (setting != PackageManager.COMPONENT_ENABLED_STATE_DEFAULT) {
      return false;
    }
    if (component instanceof PackageParser.Activity activity) {
      return activity.info.enabled;
    }
    return component instanceof PackageParser.Service service ? service.info.enabled
                                                              : ((PackageParser.Provider) component).info.enabled;
  }

  private List<ResolveInfo> query(List<? extends PackageParser.Component<?>> components, Intent intent, String type,
      long flags, BiConsumer<ResolveInfo, ComponentName> describe) {
    List<ResolveInfo> found = new ArrayList<>();
    for (PackageParser.Component<?> component : components) {
      ResolveInfo info = isListed(component, flags) ? match(component, intent, type, flags) : null;
      if (info != null) {
        describe.accept(info, component.getComponentName());
        found.add(info);
      }
    }
    found.sort(Comparator.comparingInt(info -> - info.priority));
    return found;
  }

  private ResolveInfo match(PackageParser.Component<?> component, Intent intent, String type, long flags) {
    if (intent.getComponent() != null) {
      return intent.getComponent().equals(component.getComponentName()) ? new ResolveInfo() : null;
    }
    if (intent.getPackage() != null && !intent.getPackage().equals(name())) {
      return null;
    }
    for (PackageParser.IntentInfo filter : component.intents) {
      int match =
          filter.match(intent.getAction(), type, intent.getScheme(), intent.getData(), intent.getCategories(), "");
      if (match >= 0 && ((flags & PackageManager.MATCH_DEFAULT_ONLY) == 0 || filter.hasDefault)) {
        ResolveInfo info = new ResolveInfo();
        info.match = match;
        info.filter = filter;
        info.priority = filter.getPriority();
        info.labelRes = filter.labelRes;
        info.nonLocalizedLabel = filter.nonLocalizedLabel;
        return info;
      }
    }
    return null;
  }
}
