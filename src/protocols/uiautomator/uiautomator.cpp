#include "protocols/uiautomator/uiautomator.hpp"

#include <map>

#include "dumps/android.hpp"

namespace tapsight {
namespace {

void classify_window(Tree& tree, int window, int end) {
  Node& node = tree.nodes[window];
  const bool is_system_bar = node.role == Role::window && node.frame.area() < tree.screen.area() / 8 &&
                             (node.frame.width >= tree.screen.width - 1 || node.frame.height >= tree.screen.height - 1);
  if (node.focused && node.frame.y > 1 && node.frame.bottom() < tree.screen.bottom() - 1 &&
      node.frame.area() < tree.screen.area() * 0.85) {
    node.role = Role::dialog;
  }
  node.focused = false;
  for (int i = window; i < end; ++i) {
    // A system bar's clock and icons change by themselves. Keyboard keys are hidden, so that no target matches them.
    tree.nodes[i].ticking = is_system_bar;
    if (i != window && node.role == Role::keyboard) {
      if (!tree.nodes[i].hidden) {
        tree.keyboard_keys.push_back(tree.nodes[i]);
      }
      tree.nodes[i] = {.parent = tree.nodes[i].parent, .hidden = true};
    }
  }
}

}  // namespace

TouchPath AndroidDisplay::in_pixels(TouchPath path) const {
  for (Stroke& stroke : path.strokes) {
    const Point start = stroke[0].point * density;
    for (Waypoint& waypoint : stroke) {
      const Point travel = waypoint.point * density - start;
      waypoint.point = {std::clamp(std::round(start.x) + std::round(travel.x), 0.0, size.x - 1),
                        std::clamp(std::round(start.y) + std::round(travel.y), 0.0, size.y - 1)};
    }
  }
  return path;
}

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
  tree.conventions.in_pixels = false;
  for (Node& node : tree.nodes) {
    node.frame = node.frame.scaled(scale);
    if (node.last_position) {
      node.last_position = {node.last_position->offset * scale, node.last_position->limit * scale};
    }
  }
  int end = tree.size();
  for (int i = end - 1; i >= 0; --i) {
    if (tree.nodes[i].parent < 0) {
      classify_window(tree, i, end);
      end = i;
    }
  }
  tree.finish();
  return tree;
}

std::string full_permission_name(std::string name) {
  if (name.find('.') != std::string::npos) {
    return name;
  }
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return c == '-' ? '_' : std::toupper(c); });
  return "android.permission." + name;
}

int key_code(Key key) {
  // `Key::lock` is KEYCODE_SLEEP, since KEYCODE_POWER would wake a sleeping screen.
  static const std::map<Key, int> codes = {
      {Key::back, 4},     {Key::home, 3},       {Key::lock, 223},          {Key::recents, 187},  {Key::enter, 66},
      {Key::tab, 61},     {Key::escape, 111},   {Key::backspace, 67},      {Key::up, 19},        {Key::down, 20},
      {Key::left, 21},    {Key::right, 22},     {Key::move_home, 122},     {Key::move_end, 123}, {Key::text_end, 123},
      {Key::page_up, 92}, {Key::page_down, 93}, {Key::delete_forward, 112}};
  return codes.contains(key) ? codes.at(key) : 0;
}

}  // namespace tapsight
