package dev.tapsight.agent;

import android.graphics.Rect;
import android.graphics.RectF;
import android.graphics.RegionIterator;
import android.os.Bundle;
import android.os.Parcelable;
import android.text.Spanned;
import android.text.style.ClickableSpan;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import android.view.accessibility.AccessibilityWindowInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** One pass over all windows. It gives the XML of `uiautomator dump --windows`, with more attributes. */
final class Walk {
  private static final int MAX_DEPTH = 500;
  private static final int MAX_CHARACTER_LOCATIONS = 20000; // Android refuses a request for more.
  private static final long TIMEOUT_MILLIS = 6000;
  private static final String TEST_TAG = "androidx.compose.ui.semantics.testTag";
  private static final String CHARACTER_LOCATIONS = AccessibilityNodeInfo.EXTRA_DATA_TEXT_CHARACTER_LOCATION_KEY;
  private static final String ROLE_DESCRIPTION = "AccessibilityNodeInfo.roleDescription";
  private static final Pattern PERCENTAGE = Pattern.compile("%[0-9]+|[0-9]+\\W?(%|percent|per cent)\\.?");
  private static final Pattern SELECTION = Pattern.compile("Selected|Not selected");
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");

  /** Maps each node's handle to a hash that changes when the node does. It ignores digits, such as a clock's. */
  final Map<Long, Integer> hashes = new HashMap<>();
  /** The WebViews on screen that have no children. The first query only makes them start building their trees. */
  final Set<Long> emptyWebViews = new HashSet<>();
  /** The package of the active app window, else of the topmost one, else of the active window. */
  String app = "";
  /** Why the tree is known to be incomplete; empty if it is not. */
  String incompleteReason = "";
  boolean hasKeyboard;
  boolean hasScrollerAtStart;
  boolean hasScrollerAtEnd;

  private final StringBuilder xml = new StringBuilder();
  private final Platform platform;
  private final boolean whole;
  private final boolean fetchTestTags;
  private final Map<Long, String> offsets;
  private final long deadline = Link.now() + TIMEOUT_MILLIS;
  /** The handles from the root down to the current node. */
  private final Set<Long> path = new HashSet<>();
  private boolean affectsIdle;

  /** `whole` includes nodes that are scrolled out of view. `fetchTestTags` costs one call for each Compose node. */
  Walk(Platform platform, boolean whole, boolean fetchTestTags, boolean withKeys, Map<Long, String> offsets)
      throws Exception {
    List<Platform.Window> windows = platform.windows();
    this.platform = platform;
    this.whole = whole;
    this.fetchTestTags = fetchTestTags;
    this.offsets = offsets;
    xml.append("<displays><display>");
    for (Platform.Window window : windows) {
      if (window.type == AccessibilityWindowInfo.TYPE_INPUT_METHOD) {
        addKeyboard(window, withKeys);
      } else {
        addWindow(window);
      }
    }
    xml.append("</display></displays>");
    for (Platform.Window window : windows) {
      app = app.isEmpty() && window.active && window.root != null ? text(window.root.getPackageName()) : app;
    }
    if (app.isEmpty()) {
      incompleteReason = "the app's window is missing from the tree";
    }
  }

  /** Returns an id for the node. Its hashCode would not do, since a Compose node and a plain view can share one. */
  static long handleOf(AccessibilityNodeInfo node) throws Exception {
    return (Long) Hidden.SOURCE_ID.call(node) * 1021 + node.getWindowId();
  }

  String xml() {
    return xml.toString();
  }

  private void openWindow(int type, Rect bounds, boolean active) {
    xml.append("<window");
    add("type", String.valueOf(type));
    add("bounds", bounds.toShortString());
    add("active", active);
    xml.append("><hierarchy>");
  }

  /** A floating keyboard is a panel and a strip at the screen's edge, and the app shows between them. */
  private void addKeyboard(Platform.Window window, boolean withKeys) throws Exception {
    hasKeyboard = true;
    hashes.put((long) window.type, window.bounds.hashCode());
    List<Rect> parts = new ArrayList<>();
    Rect largest = new Rect();
    RegionIterator iterator = new RegionIterator(window.region);
    for (Rect part = new Rect(); iterator.next(part); part = new Rect()) {
      parts.add(part);
      largest = part.width() * part.height() > largest.width() * largest.height() ? part : largest;
    }
    for (Rect part : parts) {
      openWindow(part.equals(largest) ? window.type : AccessibilityWindowInfo.TYPE_SYSTEM, part, false);
      if (withKeys && part.equals(largest) && window.root != null) {
        affectsIdle = false;
        addNode(window.root, window.bounds, 0, false);
      }
      xml.append("</hierarchy></window>");
    }
  }

  private void addWindow(Platform.Window window) throws Exception {
    boolean application = window.type == AccessibilityWindowInfo.TYPE_APPLICATION;
    openWindow(window.type, window.bounds, window.active);
    affectsIdle = application || window.active; // The status bar changes by itself.
    if (window.root != null) {
      app = application && (window.active || app.isEmpty()) ? text(window.root.getPackageName()) : app;
      addNode(window.root, window.bounds, 0, false);
    } else if (application && window.active) {
      incompleteReason = "the app's window is missing from the tree";
    }
    xml.append("</hierarchy></window>");
  }

  private void addNode(AccessibilityNodeInfo node, Rect viewport, int depth, boolean inWebView) throws Exception {
    if (!path.add(handleOf(node))) { // An embedded activity's decor has the root's id, so it leads back to the root.
      return;
    }
    String type = text(node.getClassName());
    Rect clipped = new Rect();
    node.getBoundsInScreen(clipped);
    Rect bounds = unclipped(node, clipped, viewport);
    String content = node.isShowingHintText() ? "" : text(node.getText());
    content = node.isPassword() ? content.replaceAll("(?s).", "*") : content;
    xml.append("<node");
    add("class", type);
    add("package", depth == 0 ? text(node.getPackageName()) : "");
    add("text", content);
    add("bounds", bounds.toShortString());
    add("handle", String.valueOf(handleOf(node)));
    add("drawing-order", String.valueOf(node.getDrawingOrder()));
    add("self-drawn", "android.view.View".equals(type) && platform.drawsItself(node));
    addNames(node);
    addStates(node);
    addScrolling(node);
    xml.append('>');
    if (affectsIdle && node.isVisibleToUser()) {
      String label = content + text(node.getContentDescription());
      String withoutDigits = DIGITS.matcher(label).replaceAll("");
      // A clock's width changes with its digits.
      int x = withoutDigits.equals(label) ? bounds.left : 0;
      hashes.put(
          handleOf(node), Arrays.hashCode(new Object[] {type, withoutDigits, node.isChecked(), x, bounds.centerY()}));
    }
    if (!inWebView && node.isVisibleToUser() && !node.isEditable()) {
      addLinks(node);
    }
    // In a WebView a node may claim to be invisible while its children show.
    boolean web = inWebView || type.endsWith("WebView");
    if (affectsIdle && type.endsWith("ComposeView") && node.getChildCount() > 0 && node.isVisibleToUser()
        && clipped.isEmpty()) {
      incompleteReason = "the Compose tree is half built";
    }
    if (type.endsWith("WebView") && node.getChildCount() == 0 && node.isVisibleToUser()) {
      emptyWebViews.add(handleOf(node));
    }
    Rect childViewport = node.isScrollable() && node.isVisibleToUser() ? clipped : viewport;
    for (int i = 0; i < node.getChildCount() && depth < MAX_DEPTH; i++) {
      if (Link.now() > deadline) {
        incompleteReason = "the app is too slow to give its whole tree";
        break;
      }
      AccessibilityNodeInfo child = node.getChild(i);
      if (child != null && (whole || web || child.isVisibleToUser())) {
        addNode(child, childViewport, depth + 1, web);
      }
    }
    xml.append("</node>");
    path.remove(handleOf(node));
  }

  /** Gives each link in a text a node, whose bounds are those of its first line in view. */
  private void addLinks(AccessibilityNodeInfo node) {
    if (!(node.getText() instanceof Spanned) || !node.getAvailableExtraData().contains(CHARACTER_LOCATIONS)) {
      return;
    }
    Spanned text = (Spanned) node.getText();
    String content = node.getText().toString();
    ClickableSpan[] links = text.getSpans(0, content.length(), ClickableSpan.class);
    Parcelable[] characters = links.length == 0 ? null : characterBoxes(node, content.length());
    for (ClickableSpan link : characters == null ? new ClickableSpan[0] : links) {
      int start = text.getSpanStart(link);
      int end = text.getSpanEnd(link);
      Rect bounds = firstLine(Arrays.copyOfRange(characters, Math.min(start, characters.length), end));
      if (!bounds.isEmpty()) {
        xml.append("<node");
        add("class", "android.view.View");
        add("role", "link");
        add("text", content.substring(start, end));
        add("bounds", bounds.toShortString());
        add("clickable", true);
        xml.append("/>");
      }
    }
  }

  /** Returns the bounds of each character, or null if the view does not report them. */
  private static Parcelable[] characterBoxes(AccessibilityNodeInfo node, int length) {
    Bundle range = new Bundle();
    range.putInt(AccessibilityNodeInfo.EXTRA_DATA_TEXT_CHARACTER_LOCATION_ARG_START_INDEX, 0);
    range.putInt(
        AccessibilityNodeInfo.EXTRA_DATA_TEXT_CHARACTER_LOCATION_ARG_LENGTH, Math.min(length, MAX_CHARACTER_LOCATIONS));
    // A prefetch that is under way may answer the request with its own node, which has no extra data.
    for (int tries = 0; tries < 3 && node.refreshWithExtraData(CHARACTER_LOCATIONS, range); tries++) {
      if (node.getExtras().containsKey(CHARACTER_LOCATIONS)) {
        return node.getExtras().getParcelableArray(CHARACTER_LOCATIONS);
      }
    }
    return null;
  }

  private static Rect firstLine(Parcelable[] characters) {
    RectF line = new RectF();
    for (Parcelable character : characters) {
      RectF box = (RectF) character; // Null for a character that is out of view.
      if (box != null && (line.isEmpty() || box.centerY() < line.bottom)) {
        line.union(box);
      }
    }
    Rect bounds = new Rect();
    line.round(bounds);
    return bounds;
  }

  /**
   * Android clips a view's bounds at its scroller's edge, and inverts them beyond that edge. The view's own size tells
   * where the clipped edge really is.
   */
  private static Rect unclipped(AccessibilityNodeInfo node, Rect clipped, Rect viewport) {
    Rect inParent = new Rect();
    node.getBoundsInParent(inParent);
    Rect bounds = new Rect(clipped);
    if (inParent.width() == clipped.width() && inParent.height() > clipped.height()) {
      if (clipped.top == viewport.top && clipped.bottom != viewport.bottom) {
        bounds.top = clipped.bottom - inParent.height();
      } else if (clipped.bottom == viewport.bottom && clipped.top != viewport.top) {
        bounds.bottom = clipped.top + inParent.height();
      }
    } else if (inParent.height() == clipped.height() && inParent.width() > clipped.width()) {
      if (clipped.left == viewport.left && clipped.right != viewport.right) {
        bounds.left = clipped.right - inParent.width();
      } else if (clipped.right == viewport.right && clipped.left != viewport.left) {
        bounds.right = clipped.left + inParent.width();
      }
    }
    return bounds;
  }

  private void addNames(AccessibilityNodeInfo node) throws Exception {
    String id = text(node.getViewIdResourceName());
    if (fetchTestTags && id.isEmpty() && node.getAvailableExtraData().contains(TEST_TAG)
        && node.refreshWithExtraData(TEST_TAG, new Bundle())) {
      id = text(node.getExtras().getCharSequence(TEST_TAG));
    }
    add("resource-id", id);
    String description = text(node.getContentDescription());
    if (description.isEmpty() && text(node.getText()).isEmpty() && Hidden.TOOLTIP.exists()) {
      description = text((CharSequence) Hidden.TOOLTIP.call(node));
    }
    add("content-desc", description);
    AccessibilityNodeInfo caption = description.isEmpty() ? node.getLabeledBy() : null;
    add("labeled-by", caption == null ? "" : text(caption.getText()));
    add("role", text(node.getExtras().getCharSequence(ROLE_DESCRIPTION)));
    add("hint", text(node.getHintText()));
    if (node.getRangeInfo() != null) {
      addRange(node, node.getRangeInfo());
    }
    add("heading", Hidden.IS_HEADING.exists() && (Boolean) Hidden.IS_HEADING.call(node));
  }

  /** Adds a range's description or, if that is only the toolkit's default percentage, its number. */
  private void addRange(AccessibilityNodeInfo node, AccessibilityNodeInfo.RangeInfo range) throws Exception {
    String state = stateOf(node);
    double span = range.getMax() - range.getMin();
    if (!state.isEmpty() && !PERCENTAGE.matcher(state).matches() || !(span > 0 && span < Float.MAX_VALUE)) {
      add("value", state);
      return;
    }
    // Round the value, since a finger can pick only a few hundred positions.
    int decimals = Math.max(0, 2 - (int) Math.floor(Math.log10(span) + 1e-6));
    BigDecimal value = BigDecimal.valueOf(range.getCurrent()).setScale(decimals, RoundingMode.HALF_UP);
    add("value", value.stripTrailingZeros().toPlainString());
    add("min", String.valueOf(range.getMin()));
    add("max", String.valueOf(range.getMax()));
  }

  private static String stateOf(AccessibilityNodeInfo node) throws Exception {
    return Hidden.STATE_DESCRIPTION.exists() ? text((CharSequence) Hidden.STATE_DESCRIPTION.call(node)) : "";
  }

  private void addStates(AccessibilityNodeInfo node) throws Exception {
    add("checkable", node.isCheckable());
    add("checked", node.isChecked());
    add("selectable", node.isCheckable() && SELECTION.matcher(stateOf(node)).matches());
    add("item", node.getCollectionItemInfo() != null);
    add("clickable", node.isClickable() || node.getActionList().contains(AccessibilityAction.ACTION_CLICK));
    add("long-clickable", node.isLongClickable());
    add("focusable", node.isFocusable());
    add("focused", node.isFocused());
    add("selected", node.isSelected() || isChosenItem(node));
    add("password", node.isPassword());
    add("editable", node.isEditable());
    add("read-only",
        node.isEditable() && node.isEnabled() && !node.getActionList().contains(AccessibilityAction.ACTION_SET_TEXT)
            && node.getChildCount() > 0);
    add("content-invalid", node.isContentInvalid());
    add("enabled", node.isEnabled() ? "" : "false");
    add("visible-to-user", node.isVisibleToUser() ? "" : "false");
  }

  /** A list shows its choice by activating the row, unless the row can be checked. */
  private boolean isChosenItem(AccessibilityNodeInfo node) {
    AccessibilityNodeInfo.CollectionItemInfo item = node.getCollectionItemInfo();
    return item != null && !node.isCheckable() && (item.isSelected() || platform.isActivated(node));
  }

  private void addScrolling(AccessibilityNodeInfo node) throws Exception {
    AccessibilityNodeInfo.CollectionInfo items = node.getCollectionInfo();
    add("collection", items != null);
    add("single-choice",
        items != null && items.getSelectionMode() == AccessibilityNodeInfo.CollectionInfo.SELECTION_MODE_SINGLE);
    if (node.isScrollable()) {
      List<AccessibilityAction> actions = node.getActionList();
      add("scrollable", true);
      boolean backward = actions.contains(AccessibilityAction.ACTION_SCROLL_BACKWARD);
      boolean forward = actions.contains(AccessibilityAction.ACTION_SCROLL_FORWARD);
      add("scrolls-back", backward);
      add("scrolls-on", forward);
      hasScrollerAtStart |= affectsIdle && forward && !backward;
      hasScrollerAtEnd |= affectsIdle && backward && !forward;
      // Flutter states the axis only by the shape of its collection.
      add("sideways",
          items != null && items.getRowCount() == 0 && items.getColumnCount() > 1
              || actions.contains(AccessibilityAction.ACTION_SCROLL_LEFT)
              || actions.contains(AccessibilityAction.ACTION_SCROLL_RIGHT));
      add("offset", text(offsets.get(handleOf(node))));
    }
  }

  private static String text(CharSequence text) {
    return text == null ? "" : text.toString();
  }

  private void add(String name, boolean value) {
    add(name, value ? "true" : "");
  }

  private void add(String name, String value) {
    if (value.isEmpty()) {
      return;
    }
    xml.append(' ').append(name).append("=\"");
    for (char character : value.replace('\0', ' ').toCharArray()) {
      if (character < ' ' || character == '"' || character == '&' || character == '<') {
        xml.append("&#").append((int) character).append(';');
      } else {
        xml.append(character);
      }
    }
    xml.append('"');
  }
}
