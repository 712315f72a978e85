#include "dumps/ios.hpp"

#include <cctype>
#include <utility>

#include "base/text.hpp"
#include "screen/model/words.hpp"

namespace tapsight {
namespace {

constexpr double k_min_button_side = 24;
constexpr double k_max_button_height = 160;
constexpr double k_status_bar_bottom = 62;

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
  const Role role = parse_role(type).value_or(Role::group);
  return !is_control(role) && has_trait(element, "Header") ? Role::heading : role;
}

/// Whether a search field's value is really its placeholder. An empty field reports its placeholder as its value, and
/// idb gives no placeholder to compare that with.
bool shows_search_prompt(const IosElement& element) {
  return (bare_type(element.subrole) == "SearchField" || bare_type(element.type) == "SearchField") &&
         element.placeholder.empty() && !element.value.empty() &&
         std::islower(static_cast<unsigned char>(element.value[0])) == 0 &&
         is_listed_word("searchPrompts", fold_case(element.value.substr(0, element.value.find(' '))));
}

/// XCTest gives an untyped container a label made of all the labels inside it. This clears that label, since its parts
/// have lines of their own. It also clears `clickable` on a guessed button that contains a control.
void drop_concatenated_labels(Tree& tree) {
  struct Descendants {
    int labels = 0;    ///< The outermost labelled descendants.
    int repeated = 0;  ///< Those whose label is part of the container's.
    bool has_control = false;
  };
  std::vector<Descendants> descendants(tree.nodes.size());
  std::vector<int> labelled_ancestor(tree.nodes.size(), -1);
  for (int i = 0; i < tree.size(); ++i) {
    if (const int parent = tree.nodes[i].parent; parent >= 0) {
      labelled_ancestor[i] = tree.nodes[parent].label.empty() ? labelled_ancestor[parent] : parent;
    }
    const Node& node = tree.nodes[i];
    const std::string& words = node.label.empty() ? node.hint : node.label;
    if (const int ancestor = labelled_ancestor[i]; ancestor >= 0 && !words.empty()) {
      ++descendants[ancestor].labels;
      descendants[ancestor].repeated += tree.nodes[ancestor].label.find(words) == std::string::npos ? 0 : 1;
    }
  }
  for (int i = tree.size() - 1; i >= 0; --i) {
    Node& node = tree.nodes[i];
    node.clickable = node.clickable && !descendants[i].has_control;
    const bool is_concatenation = descendants[i].labels > 0 && descendants[i].repeated == descendants[i].labels;
    if (node.role == Role::group && is_concatenation && !node.clickable) {
      node.label.clear();
    }
    if (node.parent >= 0) {
      descendants[node.parent].has_control |= descendants[i].has_control || node.touchable();
    }
  }
}

}  // namespace

int add_ios_node(Tree& tree, const IosElement& element, int parent) {
  Node node{.role = role_of(element),
            .frame = element.frame,
            .label = element.label,
            .value = element.value,
            .hint = element.placeholder};
  node.id = element.identifier.empty() && element.name != element.label ? element.name : element.identifier;
  const std::string type(bare_type(element.type));
  node.origin = {.type = element.type.starts_with("UIA") ? element.type : "XCUIElementType" + type,
                 .name = element.label,
                 .value = node.role == Role::text_field ? "" : element.value};
  node.origin.id = element.name.empty() ? element.identifier : element.name;
  node.disabled = !element.enabled;
  node.hidden = !element.visible;
  node.focused = element.focused;
  node.selected = element.selected || has_trait(element, "Selected");
  node.password = type == "SecureTextField" || bare_type(element.subrole) == "SecureTextField" ||
                  has_trait(element, "SecureTextField");
  if (node.password) {
    node.origin.value.clear();
  }
  node.scrollable = node.role == Role::list || node.role == Role::scroll;
  node.occludes = node.role == Role::bar || node.role == Role::keyboard;
  node.wheel = node.consumes_drags = type == "PickerWheel";
  // React Native's buttons have no type unless the app gives them a role. `complete_ios_tree` checks these further.
  node.clickable = node.role == Role::group && !node.label.empty() && node.value.empty() &&
                   (element.accessible || !node.id.empty()) && node.frame.short_side() >= k_min_button_side &&
                   node.frame.height <= k_max_button_height && node.frame.bottom() > k_status_bar_bottom;
  const bool is_zero_or_one = node.value == "0" || node.value == "1";
  if (is_zero_or_one && (node.role == Role::switch_ || node.role == Role::checkbox || node.role == Role::toggle)) {
    node.checked = tristate(node.value == "1");
    node.value.clear();
    if (parent >= 0 && tree.nodes[parent].role == Role::cell && tree.nodes[parent].value == element.value) {
      tree.nodes[parent].value.clear();  // The row repeats its switch's value.
    }
  } else if (is_zero_or_one && (node.role == Role::tab || node.role == Role::radio || node.role == Role::button)) {
    node.selected = node.selected || node.value == "1";
    node.value.clear();
  } else if (shows_search_prompt(element)) {
    node.hint = std::exchange(node.value, "");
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
  tree.conventions = k_ios_conventions;
  drop_concatenated_labels(tree);
  if (!tree.nodes.empty() && tree.nodes[0].role == Role::window) {
    tree.app = std::exchange(tree.nodes[0].label, "");
    tree.screen = tree.nodes[0].frame;
    return;
  }
  for (const Node& node : tree.nodes) {  // With no application element, the tree is only part of a screen.
    tree.screen = node.parent < 0 ? tree.screen.unite(node.frame) : tree.screen;
  }
}

}  // namespace tapsight
