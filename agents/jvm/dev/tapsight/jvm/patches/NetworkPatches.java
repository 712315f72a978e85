package dev.tapsight.jvm.patches;

import android.net.ConnectivityManager;
import android.net.ConnectivityManager.NetworkCallback;
import android.net.LinkProperties;
import android.net.Network;
import android.net.NetworkCapabilities;
import android.net.NetworkInfo;
import android.net.NetworkRequest;
import android.net.wifi.ScanResult;
import android.net.wifi.WifiManager;
import android.os.Handler;
import dev.tapsight.jvm.link.Replaces;
import dev.tapsight.jvm.net.Connectivity;
import java.util.ArrayList;
import java.util.List;

/** The device has one network, which is Wi-Fi, unless it is set to be offline. */
public final class NetworkPatches {
  private static final String MANAGER = "android.net.ConnectivityManager";

  private NetworkPatches() {}

  @Replaces(MANAGER)
  public static Network getActiveNetwork(ConnectivityManager self) {
    return Connectivity.network();
  }

  @Replaces(MANAGER)
  public static Network[] getAllNetworks(ConnectivityManager self) {
    return Connectivity.network() == null ? new Network[0] : new Network[] {Connectivity.network()};
  }

  @Replaces(MANAGER)
  public static NetworkInfo getActiveNetworkInfo(ConnectivityManager self) {
    return Connectivity.info();
  }

  @Replaces(MANAGER)
  public static NetworkInfo getNetworkInfo(ConnectivityManager self, Network network) {
    return Connectivity.info();
  }

  @Replaces(MANAGER)
  public static NetworkInfo getNetworkInfo(ConnectivityManager self, int type) {
    return Connectivity.info(type);
  }

  @Replaces(MANAGER)
  public static NetworkInfo[] getAllNetworkInfo(ConnectivityManager self) {
    return new NetworkInfo[] {
        Connectivity.info(ConnectivityManager.TYPE_MOBILE), Connectivity.info(ConnectivityManager.TYPE_WIFI)};
  }

  @Replaces("android.net.wifi.WifiManager")
  public static List<ScanResult> getScanResults(WifiManager self) {
    return new ArrayList<>();
  }

  @Replaces(MANAGER)
  public static NetworkCapabilities getNetworkCapabilities(ConnectivityManager self, Network network) {
    return network == null ? null : Connectivity.capabilities();
  }

  @Replaces(MANAGER)
  public static LinkProperties getLinkProperties(ConnectivityManager self, Network network) {
    return network == null ? null : new LinkProperties();
  }

  @Replaces(MANAGER)
  public static boolean isActiveNetworkMetered(ConnectivityManager self) {
    return false;
  }

  @Replaces(MANAGER)
  public static void registerDefaultNetworkCallback(ConnectivityManager self, NetworkCallback callback) {
    Connectivity.watch(callback, null);
  }

  @Replaces(MANAGER)
  public static void registerDefaultNetworkCallback(
      ConnectivityManager self, NetworkCallback callback, Handler handler) {
    Connectivity.watch(callback, handler);
  }

  @Replaces(MANAGER)
  public static void registerNetworkCallback(
      ConnectivityManager self, NetworkRequest request, NetworkCallback callback) {
    registerNetworkCallback(self, request, callback, null);
  }

  @Replaces(MANAGER)
  public static void registerNetworkCallback(
      ConnectivityManager self, NetworkRequest request, NetworkCallback callback, Handler handler) {
    if (request.canBeSatisfiedBy(Connectivity.capabilities())) {
      Connectivity.watch(callback, handler);
    }
  }

  @Replaces(MANAGER)
  public static void requestNetwork(ConnectivityManager self, NetworkRequest request, NetworkCallback callback) {
    registerNetworkCallback(self, request, callback, null);
  }

  @Replaces(MANAGER)
  public static void unregisterNetworkCallback(ConnectivityManager self, NetworkCallback callback) {
    Connectivity.unwatch(callback);
  }
}
