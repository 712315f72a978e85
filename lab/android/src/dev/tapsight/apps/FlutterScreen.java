package dev.tapsight.apps;

import android.graphics.Rect;
import android.net.Uri;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewConfiguration;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import java.util.ArrayList;
import java.util.List;

/**
 * A stand-in for a Flutter app. It builds its nodes as Flutter's AccessibilityBridge does: plain views with
 * descriptions, clipped to their scroller, and none at all until some time after the first query.
 */
final class FlutterScreen extends View {
  private static final int LOADING_MILLIS = 600;
  private static final Rect SCREEN = new Rect(0, 0, 411, 914);
  private static final Rect BODY = new Rect(0, 80, 411, 914);

  /** A semantics node, in dp. */
  private static final class Semantics {
    int id;
    int parent;
    Rect rect;
    String label;
    String tooltip;
    String type = "android.view.View";
    Runnable tap;
    boolean scrolls;
  }

  private final double slop = App.dp(ViewConfiguration.get(getContext()).getScaledTouchSlop());
  private final boolean paged;
  private final int parts;
  private boolean asked;
  private boolean loaded;
  private boolean dialog;
  private double offset;
  private int page;
  private MotionEvent down;
  private double offsetAtDown;

  FlutterScreen(App app, Uri link) {
    super(app);
    paged = link.getQueryParameter("parts") == null;
    parts = paged ? 0 : Integer.parseInt(link.getQueryParameter("parts"));
  }

  double offset() {
    return offset;
  }

  private static int limit() {
    return Tall.HEIGHT - BODY.height();
  }

  /** In traversal order. A modal barrier hides what is under it, and is sorted after its dialog. */
  private List<Semantics> tree() {
    List<Semantics> nodes = new ArrayList<>();
    if (loaded) {
      add(nodes, 0, NO_ID, SCREEN, null);
    }
    if (loaded && dialog) {
      add(nodes, 20, 0, SCREEN, null);
      add(nodes, 21, 20, new Rect(40, 350, 371, 560), "Alert");
      add(nodes, 22, 21, new Rect(64, 374, 347, 406), "Discard the draft?");
      button(add(nodes, 23, 21, new Rect(250, 496, 347, 544), "Discard"), "Discard", false);
      add(nodes, 24, 0, SCREEN, "Dismiss").tap = () -> click("barrier", false);
    } else if (loaded) {
      add(nodes, 1, 0, new Rect(16, 38, 200, 66), "Notes");
      button(add(nodes, 2, 0, new Rect(355, 28, 403, 76), null), "Delete", true).tooltip = "Delete";
      add(nodes, 3, 0, BODY, null).scrolls = true;
      for (int part = 0; part < parts; part++) {
        int top = BODY.top + part * Tall.HEIGHT / parts - (int) Math.round(offset);
        Rect shown = new Rect(0, top, 411, top + Tall.HEIGHT / parts);
        if (shown.intersect(BODY)) {
          add(nodes, 4 + part, 3, shown, Tall.words(part));
        }
      }
      if (paged) {
        add(nodes, 10 + page, 3, BODY, Gallery.SEASONS.get(page) + " is the time for long walks by the river.");
      }
    }
    return nodes;
  }

  private static Semantics add(List<Semantics> nodes, int id, int parent, Rect rect, String label) {
    Semantics node = new Semantics();
    node.id = id;
    node.parent = parent;
    node.rect = rect;
    node.label = label;
    nodes.add(node);
    return node;
  }

  private Semantics button(Semantics node, String name, boolean asks) {
    node.type = "android.widget.Button";
    node.tap = () -> click(name, asks);
    return node;
  }

  private void click(String name, boolean asks) {
    App.CLICKS.add(name);
    dialog = asks;
  }

  @Override
  public boolean onTouchEvent(MotionEvent event) {
    if (event.getActionMasked() == MotionEvent.ACTION_DOWN) {
      down = MotionEvent.obtain(event);
      offsetAtDown = offset;
    }
    double left = App.dp(down.getX() - event.getX());
    double up = App.dp(down.getY() - event.getY());
    boolean lifted = event.getActionMasked() == MotionEvent.ACTION_UP;
    if (!paged && Math.abs(up) > slop) {
      scrollTo(offsetAtDown + up - Math.copySign(slop, up));
    } else if (lifted && paged && Math.abs(left) > BODY.width() / 2.0) {
      page = Math.max(0, Math.min(Gallery.SEASONS.size() - 1, page + (int) Math.signum(left)));
    } else if (lifted && Math.hypot(left, up) <= slop) {
      tap((int) App.dp(event.getX()), (int) App.dp(event.getY()));
    }
    return true;
  }

  /** The dialog's surface takes the touches that none of its buttons do. */
  private void tap(int x, int y) {
    List<Semantics> hit = tree().stream().filter(node -> node.rect.contains(x, y)).toList();
    boolean onDialog = hit.stream().anyMatch(node -> node.id == 21);
    hit.stream()
        .filter(node -> node.tap != null && !(onDialog && node.id == 24))
        .findFirst()
        .ifPresent(node -> node.tap.run());
  }

  /** Flutter's scroll events count logical pixels, where a view's count real ones. */
  private void scrollTo(double wanted) {
    offset = Math.max(0, Math.min(limit(), wanted));
    AccessibilityEvent event = new AccessibilityEvent(AccessibilityEvent.TYPE_VIEW_SCROLLED);
    event.setSource(this, 3);
    event.setScrollY((int) offset);
    event.setMaxScrollY(limit());
    getParent().requestSendAccessibilityEvent(this, event);
  }

  @Override
  public AccessibilityNodeProvider getAccessibilityNodeProvider() {
    return new AccessibilityNodeProvider() {
      @Override
      public AccessibilityNodeInfo createAccessibilityNodeInfo(int id) {
        if (!asked) {
          asked = postDelayed(() -> loaded = true, LOADING_MILLIS);
        }
        List<Semantics> nodes = tree();
        AccessibilityNodeInfo info = new AccessibilityNodeInfo(FlutterScreen.this, id);
        if (id == NO_ID) {
          onInitializeAccessibilityNodeInfo(info);
        }
        nodes.stream().filter(node -> node.id == id).forEach(node -> describe(node, info));
        nodes.stream().filter(node -> node.parent == id).forEach(node -> info.addChild(FlutterScreen.this, node.id));
        return id == NO_ID || nodes.stream().anyMatch(node -> node.id == id) ? info : null;
      }
    };
  }

  private void describe(Semantics node, AccessibilityNodeInfo info) {
    Rect box = node.rect;
    Rect bounds = new Rect(App.pixels(box.left), App.pixels(box.top), App.pixels(box.right), App.pixels(box.bottom));
    info.setParent(this, node.parent);
    info.setClassName(node.type);
    info.setBoundsInScreen(bounds);
    info.setBoundsInParent(bounds);
    info.setVisibleToUser(true);
    info.setEnabled(true);
    info.setContentDescription(node.label);
    info.setTooltipText(node.tooltip);
    info.setClickable(node.tap != null);
    info.setFocusable(node.label != null || node.tap != null);
    info.setScrollable(node.scrolls);
    if (node.scrolls && paged) {
      info.setCollectionInfo(new AccessibilityNodeInfo.CollectionInfo(0, Gallery.SEASONS.size(), false));
    } else if (node.scrolls) {
      info.setClassName("android.widget.ScrollView");
    }
    if (node.scrolls && (paged ? page < Gallery.SEASONS.size() - 1 : offset < limit())) {
      info.addAction(AccessibilityNodeInfo.AccessibilityAction.ACTION_SCROLL_FORWARD);
    }
    if (node.scrolls && (paged ? page > 0 : offset > 0)) {
      info.addAction(AccessibilityNodeInfo.AccessibilityAction.ACTION_SCROLL_BACKWARD);
    }
  }
}
