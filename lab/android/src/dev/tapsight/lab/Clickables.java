package dev.tapsight.lab;

import android.graphics.Rect;
import android.view.View;
import android.view.ViewGroup;
import androidx.compose.ui.node.RootForTest;
import androidx.compose.ui.semantics.SemanticsActions;
import androidx.compose.ui.semantics.SemanticsNode;
import dev.tapsight.apps.App;
import java.util.List;
import org.json.JSONArray;

/**
 * Asks the toolkits themselves, and not accessibility, what can be clicked. Each answer is a middle in dp, and an
 * area.
 */
final class Clickables {
  /** In dp. Less than this of a control is a sliver at a scroller's edge. */
  private static final int LEAST_SHOWN = 16;

  private final JSONArray found = new JSONArray();

  private Clickables() {}

  static JSONArray in(View window) {
    Clickables clickables = new Clickables();
    clickables.add(window);
    return clickables.found;
  }

  private void add(View view) {
    Rect shown = new Rect();
    if (!view.isShown() || !view.getGlobalVisibleRect(shown)) {
      return;
    }
    if (view instanceof RootForTest compose) {
      add(compose.getSemanticsOwner().getUnmergedRootSemanticsNode(), view.getRootView());
    } else if (view.isClickable() && !view.canScrollVertically(1)) {
      add(shown, view.getRootView());
    }
    for (int i = 0; view instanceof ViewGroup group && i < group.getChildCount(); i++) {
      add(group.getChildAt(i));
    }
  }

  private void add(SemanticsNode node, View window) {
    if (node.getConfig().contains(SemanticsActions.INSTANCE.getOnClick())) {
      androidx.compose.ui.geometry.Rect box = node.getBoundsInRoot();
      add(new Rect((int) box.getLeft(), (int) box.getTop(), (int) box.getRight(), (int) box.getBottom()), window);
    }
    node.getChildren().forEach(child -> add(child, window));
  }

  private void add(Rect box, View window) {
    if (Math.min(box.width(), box.height()) >= App.pixels(LEAST_SHOWN)) {
      found.put(new JSONArray(List.of(App.dp(box.centerX() + window.getTranslationX()),
          App.dp(box.centerY() + window.getTranslationY()), box.width() * box.height())));
    }
  }
}
