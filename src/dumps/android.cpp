#include "dumps/android.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace tapsight {

Rect parse_bounds(std::string text) {
  std::ranges::replace(text, ']', ',');
  std::erase(text, '[');
  const std::vector<std::string> parts = split(text, ',');
  std::array<double, 4> edges{};
  for (size_t i = 0; i < edges.size() && parts.size() > edges.size(); ++i) {
    edges[i] = parse_number(parts[i]).value_or(0);
  }
  return Rect::from_edges(edges[0], edges[1], edges[2], edges[3]);
}

namespace {

Role role_of_class(std::string_view name) {
  name.remove_prefix(name.find_last_of(".$") + 1);
  // A subclass usually ends with the name of the widget that it extends: MaterialButton, TextInputEditText.
  for (const std::string_view widget : {"RadioButton", "ToggleButton", "Button", "EditText", "CheckBox", "SeekBar",
                                        "ImageView", "RecyclerView", "ScrollView", "WebView"}) {
    name = name.ends_with(widget) && name != "RadioButton" && name != "ToggleButton" ? widget : name;
  }
  return parse_role(name).value_or(Role::group);
}

/// Reads the attributes that tapsight's agent adds to uiautomator's format.
void read_agent_attributes(const pugi::xml_node& element, Node& node) {
  const auto flag = [&](const char* name) { return element.attribute(name).as_bool(); };
  node.handle = static_cast<uint64_t>(element.attribute("handle").as_llong());
  node.value = element.attribute("value").value();
  node.invalid = flag("content-invalid");
  if (node.label.empty() && (node.text.empty() || node.role == Role::text_field)) {
    node.label = element.attribute("labeled-by").value();
  }
  if (node.role == Role::checkbox && element.parent().attribute("single-choice").as_bool()) {
    node.role = Role::radio;
  }
  node.horizontal = node.horizontal || flag("sideways");
  node.readonly = flag("read-only");
  if (const Role declared = parse_role(element.attribute("role").value()).value_or(Role::group);
      declared == Role::tab || declared == Role::switch_ || declared == Role::link) {
    node.role = declared;
  }
  if (!element.attribute("max").empty()) {
    node.range = {element.attribute("min").as_double(), element.attribute("max").as_double()};
  }
  const bool is_plain_container = node.role == Role::group || node.role == Role::scroll;
  if (is_plain_container && flag("editable")) {
    node.role = Role::text_field;
  } else if (is_plain_container && flag("collection") && node.scrollable) {
    node.role = Role::list;
  }
  if (node.role == Role::group && flag("collection") && node.frame.height > node.frame.width) {
    node.role = Role::scroll;  // A lazy list whose items all fit.
  }
  if (node.role == Role::group && flag("self-drawn") && node.label.empty() && node.text.empty()) {
    node.role = Role::canvas;
  }
  if (flag("scrolls-back") || flag("scrolls-on")) {
    node.can_scroll = {flag("scrolls-back"), flag("scrolls-on")};
  }
  if (const std::vector<std::string> parts = split(element.attribute("offset").value(), ','); parts.size() == 4) {
    const auto number = [&](size_t index) { return parse_number(parts[index]).value_or(0); };
    node.last_position = {{number(0), number(1)}, {number(2), number(3)}};
  }
}

bool has_clickable_descendant(const pugi::xml_node& element) {
  const auto takes_presses = [](const pugi::xml_node& inner) {
    return inner.attribute("clickable").as_bool() || inner.attribute("long-clickable").as_bool();
  };
  return !element.find_node(takes_presses).empty();
}

/// React Native handles touches in JavaScript, so its buttons may be plain groups that only take the focus, or that
/// are named as buttons for tests.
bool is_undeclared_button(const pugi::xml_node& element, std::string_view type) {
  if (type != "android.view.ViewGroup" || element.attribute("scrollable").as_bool()) {
    return false;
  }
  static const RE2 button("(?i)(^|[^a-z])(button|btn)($|[^a-z])");
  const bool is_named_button = RE2::PartialMatch(element.attribute("content-desc").value(), button);
  const Rect frame = parse_bounds(element.attribute("bounds").value());
  return (element.attribute("focusable").as_bool() || is_named_button) && frame.height <= frame.width * 1.5 &&
         !has_clickable_descendant(element);
}

/// An item of Material's navigation menu has a checkable text, which is checked for the current destination.
bool is_menu_text(const pugi::xml_node& element) {
  return std::string_view(element.attribute("resource-id").value()).ends_with(":id/design_menu_item_text");
}

bool is_current_menu_item(const pugi::xml_node& element) {
  return is_menu_text(element.first_child()) && element.first_child().attribute("checked").as_bool();
}

/// Compose reports anything that can be selected as checkable. With no role, it is an ordinary row or card.
bool is_selectable_row(const pugi::xml_node& element, Role role) {
  const auto has_control_role = [](const pugi::xml_node& inner) {
    const Role inner_role = role_of_class(inner.attribute("class").value());
    return inner_role == Role::radio || inner_role == Role::checkbox || inner_role == Role::switch_;
  };
  return element.attribute("selectable").as_bool() && role == Role::group && !element.find_node(has_control_role);
}

/// A ListView or GridView handles taps for its rows, and may not mark them as clickable.
bool is_tapped_through_list(const pugi::xml_node& element, const Node& node) {
  const std::string_view parent_class = element.parent().attribute("class").value();
  if (!parent_class.ends_with("ListView") && !parent_class.ends_with("GridView")) {
    return false;
  }
  // A list that describes a row as its item also marks it, unless it is a header or a separator.
  if (element.attribute("item").as_bool() && !node.disabled) {
    return false;
  }
  return element.parent().attribute("clickable").as_bool(true) ||
         (!node.disabled && !node.scrollable && !has_clickable_descendant(element));
}

/// A text's description stays as it is when the app changes the text, so the drawn text is the one that counts. Only
/// signs, or a number that the description repeats, need a description to be understood.
bool has_needless_description(const Node& node) {
  if ((node.role != Role::text && node.role != Role::heading) || node.touchable() ||
      fold_case(node.label) == fold_case(node.text)) {
    return false;
  }
  const std::string drawn = alphanumerics(without_glyphs(node.text));
  const bool is_number = alphanumerics(without_digits(drawn)).empty();
  return !drawn.empty() && !(is_number && node.label.find(node.text) != std::string::npos);
}

Node read_node(const pugi::xml_node& element) {
  const auto text = [&](const char* name) { return std::string(element.attribute(name).value()); };
  const auto flag = [&](const char* name) { return element.attribute(name).as_bool(); };
  const std::string_view type = element.attribute("class").as_string(element.name());
  Node node{.role = role_of_class(type),
            .frame = parse_bounds(text("bounds")),
            .label = text("content-desc"),
            .text = text("text"),
            .hint = text("hint"),
            .id = text("resource-id")};
  if (const size_t prefix = node.id.find(":id/"); prefix != std::string::npos) {
    node.id.erase(0, prefix + 4);
  }
  if (node.id.ends_with("_obfuscated")) {
    node.id.clear();
  }
  node.selected = flag("selected") || is_current_menu_item(element);
  // A text that takes only a long press, as for copying it, is still a text.
  const bool is_held_control = flag("long-clickable") && node.role != Role::text;
  // A selected tab stops being clickable, but is still one of the tabs.
  node.clickable =
      flag("clickable") || is_held_control || (node.selected && flag("focusable") && node.role != Role::list);
  node.scrollable = flag("scrollable") && node.role != Role::select;  // A closed Spinner claims to scroll.
  node.horizontal = type.ends_with("HorizontalScrollView") || type.ends_with("ViewPager");
  read_agent_attributes(element, node);
  node.disabled = !element.attribute("enabled").as_bool(true);
  node.focused = flag("focused");
  node.password = flag("password");
  node.hidden = !element.attribute("displayed").as_bool(true) || !element.attribute("visible-to-user").as_bool(true);
  node.role = flag("heading") && !is_control(node.role) ? Role::heading : node.role;
  if (node.role == Role::group && (node.id == "action_bar" || node.id == "toolbar") && !node.clickable) {
    node.role = Role::bar;
  }
  const std::string_view parent_class = element.parent().attribute("class").value();
  const bool only_shows_choice = parent_class.ends_with("Spinner") && type.ends_with("CheckedTextView");
  if (only_shows_choice || is_menu_text(element)) {
    node.role = Role::text;
  } else if (is_selectable_row(element, node.role)) {
    node.selected = flag("checked");
  } else if (flag("checkable")) {
    node.checked = tristate(flag("checked"));
    if (const std::string caption = fold_case(node.text); caption == "on" || caption == "off") {
      node.text.clear();
    } else if (node.role == Role::switch_ && (node.text.ends_with(" ON") || node.text.ends_with(" OFF"))) {
      node.text.erase(node.text.rfind(' '));
    }
  }
  node.clickable = node.clickable || is_tapped_through_list(element, node) || is_undeclared_button(element, type);
  // Flutter has no class for a text. It lets a screen reader focus whatever has a description.
  if (type == "android.view.View" && node.role == Role::group && flag("focusable") && !node.label.empty() &&
      !node.touchable() && !node.scrollable && element.first_child().empty()) {
    node.role = Role::text;
  }
  if (type.ends_with("NumberPicker")) {
    const pugi::xml_node input = element.find_child([](const pugi::xml_node& child) {
      return role_of_class(child.attribute("class").value()) == Role::text_field;
    });
    node.wheel = node.consumes_drags = true;
    node.value = input.attribute("text").as_string(node.label.c_str());
  }
  if (node.role == Role::text_field || node.password) {
    node.role = Role::text_field;
    node.value = node.text == node.hint ? "" : node.text;  // An empty field reports its hint as its text.
    node.text.clear();
  }
  if (has_needless_description(node)) {
    node.label.clear();
  }
  node.origin = {.type = std::string(type),
                 .id = text("resource-id"),
                 .name = text("content-desc"),
                 .text = node.role == Role::text_field ? "" : text("text"),
                 .order = element.offset_debug()};
  return node;
}

/// Android lists siblings by position. If several of them cover much of the window, as a scrim does, they are sorted by
/// drawing order, so that the later one covers the earlier.
std::vector<pugi::xml_node> children_in_drawing_order(const pugi::xml_node& container, double window_area) {
  std::vector<pugi::xml_node> children;
  std::copy_if(container.begin(), container.end(), std::back_inserter(children),
               [](const pugi::xml_node& child) { return child.type() == pugi::node_element; });
  const auto order = [](const pugi::xml_node& child) { return child.attribute("drawing-order").as_int(); };
  const auto covers_half_of_window = [&](const pugi::xml_node& child) {
    return parse_bounds(child.attribute("bounds").value()).area() >= window_area / 2;
  };
  if (children.size() > 1 && std::ranges::all_of(children, order) &&
      std::ranges::count_if(children, covers_half_of_window) > 1) {
    std::ranges::stable_sort(children, {}, order);
  }
  return children;
}

/// The open drawer of a DrawerLayout, if any: a tall child that is narrower than the content beside it.
pugi::xml_node open_drawer_in(const pugi::xml_node& layout) {
  if (!std::string_view(layout.attribute("class").value()).ends_with(".DrawerLayout")) {
    return {};
  }
  const auto frame_of = [](const pugi::xml_node& element) { return parse_bounds(element.attribute("bounds").value()); };
  const Rect whole = frame_of(layout);
  if (!layout.find_child([&](const pugi::xml_node& child) { return frame_of(child).width == whole.width; })) {
    return {};
  }
  return layout.find_child([&](const pugi::xml_node& child) {
    const Rect part = frame_of(child).intersect(whole);
    return !read_node(child).hidden && !part.empty() && part.width < whole.width && part.height > whole.height / 2;
  });
}

void add_nodes(Tree& tree, const pugi::xml_node& container, int parent) {
  const pugi::xml_node drawer = open_drawer_in(container);
  for (const pugi::xml_node& element :
       children_in_drawing_order(container, parent < 0 ? 0 : tree.nodes[0].frame.area())) {
    if (element != drawer) {
      add_nodes(tree, element, tree.add(read_node(element), parent));
    }
  }
  if (!drawer.empty()) {  // The layout itself draws a scrim over the content, and takes every touch on it.
    tree.add({.role = Role::backdrop, .frame = tree.nodes[parent].frame, .clickable = true, .occludes = true}, parent);
    Node panel = read_node(drawer);
    panel.occludes = true;
    add_nodes(tree, drawer, tree.add(std::move(panel), parent));
  }
}

std::string package_in(const pugi::xml_node& hierarchy) {
  return hierarchy.first_child().attribute("package").value();
}

void add_windows(Tree& tree, const pugi::xml_node& display) {
  std::vector<pugi::xml_node> windows(display.children("window").begin(), display.children("window").end());
  std::ranges::reverse(windows);  // The dump has the top window first, and a tree has it last.
  std::ranges::stable_sort(windows, {},
                           [](const pugi::xml_node& window) { return window.attribute("layer").as_int(); });
  bool found_active = false;
  for (const pugi::xml_node& window : windows) {
    const std::string_view type = window.attribute("type").value();
    const pugi::xml_node hierarchy = window.child("hierarchy");
    const bool keyboard = type.ends_with("INPUT_METHOD") || type == "2";
    const bool application = type.ends_with("APPLICATION") || type == "1";
    Node node{.role = keyboard ? Role::keyboard : Role::window,
              .frame = parse_bounds(
                  window.attribute("bounds").as_string(hierarchy.first_child().attribute("bounds").value()))};
    node.focused = application && window.attribute("active").as_bool();
    // A system window that fills the screen without being active, such as an edge panel's, lets touches through.
    const bool lets_touches_through = !application && !keyboard && !window.attribute("active").as_bool() &&
                                      !tree.nodes.empty() && node.frame.area() > tree.nodes[0].frame.area() * 0.9;
    node.occludes = !type.ends_with("OVERLAY") && type != "4" && !lets_touches_through;
    node.is_system_window = !type.empty() && !application;
    found_active = found_active || node.focused;
    if (found_active ? node.focused : application || tree.app.empty()) {
      tree.app = package_in(hierarchy);
    }
    add_nodes(tree, hierarchy, tree.add(std::move(node), -1));
  }
}

}  // namespace

Tree read_android_xml(const pugi::xml_node& root) {
  Tree tree{.conventions = k_android_conventions};
  const std::string_view name = root.name();
  if (name == "displays") {
    add_windows(tree, root.find_child([](const pugi::xml_node& display) { return !display.child("window").empty(); }));
  } else {
    const pugi::xml_node hierarchy = name == "node" ? root.parent() : root;
    tree.app = package_in(hierarchy);
    add_nodes(tree, hierarchy, -1);
  }
  for (Node& node : tree.nodes) {
    node.recycles = node.scrollable && !node.origin.type.ends_with("ScrollView");
    tree.screen = node.parent < 0 ? tree.screen.unite(node.frame) : tree.screen;
  }
  correct_toolkits(tree);
  return tree;
}

}  // namespace tapsight
