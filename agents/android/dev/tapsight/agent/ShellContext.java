package dev.tapsight.agent;

import android.app.Application;
import android.content.Context;
import android.content.ContextWrapper;
import android.content.pm.ApplicationInfo;

/** A process started by app_process is not an app, but the clipboard needs a context whose package matches the uid. */
final class ShellContext extends ContextWrapper {
  static final String PACKAGE = "com.android.shell";
  static final int UID = 2000;

  private ShellContext(Context system) {
    super(system);
  }

  /** Makes this process look like the shell's own app. Call it once, on the main thread. */
  static Context create() throws Exception {
    Object thread = Hidden.THREAD.call(null);
    Hidden.CURRENT_THREAD.set(null, thread);
    Hidden.IS_SYSTEM_THREAD.set(thread, true);
    if (Hidden.CONTROLLER.exists()) {
      Hidden.THREAD_CONTROLLER.set(thread, Hidden.CONTROLLER.call(null, thread));
    }
    ApplicationInfo info = new ApplicationInfo();
    info.packageName = PACKAGE;
    Object binding = Hidden.BINDING.call(null);
    Hidden.BINDING_INFO.set(binding, info);
    Hidden.THREAD_BINDING.set(thread, binding);
    Context context = new ShellContext((Context) Hidden.SYSTEM_CONTEXT.call(thread));
    Application application = new Application();
    Hidden.BASE_CONTEXT.set(application, context);
    Hidden.THREAD_APPLICATION.set(thread, application);
    return context;
  }

  @Override
  public String getPackageName() {
    return PACKAGE;
  }

  /** Overrides a method that is hidden before API 29. */
  public String getOpPackageName() {
    return PACKAGE;
  }

  @Override
  public Context getApplicationContext() {
    return this;
  }

  @Override
  public Object getSystemService(String name) {
    Object service = super.getSystemService(name);
    try {
      if (service != null && CLIPBOARD_SERVICE.equals(name)) {
        Hidden.CLIPBOARD_CONTEXT.set(service, this);
      } else if (service != null && ("semclipboard".equals(name) || ACTIVITY_SERVICE.equals(name))) {
        Hidden.setIfPresent(service, "mContext", this); // Samsung's clipboard goes through both.
      }
    } catch (ReflectiveOperationException changed) {
      return null;
    }
    return service;
  }
}
