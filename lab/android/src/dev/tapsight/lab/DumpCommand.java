package dev.tapsight.lab;

import android.graphics.Rect;
import android.util.Xml;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.xmlpull.v1.XmlSerializer;

/**
 * `uiautomator dump`. It shares no code with the agent. It waits for 250 ms of quiet, where the real one waits for 1
 * s.
 */
final class DumpCommand {
  private final Phone phone;
  private final XmlSerializer xml = Xml.newSerializer();

  DumpCommand(Phone phone) {
    this.phone = phone;
  }

  void run(Call call) throws Exception {
    if (phone.is("slot", "taken") || AgentProcess.SLOT.get() != null) {
      call.fail(137, "Killed");
      return;
    }
    long start = System.nanoTime();
    while (System.nanoTime() - Math.max(start, phone.events.last) < 250_000_000L) {
      if (System.nanoTime() - start > 10_000_000_000L) {
        call.fail(0, "ERROR: could not get idle state.");
        return;
      }
      Thread.sleep(10);
    }
    String dump = Phone.onMain(
        () -> dump(call.has("--windows") && Integer.parseInt(phone.switches.getOrDefault("api", "34")) >= 30));
    if (!dump.contains("<node")) {
      call.fail(0, "ERROR: null root node returned by UiTestAutomationBridge.");
      return;
    }
    Path file = call.last().startsWith("/") ? Path.of(call.last()) : phone.root.resolve("sdcard/window_dump.xml");
    Files.writeString(file, dump);
    call.print("UI hierchary dumped to: " + file + "\n");
  }

  private String dump(boolean allWindows) throws IOException {
    StringWriter text = new StringWriter();
    xml.setOutput(text);
    xml.startDocument("UTF-8", true);
    if (allWindows) {
      xml.startTag("", "displays").startTag("", "display").attribute("", "id", "0");
    }
    int layer = 10;
    for (Windows.Pane pane : phone.windows.listed()) {
      if (allWindows) {
        xml.startTag("", "window");
        put("bounds", pane.bounds().toShortString(), "active", pane.active(), "layer", layer--, "type",
            AccessibilityWindowInfo.typeToString(pane.type()));
      }
      if (allWindows || pane.active()) {
        xml.startTag("", "hierarchy").attribute("", "rotation", String.valueOf(Windows.display().getRotation()));
        addNode(phone.windows.rootOf(pane), 0, pane.owner());
        xml.endTag("", "hierarchy");
      }
      if (allWindows) {
        xml.endTag("", "window");
      }
    }
    xml.endDocument();
    return text.toString();
  }

  private void addNode(AccessibilityNodeInfo node, int index, String owner) throws IOException {
    Rect bounds = new Rect();
    node.getBoundsInScreen(bounds);
    xml.startTag("", "node");
    put("index", index, "text", node.getText(), "resource-id", node.getViewIdResourceName(), "class",
        node.getClassName(), "package", owner, "content-desc", node.getContentDescription());
    put("checkable", node.isCheckable(), "checked", node.isChecked(), "clickable", node.isClickable(), "enabled",
        node.isEnabled(), "focusable", node.isFocusable(), "focused", node.isFocused());
    put("scrollable", node.isScrollable(), "long-clickable", node.isLongClickable(), "password", node.isPassword(),
        "selected", node.isSelected(), "bounds", bounds.toShortString(), "hint", node.getHintText());
    for (int i = 0; i < node.getChildCount(); i++) {
      AccessibilityNodeInfo child = node.getChild(i);
      if (child != null && child.isVisibleToUser()) {
        addNode(child, i, owner);
      }
    }
    xml.endTag("", "node");
  }

  private void put(Object... pairs) throws IOException {
    for (int i = 0; i < pairs.length; i += 2) {
      xml.attribute("", pairs[i].toString(), Objects.toString(pairs[i + 1], ""));
    }
  }
}
