#include "protocols/xcuitest/live_tree.hpp"

#include <algorithm>

#include "dumps/json_dump.hpp"

namespace tapsight {
namespace {

/// Bars and the scrollers of a whole screen are no deeper than this.
constexpr int k_max_layout_depth = 6;
/// This limits recursion. No real tree from idb or WebDriverAgent is so deep.
constexpr int k_max_element_depth = 100;
constexpr double k_max_bar_height = 150;
constexpr double k_max_status_bar_height = 62;

bool has_trait(const Json& element, const char* trait) {
  const Json& traits = member(element, "traits");
  return std::find(traits.begin(), traits.end(), trait) != traits.end();
}

Json synthetic_element(const char* type, const Rect& frame, Json children = Json::array()) {
  return {{"type", type}, {"frame", frame}, {"children", std::move(children)}};
}

Json& children_of(Json& element) {
  Json& children = element["children"];
  if (!children.is_array()) {
    children = Json::array();
  }
  return children;
}

/// Copies the focus, id and type that an element reports only through its traits.
void apply_traits(Json& element, int level) {
  if (!element.is_object() || level > k_max_element_depth) {
    return;
  }
  if (has_trait(element, "IsEditing")) {
    element["focused"] = true;
  }
  if (has_trait(element, "BackButton") && text_at(element, "AXUniqueId").empty()) {
    element["AXUniqueId"] = "BackButton";
  }
  if (has_trait(element, "TextEntry") && text_at(element, "type") == "GenericElement") {
    element["type"] = "TextField";
  }
  for (Json& child : children_of(element)) {
    apply_traits(child, level + 1);
  }
}

bool is_keyboard_part(const Json& element) {
  return has_trait(element, "KeyboardKey") || has_trait(element, "AutoCorrectCandidate");
}

/// Moves the keyboard's keys, which follow the app's elements, to `taken`. Returns one element for the whole keyboard,
/// or null.
Json take_keyboard(Json& elements, const Rect& screen, Json& taken) {
  Rect keys;
  for (const Json& element : elements) {
    keys = is_keyboard_part(element) ? keys.unite(frame_of(element)) : keys;
  }
  // An app's own keypad may also use the KeyboardKey trait, but not DeleteKey.
  const auto is_delete_key = [](const Json& element) { return has_trait(element, "DeleteKey"); };
  if (std::count_if(elements.begin(), elements.end(), is_keyboard_part) < 15 &&
      std::none_of(elements.begin(), elements.end(), is_delete_key)) {
    return {};
  }
  const Rect frame = Rect::from_edges(screen.x, keys.y, screen.right(), screen.bottom());
  const auto first = std::find_if(elements.begin(), elements.end(), is_keyboard_part);
  const auto removed = std::stable_partition(first, elements.end(),
                                             [&](const Json& element) { return frame_of(element).y < frame.y - 8; });
  taken = Json(removed, elements.end());
  elements.erase(removed, elements.end());
  return synthetic_element("Keyboard", frame);
}

bool has_bar_shape(const Rect& frame, const Rect& screen) {
  const bool at_an_edge = frame.y < k_max_status_bar_height + 30 || frame.bottom() > screen.bottom() - 40;
  return at_an_edge && frame.width > screen.width * 0.85 && frame.height >= 30 && frame.height <= k_max_bar_height &&
         screen.inset(-1).intersect(frame).area() > frame.area() - 1;
}

bool overflows_frame(const Json& elements, const Rect& frame) {
  return std::any_of(elements.begin(), elements.end(), [&](const Json& element) {
    const Rect inner = frame_of(element);
    return inner.intersect(frame.inset(-12)).area() < inner.area() - 1;  // A badge may stick out.
  });
}

/// Turns groups into toolbars and scroll views. Returns whether a scroller fills much of the screen.
bool classify_groups(Json& elements, const Rect& screen, int level, bool in_scroller) {
  bool found = false;
  for (Json& element : elements) {
    if (!element.is_object() || level > k_max_layout_depth) {
      continue;
    }
    const Rect frame = frame_of(element);
    Json& children = children_of(element);
    const std::string type = text_at(element, "type");
    const bool large = frame.intersect(screen).area() > screen.area() / 4;
    const bool overflows = overflows_frame(children, frame);
    // A large group that holds a bar or another large group is the page around a scroller.
    const bool wraps_scroller = std::any_of(children.begin(), children.end(), [&](const Json& child) {
      return text_at(child, "type") == "Group" && frame_of(child).area() > frame.area() * 0.7;
    });
    if (type == "Group" && !in_scroller && !overflows &&
        (has_bar_shape(frame, screen) || (text_at(element, "AXUniqueId") == "Toolbar" && !large))) {
      element["type"] = "Toolbar";
      element.erase("AXLabel");  // The label is only "Tab Bar", in the user's language.
    } else if (type == "Group" && (overflows || (large && !wraps_scroller))) {
      element["type"] = "ScrollView";
    }
    const std::optional<Role> role = parse_role(text_at(element, "type"));
    const bool scrolls = role == Role::scroll || role == Role::list;
    found = classify_groups(children, screen, level + 1, in_scroller || scrolls) || (scrolls && large) || found;
  }
  return found;
}

/// Since iOS 26 a bar may have no element, and leave its items floating over the content. This wraps such items in a
/// toolbar, if `is_bar_marker` finds an element in `zone` that only a bar would have.
void gather_bar(Json& elements, const Rect& zone, bool (*is_bar_marker)(const Json&)) {
  const auto is_item = [&](const Json& element) {
    const Rect frame = frame_of(element);
    return !frame.empty() && zone.intersect(frame).area() > frame.area() - 1 && member(element, "children").empty() &&
           text_at(element, "type") != "Toolbar";
  };
  const auto marker = std::find_if(elements.begin(), elements.end(),
                                   [&](const Json& element) { return is_item(element) && is_bar_marker(element); });
  if (marker == elements.end()) {
    return;
  }
  const double middle = frame_of(*marker).centre().y;
  const auto items = std::stable_partition(elements.begin(), elements.end(), [&](const Json& element) {
    return !is_item(element) || std::abs(frame_of(element).centre().y - middle) > 8 ||
           (frame_of(element).width > zone.width * 0.9 && !is_bar_marker(element));
  });
  Json bar = synthetic_element("Toolbar", {zone.x, middle - 27, zone.width, 54}, Json(items, elements.end()));
  elements.erase(items, elements.end());
  elements.push_back(std::move(bar));
}

void gather_bars(Json& elements, const Rect& screen, bool has_scroller) {
  const auto is_back_button = [](const Json& element) { return text_at(element, "AXUniqueId") == "BackButton"; };
  const auto is_heading = [](const Json& element) { return text_at(element, "type") == "Heading"; };
  const Rect top{screen.x, screen.y, screen.width, 120};
  gather_bar(elements, top, is_back_button);
  if (has_scroller) {  // Otherwise a heading up there may be part of the content.
    gather_bar(elements, top, is_heading);
  }
  gather_bar(elements, {screen.x, screen.bottom() - 100, screen.width, 100}, [](const Json& element) {
    return text_at(element, "subrole") == "AXSearchField" || has_trait(element, "SearchField");
  });
}

/// Some scroll views have no element, so their rows are wrapped in a synthetic one.
void wrap_loose_rows(Json& elements, const Rect& screen) {
  const auto bars = std::stable_partition(elements.begin(), elements.end(),
                                          [](const Json& element) { return text_at(element, "type") != "Toolbar"; });
  Json scroller = synthetic_element("ScrollView", screen, Json(elements.begin(), bars));
  elements.erase(elements.begin(), bars);
  elements.insert(elements.begin(), std::move(scroller));
}

/// A tap on the status bar scrolls to the top. Its height is not reported, so use the usual one for the screen's shape.
void add_status_bar(Json& elements, const Rect& screen) {
  if (screen.height > screen.width) {
    elements.push_back(
        synthetic_element("StatusBar", {0, 0, screen.width, screen.height > screen.width * 2 ? 54.0 : 20.0}));
  }
}

void apply_scroll_positions(Tree& tree, const Json& scrollers) {
  const auto pair_at = [](const Json& scroller, const char* key, size_t first) {
    const Json& numbers = member(scroller, key);
    return numbers.is_array() && numbers.size() > first + 1 && numbers[first].is_number() &&
                   numbers[first + 1].is_number()
               ? Point{numbers[first], numbers[first + 1]}
               : Point{};
  };
  // The kit lists scrollers from back to front, so match the frontmost first.
  for (auto listed = scrollers.rbegin(); listed != scrollers.rend(); ++listed) {
    const Json& scroller = *listed;
    const Point corner = pair_at(scroller, "frame", 0);
    const Point size = pair_at(scroller, "frame", 2);
    const Rect frame{corner.x, corner.y, size.x, size.y};
    const ScrollPosition position{pair_at(scroller, "offset", 0), pair_at(scroller, "limit", 0)};
    Node* best = nullptr;
    double best_overlap = 0.7;
    for (Node& node : tree.nodes) {
      const double overlap = node.frame.intersect(frame).area() / std::max(1.0, node.frame.unite(frame).area());
      const bool has_position = node.position && node.position->limit.length() >= 1;
      if (node.scrollable && !has_position && overlap > best_overlap) {
        best = &node;
        best_overlap = overlap;
      }
    }
    if (best != nullptr) {
      best->position = position;
    }
  }
}

/// Marks the controls in scrollers that show no sign of scrolling. A drag that began on one of them might press it.
void mark_controls_in_unconfirmed_scrollers(Tree& tree) {
  for (int i = 0; i < tree.size(); ++i) {
    const Node& scroller = tree.nodes[i];
    const auto first = tree.nodes.begin() + i + 1;
    const auto last = tree.nodes.begin() + scroller.end;
    if (scroller.scrollable && !scroller.position && std::none_of(first, last, [&](const Node& node) {
          return node.frame.intersect(scroller.frame.inset(-2)).area() < node.frame.area() - 1;
        })) {
      std::for_each(first, last, [](Node& node) { node.consumes_drags = is_control(node.role); });
    }
  }
}

Result<Tree> tree_with_scroll_positions(const Json& application, const Json& scrollers, const Json& keys) {
  Tree tree = TRY(tree_of_elements(application).map_error([](const Error&) {
    return Error{Code::device_unavailable, "the screen's tree is too deep to read", "tapsight screenshot"};
  }));
  tree.finish();
  apply_scroll_positions(tree, scrollers);
  if (!keys.empty()) {
    tree.keyboard_keys = tree_of_elements(keys).value_or(Tree()).nodes;
  }
  return tree;
}

/// Moves keyboard keys, which would flood the outline, to `keys`, and marks tab buttons. Copies any visible alert to
/// `alert`.
void simplify_overlays(Json& element, Json& alert, Json& keys, int level) {
  if (!element.is_object() || level > k_max_element_depth) {
    return;
  }
  if (const std::string type = text_at(element, "type"); type == "Keyboard") {
    keys = std::exchange(children_of(element), Json::array());
  } else if (type == "Alert" && member(element, "isVisible") != "0") {
    alert = element;
  }
  for (Json& child : children_of(element)) {
    if (text_at(element, "type") == "TabBar" && text_at(child, "type") == "Button") {
      child["subrole"] = "TabButton";
    }
    simplify_overlays(child, alert, keys, level + 1);
  }
}

void collect_keyboards(const Json& element, Json& kept, int level) {
  if (text_at(element, "type") == "Keyboard") {
    kept.push_back(element);
  }
  if (level < k_max_element_depth) {
    for (const Json& child : member(element, "children")) {
      collect_keyboards(child, kept, level + 1);
    }
  }
}

}  // namespace

Result<Tree> tree_from_idb(Json application, const Json& scrollers) {
  const Rect screen = frame_of(application);
  apply_traits(application, 0);
  Json& elements = children_of(application);
  Json keys;
  Json keyboard = take_keyboard(elements, screen, keys);
  const bool has_scroller = classify_groups(elements, screen, 0, false);
  gather_bars(elements, screen, has_scroller);
  if (!has_scroller) {
    wrap_loose_rows(elements, screen);
  }
  add_status_bar(elements, screen);
  if (!keyboard.is_null()) {
    elements.push_back(std::move(keyboard));
  }
  Tree tree = TRY(tree_with_scroll_positions(application, scrollers, keys));
  mark_controls_in_unconfirmed_scrollers(tree);
  return tree;
}

Result<std::optional<Node>> node_from_idb_hit_test(const Json& element, pid_t app) {
  const bool is_from_other_process = number_at(element, "pid", app) != app;
  if (!element.is_object() || is_keyboard_part(element) ||
      (is_from_other_process && frame_of(element).bottom() <= k_max_status_bar_height)) {
    return std::nullopt;
  }
  Json childless = element;
  childless.erase("children");
  apply_traits(childless, 0);
  if (text_at(childless, "type") == "Group") {
    childless.erase("AXLabel");
  }
  return TRY(tree_of_elements(childless)).nodes[0];
}

Result<Tree> tree_from_wda(Json application, const Json& scrollers) {
  Json alert;
  Json keys;
  simplify_overlays(application, alert, keys, 0);
  if (!alert.is_null()) {
    Json kept = Json::array({std::move(alert)});
    collect_keyboards(application, kept, 0);
    application["children"] = std::move(kept);
  }
  return tree_with_scroll_positions(application, scrollers, keys);
}

void mark_focus(Tree& tree, const Json& rect) {
  for (Node& node : tree.nodes) {
    node.focused = node.role == Role::text_field && !rect.is_null() &&
                   (node.frame.centre() - frame_of({{"rect", rect}}).centre()).length() < 2;
  }
}

}  // namespace tapsight
