#include "dumps/ios.hpp"

#include <fmt/format.h>

#include <utility>

namespace tapsight {
namespace {

std::string_view bare_type(std::string_view type) {
  for (const std::string_view prefix : {"XCUIElementType", "UIA", "AX"}) {
    type.remove_prefix(type.starts_with(prefix) ? prefix.size() : 0);
  }
  return type;
}

bool has_trait(const IosElement& element, std::string_view trait) {
  return element.traits.find(trait) != std::string::npos;
}

Role role_of(const IosElement& element) {
  const std::string_view type = bare_type(element.type);
  const std::string_view subrole = bare_type(element.subrole);
  if (subrole == "Switch" || subrole == "TabButton") {
    return subrole == "Switch" ? Role::switch_ : Role::tab;
  }
  if (type == "TextView") {  // Editable on iOS, unless it only carries a label, as footers with links do.
    return element.label.empty() || (!element.value.empty() && element.value != element.label) ? Role::text_field
                                                                                               : Role::text;
  }
  const Role role = role_named(type).value_or(Role::group);
  return !is_control(role) && has_trait(element, "Header") ? Role::heading : role;
}

}  // namespace

int add_ios_node(Tree& tree, const IosElement& element, int parent) {
  Node node{.role = role_of(element),
            .frame = element.frame,
            .label = element.label,
            .value = element.value,
            .hint = element.placeholder};
  node.id = !element.identifier.empty() ? element.identifier : element.name != element.label ? element.name : "";
  node.origin = {.type = element.type.starts_with("UIA") ? element.type
                                                         : fmt::format("XCUIElementType{}", bare_type(element.type)),
                 .id = element.name.empty() ? element.identifier : element.name,
                 .name = element.label};
  node.disabled = !element.enabled;
  node.hidden = !element.visible;
  node.focused = element.focused;
  node.selected = element.selected || has_trait(element, "Selected");
  node.password = bare_type(element.type) == "SecureTextField" || bare_type(element.subrole) == "SecureTextField" ||
                  has_trait(element, "SecureTextField");
  node.scrollable = node.role == Role::list || node.role == Role::scroll;
  node.solid = node.role == Role::bar || node.role == Role::keyboard;
  const bool binary = node.value == "0" || node.value == "1";
  if (binary && (node.role == Role::switch_ || node.role == Role::checkbox || node.role == Role::toggle)) {
    node.checked = tristate(std::exchange(node.value, "") == "1");
    if (parent >= 0 && tree.nodes[parent].role == Role::cell && tree.nodes[parent].value == element.value) {
      tree.nodes[parent].value.clear();  // The row repeats its switch's value.
    }
  } else if (binary && (node.role == Role::tab || node.role == Role::radio || node.role == Role::button)) {
    node.selected = std::exchange(node.value, "") == "1" || node.selected;
  } else if (node.value == node.hint) {
    node.value.clear();  // An empty field reports its placeholder as its value.
  }
  if (node.label.empty() && !is_control(node.role) && node.role != Role::progress) {
    node.label = std::exchange(node.value, "");
    node.label = node.label.empty() && node.role == Role::text ? element.name : node.label;
  }
  return tree.add(std::move(node), parent);
}

void complete_ios_tree(Tree& tree) {
  tree.platform = Platform::ios;
  if (!tree.nodes.empty() && tree.nodes[0].role == Role::window) {
    tree.app = std::exchange(tree.nodes[0].label, "");
    tree.screen = tree.nodes[0].frame;
    return;
  }
  for (const Node& node : tree.nodes) {  // Part of a screen, such as the answer to a hit test.
    tree.screen = node.parent < 0 ? tree.screen.unite(node.frame) : tree.screen;
  }
}

}  // namespace tapsight
