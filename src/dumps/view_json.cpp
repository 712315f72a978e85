#include "dumps/view_json.hpp"

#include <algorithm>

#include "dumps/android.hpp"
#include "dumps/dump.hpp"
#include "dumps/ios.hpp"

// Maestro and DroidBot both derive their Android JSON from uiautomator's XML, so it is converted back to that XML.

namespace tapsight {
namespace {

using Renaming = std::initializer_list<std::pair<const char*, const char*>>;

void copy_members(const Json& view, pugi::xml_node& element, Renaming renamed) {
  for (const auto& item : view.items()) {
    const auto* renaming = std::ranges::find_if(renamed, [&](const auto& pair) { return item.key() == pair.first; });
    const char* name = renaming == renamed.end() ? item.key().c_str() : renaming->second;
    if (const Json& value = item.value(); value.is_string() || value.is_boolean()) {
      element.append_attribute(name) = (value.is_string() ? value.get<std::string>() : value.dump()).c_str();
    }
  }
}

bool has_class_attribute(const Json& node) {
  const Json& children = member(node, "children");
  return member(node, "attributes").contains("class") ||
         std::any_of(children.begin(), children.end(), has_class_attribute);
}

/// The outermost nodes have no bounds and are not views.
void add_maestro_android_views(const Json& node, pugi::xml_node parent) {
  if (const Json& attributes = member(node, "attributes"); attributes.contains("bounds")) {
    parent = parent.append_child("node");
    copy_members(attributes, parent, {{"accessibilityText", "content-desc"}, {"hintText", "hint"}});
    const std::string type = text_at(attributes, "class");
    const auto is_a = [&](const char* widget) { return type.find(widget) != std::string::npos; };
    parent.append_attribute("checkable") =
        text_at(attributes, "checked") == "true" ||
        std::ranges::any_of(std::array{"Switch", "Check", "RadioButton", "ToggleButton"}, is_a);
  }
  for (const Json& child : member(node, "children")) {
    add_maestro_android_views(child, parent);
  }
}

/// Maestro omits an iOS element's type, so the type is inferred from the other attributes.
void add_maestro_ios_elements(Tree& tree, const Json& node, int parent) {
  const Json& attributes = member(node, "attributes");
  const Json& children = member(node, "children");
  if (const Rect frame = parse_bounds(text_at(attributes, "bounds")); !frame.empty()) {
    const std::string label = text_at(attributes, "accessibilityText");
    const std::string value = text_at(attributes, "value");
    const std::string hint = text_at(attributes, "hintText");
    const std::string id = text_at(attributes, "resource-id");
    const bool child_repeats_label =
        children.size() == 1 && text_at(member(children.front(), "attributes"), "accessibilityText") == label;
    const bool is_zero_or_one = (value == "0" || value == "1") && label != value;
    const char* type = children.empty() && id.empty() ? "StaticText" : "Other";
    if (tree.nodes.empty()) {
      type = "Application";
    } else if (!hint.empty()) {
      type = "TextField";
    } else if (is_zero_or_one) {
      type = "Switch";
    }
    parent = add_ios_node(tree,
                          {.type = type,
                           .label = label.empty() ? text_at(attributes, "title") : label,
                           .identifier = id,
                           .value = value,
                           .placeholder = hint,
                           .frame = frame,
                           .enabled = text_at(attributes, "enabled") != "false",
                           .selected = text_at(attributes, "selected") == "true",
                           .focused = text_at(attributes, "focused") == "true",
                           .accessible = child_repeats_label},
                          parent);
  }
  for (const Json& child : children) {
    add_maestro_ios_elements(tree, child, parent);
  }
}

}  // namespace

bool is_maestro_hierarchy(const Json& value) {
  return member(value, "attributes").is_object() && member(value, "children").is_array();
}

Result<Tree> read_maestro_hierarchy(const Json& root) {
  if (!has_class_attribute(root)) {
    Tree tree;
    add_maestro_ios_elements(tree, root, -1);
    complete_ios_tree(tree);
    return tree;
  }
  pugi::xml_document document;
  add_maestro_android_views(root, document.append_child("hierarchy"));
  return read_android_xml(document.document_element());
}

bool is_droidbot_state(const Json& value) {
  return member(value, "views").is_array() && (value.contains("state_str") || value.contains("foreground_activity"));
}

Result<Tree> read_droidbot_state(const Json& state) {
  pugi::xml_document document;
  const pugi::xml_node hierarchy = document.append_child("hierarchy");
  std::vector<std::pair<pugi::xml_node, int>>
      added_views;  // Each view, and its depth. A parent comes before its children.
  for (const Json& view : member(state, "views")) {
    const int parent = rounded(number_at(view, "parent", -1));
    if (parent >= std::ssize(added_views) || !view.is_object()) {
      return bad_dump(fmt::format("it is a DroidBot state, but view {} has no parent before it", added_views.size()));
    }
    auto [parent_element, depth] = parent < 0 ? std::pair(hierarchy, 0) : added_views[parent];
    if (depth >= k_max_dump_depth) {
      return dump_too_deep();
    }
    pugi::xml_node element = parent_element.append_child("node");
    copy_members(view, element,
                 {{"content_description", "content-desc"},
                  {"resource_id", "resource-id"},
                  {"long_clickable", "long-clickable"},
                  {"is_password", "password"},
                  {"visible", "visible-to-user"}});
    const Json& bounds = member(view, "bounds");
    const bool has_corners = bounds.is_array() && bounds.size() == 2;
    element.append_attribute("bounds") = (has_corners ? json_line(bounds[0]) + json_line(bounds[1]) : "").c_str();
    added_views.emplace_back(element, depth + 1);
  }
  if (added_views.empty()) {
    return bad_dump("it is a DroidBot state with no views; the app may still have been starting");
  }
  return read_android_xml(hierarchy);
}

}  // namespace tapsight
