#include "backends/android/route.hpp"

#include "dumps/android.hpp"

namespace tapsight {
namespace {

void describe_window(Tree& tree, int window, int end) {
  Node& node = tree.nodes[window];
  const bool bar = node.role == Role::window && node.frame.area() < tree.screen.area() / 8 &&
                   (node.frame.width >= tree.screen.width - 1 || node.frame.height >= tree.screen.height - 1);
  if (node.focused && node.frame.y > 1 && node.frame.bottom() < tree.screen.bottom() - 1 &&
      node.frame.area() < tree.screen.area() * 0.85) {
    node.role = Role::dialog;
  }
  node.focused = false;
  for (int i = window; i < end; ++i) {
    // The clock and the signal change by themselves. A keyboard's keys would answer to the labels of what they cover.
    tree.nodes[i].ticking = bar;
    if (i != window && node.role == Role::keyboard) {
      tree.nodes[i] = {.parent = tree.nodes[i].parent, .hidden = true};
    }
  }
}

}  // namespace

Result<Tree> live_tree(std::string_view xml, const AndroidDisplay& display) {
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8) || display.size.x < 1 ||
      display.density <= 0) {
    return fail(Code::device_unavailable, "the device gave a damaged screen dump", "try again");
  }
  Tree tree = read_android_xml(document.document_element());
  const double scale = 1 / display.density;
  tree.page = tree.app;
  tree.screen = Rect{0, 0, display.size.x, display.size.y}.scaled(scale);
  tree.pixels_per_unit = display.density;
  for (Node& node : tree.nodes) {
    node.frame = node.frame.scaled(scale);
    if (node.last_position) {
      node.last_position = {node.last_position->offset * scale, node.last_position->limit * scale};
    }
  }
  int end = tree.size();
  for (int i = end - 1; i >= 0; --i) {
    if (tree.nodes[i].parent < 0) {
      describe_window(tree, i, std::exchange(end, i));
    }
  }
  tree.finish();
  return tree;
}

Failure input_forbidden() {
  return fail(Code::unsupported, "the device does not let the shell send input",
              "in Developer options, turn on \"USB debugging (Security settings)\", and restart the device");
}

int key_code(Key key) {
  switch (key) {
    case Key::back:
      return 4;
    case Key::home:
      return 3;
    case Key::lock:
      return 223;  // SLEEP, since POWER would wake a sleeping screen.
    case Key::recents:
      return 187;
    case Key::enter:
      return 66;
    case Key::tab:
      return 61;
    case Key::escape:
      return 111;
    case Key::backspace:
      return 67;
    case Key::up:
      return 19;
    case Key::down:
      return 20;
    case Key::left:
      return 21;
    case Key::right:
      return 22;
    case Key::first:
      return 122;
    case Key::last:
      return 123;
    case Key::page_up:
      return 92;
    case Key::page_down:
      return 93;
    case Key::delete_forward:
      return 112;
    case Key::select_all:
      break;
  }
  return 0;
}

}  // namespace tapsight
