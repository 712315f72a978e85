package dev.tapsight.jvm.system;

import android.app.ActivityManager;
import android.app.IServiceConnection;
import android.app.ServiceStartArgs;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.content.pm.ResolveInfo;
import android.content.res.CompatibilityInfo;
import android.os.Binder;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The app's started and bound services. They all run in its one process. */
final class Services {
  /** The clients that have bound with equal intents, and so share a binder. */
  private static final class Binding {
    final Intent intent;
    final Map<IServiceConnection, Long> clientFlags = new HashMap<>();
    boolean requested;
    boolean published;
    IBinder binder;

    Binding(Intent intent) {
      this.intent = intent;
    }
  }

  private static final class Running {
    final ComponentName name;
    final List<Binding> bindings = new ArrayList<>();
    /** Null while the service is not created. */
    IBinder token;
    boolean started;
    int lastStartId;

    Running(ComponentName name) {
      this.name = name;
    }
  }

  private final Map<ComponentName, Running> services = new HashMap<>();

  /** Null if the app has no such service. */
  static ComponentName resolve(Intent intent) {
    ResolveInfo found = Phone.PACKAGES.resolveService(intent, intent.getType(), 0, 0);
    return found == null ? null : found.serviceInfo.getComponentName();
  }

  synchronized ComponentName start(Intent intent) {
    ComponentName name = resolve(intent);
    if (name != null) {
      Running service = services.computeIfAbsent(name, Running::new);
      service.started = true;
      update(service);
      ServiceStartArgs arguments =
          new ServiceStartArgs(false, ++service.lastStartId, 0, Phone.copy(intent, Intent.CREATOR));
      Phone.call(() -> Phone.app.scheduleServiceArgs(service.token, new ParceledListSlice<>(List.of(arguments))));
    }
    return name;
  }

  /** With a `startId` of 0 or more, it stops only if that start was the last. */
  synchronized boolean stop(ComponentName name, int startId) {
    Running service = services.get(name);
    if (service == null || service.token == null || startId >= 0 && startId != service.lastStartId) {
      return false;
    }
    service.started = false;
    update(service);
    return true;
  }

  synchronized boolean bind(Intent intent, IServiceConnection client, long flags) {
    ComponentName name = resolve(intent);
    if (name == null) {
      return false;
    }
    Running service = services.computeIfAbsent(name, Running::new);
    Binding binding = bindingOf(service, intent);
    binding.clientFlags.put(client, flags);
    if (binding.published) {
      Phone.call(() -> client.connected(name, binding.binder, false));
    }
    update(service);
    return true;
  }

  synchronized void unbind(IServiceConnection client) {
    for (Running service : services.values()) {
      for (Binding binding : service.bindings) {
        if (binding.clientFlags.remove(client) != null && binding.clientFlags.isEmpty() && binding.requested) {
          Phone.call(() -> Phone.app.scheduleUnbindService(service.token, binding.intent));
        }
      }
      update(service);
    }
  }

  synchronized void publish(IBinder token, Intent intent, IBinder binder) {
    services.values().stream().filter(service -> service.token == token).toList().forEach(service -> {
      Binding binding = bindingOf(service, intent);
      binding.published = true;
      binding.binder = binder;
      List.copyOf(binding.clientFlags.keySet())
          .forEach(client -> Phone.call(() -> client.connected(service.name, binder, false)));
    });
  }

  synchronized List<ActivityManager.RunningServiceInfo> describe() {
    List<ActivityManager.RunningServiceInfo> all = new ArrayList<>();
    services.values().stream().filter(service -> service.token != null).forEach(service -> {
      ActivityManager.RunningServiceInfo info = new ActivityManager.RunningServiceInfo();
      info.service = service.name;
      info.started = service.started;
      info.pid = Phone.PID;
      all.add(info);
    });
    return all;
  }

  private static Binding bindingOf(Running service, Intent intent) {
    for (Binding binding : service.bindings) {
      if (binding.intent.filterEquals(intent)) {
        return binding;
      }
    }
    service.bindings.add(new Binding(Phone.copy(intent, Intent.CREATOR)));
    return service.bindings.get(service.bindings.size() - 1);
  }

  /** A service lives while it is started, or has a client that asked for it to be created. */
  private static void update(Running service) {
    boolean needed = service.started
        || service.bindings.stream()
               .flatMap(binding -> binding.clientFlags.values().stream())
               .anyMatch(flags -> (flags & Context.BIND_AUTO_CREATE) != 0);
    if (needed && service.token == null) {
      service.token = new Binder();
      Phone.call(
          ()
              -> Phone.app.scheduleCreateService(service.token, Phone.PACKAGES.getServiceInfo(service.name, 0, 0),
                  CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO, ActivityManager.PROCESS_STATE_TOP));
    } else if (!needed && service.token != null) {
      Phone.call(() -> Phone.app.scheduleStopService(service.token));
      service.token = null;
    }
    for (Binding binding : service.bindings) {
      if (!needed) {
        binding.requested = false;
        binding.published = false;
      } else if (!binding.requested && !binding.clientFlags.isEmpty()) {
        binding.requested = true;
        Phone.call(()
                       -> Phone.app.scheduleBindService(
                           service.token, binding.intent, false, ActivityManager.PROCESS_STATE_TOP, 0));
      }
    }
  }
}
