package dev.tapsight.jvm.net;

import android.content.Intent;
import android.net.ConnectivityManager;
import android.net.ConnectivityManager.NetworkCallback;
import android.net.LinkProperties;
import android.net.Network;
import android.net.NetworkCapabilities;
import android.net.NetworkInfo;
import android.net.NetworkInfo.DetailedState;
import android.net.NetworkInfo.State;
import android.os.Handler;
import com.android.internal.os.BackgroundThread;
import dev.tapsight.jvm.system.Phone;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.robolectric.shadows.ShadowNetworkInfo;
import org.robolectric.util.ReflectionHelpers;

/** Whether the device is online, and who wants to know. */
public final class Connectivity {
  private static final int NETWORK_ID = 100;
  private static final Map<NetworkCallback, Handler> WATCHERS = new ConcurrentHashMap<>();

  private Connectivity() {}

  /** Null while the device is offline. */
  public static Network network() {
    return Phone.CONDITIONS.isOnline() ? new Network(NETWORK_ID) : null;
  }

  /** Null while the device is offline. */
  public static NetworkInfo info() {
    return Phone.CONDITIONS.isOnline() ? info(ConnectivityManager.TYPE_WIFI) : null;
  }

  /** Only Wi-Fi is ever connected. */
  public static NetworkInfo info(int type) {
    boolean isConnected = type == ConnectivityManager.TYPE_WIFI && Phone.CONDITIONS.isOnline();
    NetworkInfo info = isConnected
        ? ShadowNetworkInfo.newInstance(DetailedState.CONNECTED, type, 0, true, State.CONNECTED)
        : ShadowNetworkInfo.newInstance(DetailedState.DISCONNECTED, type, 0, false, State.DISCONNECTED);
    ReflectionHelpers.setField(info, "mTypeName", ConnectivityManager.getNetworkTypeName(type));
    return info;
  }

  public static NetworkCapabilities capabilities() {
    return new NetworkCapabilities()
        .addTransportType(NetworkCapabilities.TRANSPORT_WIFI)
        .addCapability(NetworkCapabilities.NET_CAPABILITY_INTERNET)
        .addCapability(NetworkCapabilities.NET_CAPABILITY_VALIDATED)
        .addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_METERED)
        .addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_ROAMING)
        .addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_CONGESTED)
        .addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_SUSPENDED)
        .addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_VCN_MANAGED);
  }

  /** With no handler, the callback runs on a background thread. */
  public static void watch(NetworkCallback callback, Handler handler) {
    WATCHERS.put(callback, handler == null ? BackgroundThread.getHandler() : handler);
    if (Phone.CONDITIONS.isOnline()) {
      tell(callback, WATCHERS.get(callback));
    }
  }

  public static void unwatch(NetworkCallback callback) {
    WATCHERS.remove(callback);
  }

  /** Call it when the device has gone online or offline. */
  public static void announce() {
    WATCHERS.forEach(Connectivity::tell);
    Phone.BROADCASTS.sendFromSystem(new Intent(ConnectivityManager.CONNECTIVITY_ACTION)
                                        .putExtra(ConnectivityManager.EXTRA_NO_CONNECTIVITY, network() == null));
  }

  private static void tell(NetworkCallback callback, Handler handler) {
    Network network = network();
    handler.post(() -> {
      if (network == null) {
        callback.onLost(new Network(NETWORK_ID));
        return;
      }
      callback.onAvailable(network);
      callback.onCapabilitiesChanged(network, capabilities());
      callback.onLinkPropertiesChanged(network, new LinkProperties());
      callback.onBlockedStatusChanged(network, false);
    });
  }
}
