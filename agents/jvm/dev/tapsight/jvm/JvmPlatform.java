package dev.tapsight.jvm;

import android.app.ActivityThread;
import android.app.QueuedWork;
import android.content.ContentProviderClient;
import android.content.Context;
import android.graphics.Bitmap;
import android.hardware.display.DisplayManagerGlobal;
import android.os.Bundle;
import android.os.Process;
import android.view.Display;
import android.view.InputEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import dev.tapsight.agent.Platform;
import dev.tapsight.agent.Refusal;
import dev.tapsight.jvm.loader.AppClassLoader;
import dev.tapsight.jvm.net.Http;
import dev.tapsight.jvm.patches.LooperPatches;
import dev.tapsight.jvm.system.Phone;
import dev.tapsight.jvm.web.Page;
import dev.tapsight.jvm.window.Screenshot;
import dev.tapsight.jvm.window.Views;
import java.util.List;
import java.util.concurrent.Callable;
import org.json.JSONObject;
import org.robolectric.shadows.ShadowBinder;

/** The agent's platform on the built-in device. It also answers the requests that only this device takes. */
final class JvmPlatform implements Platform {
  private static final long MAX_SPLASH_NANOS = 3_000_000_000L;
  private static final long LAUNCH_POLL_MILLIS = 5;

  private final BusyThreads busyThreads = new BusyThreads();

  @Override
  public List<Window> windows() throws Exception {
    return MainThread.call(Phone.ACCESSIBILITY::windows);
  }

  @Override
  public <T> T atomically(Callable<T> work) throws Exception {
    return MainThread.call(work);
  }

  @Override
  public boolean drawsItself(AccessibilityNodeInfo node) {
    return Views.drawsItself(node);
  }

  @Override
  public boolean isActivated(AccessibilityNodeInfo node) {
    return Views.isActivated(node);
  }

  @Override
  public String pendingWork() {
    if (Phone.TASKS.isChanging()) {
      return "an activity is starting";
    }
    if (Page.isAnyLoading()) {
      return "a page is loading";
    }
    String request = Http.pendingRequest();
    String thread = busyThreads.find();
    return request.isEmpty() && !thread.isEmpty() ? "the thread " + thread + " is at work" : request;
  }

  @Override
  public boolean isAnimating() {
    return LooperPatches.awaitsFrame();
  }

  @Override
  public boolean hasWindowAnimations() {
    return false;
  }

  @Override
  public void listen(Listener listener) {
    Phone.ACCESSIBILITY.listen(listener);
  }

  @Override
  public boolean inject(InputEvent event) throws Exception {
    return MainThread.call(() -> Phone.INPUT.inject(event));
  }

  @Override
  public Bitmap screenshot() throws Exception {
    Page.captureShown();
    return MainThread.call(Screenshot::take);
  }

  @Override
  public Display display() {
    return DisplayManagerGlobal.getInstance().getRealDisplay(Display.DEFAULT_DISPLAY);
  }

  @Override
  public Context context() {
    return ActivityThread.currentApplication();
  }

  @Override
  public Bundle callProvider(String authority, String method, String argument) throws Exception {
    if (Phone.PACKAGES.resolveContentProvider(authority, 0, 0) == null) {
      return null;
    }
    ShadowBinder.setCallingIdentityForCurrentThread(
        ShadowBinder.CallingIdentity.newBuilder().setUid(Process.SHELL_UID).build());
    try (ContentProviderClient client = context().getContentResolver().acquireContentProviderClient(authority)) {
      return client.getLocalContentProvider().call(method, argument, null);
    } finally {
      ShadowBinder.setCallingIdentityForCurrentThread(null);
    }
  }

  @Override
  public void perform(JSONObject request, JSONObject header) throws Exception {
    switch (request.getString("op")) {
      case "reports":
        Ending ending = Ending.RESULT.getNow(null);
        header.put("reports", Reports.take());
        if (ending != null) {
          header.put("ending", new JSONObject().put("kind", ending.kind()).put("text", ending.text()));
        }
        break;
      case "open":
        String refusal =
            MainThread.call(() -> Phone.LAUNCHER.open(request.getString("target"), request.optJSONObject("extras")));
        header.put("refusal", refusal);
        awaitLaunch();
        break;
      case "configure":
        MainThread.call(() -> Phone.CONDITIONS.change(request.getJSONObject("conditions")));
        MainThread.post(Page::emulateAll);
        break;
      case "state":
        header.put("inFront", Phone.TASKS.isInFront()).put("changing", Phone.TASKS.isChanging());
        header.put("rotation", Phone.DISPLAY.rotation()).put("activity", Phone.TASKS.frontActivity());
        break;
      case "flush":
        QueuedWork.waitToFinish();
        break;
      case "pages":
        header.put("pages", MainThread.call(Page::describeShown));
        break;
      case "network":
        Http.describe(request, header);
        break;
      default:
        throw new Refusal("the agent does not know " + request.getString("op"));
    }
  }

  /** Waits as `am start -W` does. An app that keeps its splash screen for longer is reported as unsettled. */
  private static void awaitLaunch() throws Exception {
    long start = System.nanoTime();
    while (MainThread.call(Phone.TASKS::isChanging)
        && System.nanoTime() - Math.max(start, AppClassLoader.lastLoadNanos()) < MAX_SPLASH_NANOS) {
      Thread.sleep(LAUNCH_POLL_MILLIS);
    }
  }
}
