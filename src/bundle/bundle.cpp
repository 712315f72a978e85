#include "bundle/bundle.hpp"

#include <map>

#include "base/text.hpp"
#include "bundle/locators.hpp"
#include "screen/identity/fingerprint.hpp"
#include "screen/identity/names.hpp"
#include "screen/layout/scrollers.hpp"

namespace tapsight {
namespace {

std::string bundle_role(Role role) {
  static const std::map<Role, std::string> renamed = {{Role::cell, "row"},        {Role::text_field, "textbox"},
                                                      {Role::toggle, "switch"},   {Role::scroll, "list"},
                                                      {Role::dialog, "overlay"},  {Role::bar, "toolbar"},
                                                      {Role::group, "container"}, {Role::window, "container"}};
  return renamed.contains(role) ? renamed.at(role) : fold_case(role_name(role));
}

void describe_entry(Json& item, const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  const Entry* row = entry.label.empty() && node.checked != Tristate::none ? screen.entry_of(entry.parent) : &entry;
  const std::string label = row != nullptr ? row->label : "";
  const std::string& fallback_name = node.hint.empty() ? entry.icon : node.hint;
  item["role"] = bundle_role(entry.role);
  item["name"] = label.empty() ? fallback_name : label;
  item["actionable"] = is_control(entry.role);
  item["editable"] = entry.role == Role::text_field && !node.readonly;
  if (!node.value.empty() && node.value != text_at(item, "name")) {
    item["value"] = node.value;
  }
  std::vector<std::string> states = screen.states(entry);
  if (entry.opaque) {
    states.emplace_back("opaque");
  }
  if (!states.empty()) {
    item["state"] = states;
  }
  if (!node.options.empty()) {
    item["options"] = node.options;
  }
  if (entry.ref != 0) {
    item["at"] = entry.ref;
  }
}

void describe_container(Json& item, const Screen& screen, int index) {
  const Node& node = screen.tree.nodes[index];
  const Role role = node.role == Role::group && node.scrollable ? Role::scroll : node.role;
  item["role"] = node.origin.type == "form" ? "form" : bundle_role(role);
  item["container_kind"] = role == Role::dialog ? "dialog" : item["role"].get<std::string>();
  item["scrollable"] = node.scrollable;
  if (node.scrollable) {
    item["scroll_direction"] = scrolls_along(screen, index, Axis::y) ? "vertical" : "horizontal";
  }
}

class BundleBuilder {
 public:
  BundleBuilder(const Screen& screen, const std::vector<std::string>& names)
      : m_screen(screen), m_names(names), m_locators(screen), m_entry_at(screen.entry_indexes()) {}

  /// The node's item, then one for each text folded into it. Empty if the node has no outline line and no name.
  std::vector<Json> items_of(int index, int depth, const std::string& control_ref) const {
    const Node& node = m_screen.tree.nodes[index];
    const Entry* entry = m_entry_at[index] < 0 ? nullptr : &m_screen.entries[m_entry_at[index]];
    if (entry == nullptr && m_names[index].empty()) {
      return {};
    }
    const Rect& frame = node.frame;
    Json item = {{"depth", depth},
                 {"name", node.label},
                 {"bounds", {rounded(frame.x), rounded(frame.y), rounded(frame.right()), rounded(frame.bottom())}},
                 {"actionable", false},
                 {"editable", false}};
    if (entry != nullptr) {
      describe_entry(item, m_screen, *entry);
    }
    if (entry == nullptr || (is_container(node) && !is_control(entry->role))) {
      describe_container(item, m_screen, index);
    }
    if (!m_names[index].empty()) {
      item["ref"] = m_names[index];
      item["source_type"] = node.origin.web ? "web" : "native";
      item["strategies"] =
          m_locators.of(index, entry != nullptr ? entry->tap : m_screen.places[index].visible.centre());
    }
    if (!flag_at(item, "actionable") && !control_ref.empty()) {
      item["action_target_ref"] = control_ref;
    }
    std::vector<Json> items = {item};
    for (const std::string& text : entry != nullptr ? entry->texts : std::vector<std::string>()) {
      items.push_back({{"depth", depth + 1},
                       {"role", "text"},
                       {"name", text},
                       {"bounds", item["bounds"]},
                       {"actionable", false},
                       {"editable", false}});
      if (flag_at(item, "actionable")) {
        items.back()["action_target_ref"] = m_names[index];
      }
    }
    return items;
  }

 private:
  const Screen& m_screen;
  const std::vector<std::string>& m_names;
  Locators m_locators;
  std::vector<int> m_entry_at;
};

/// An id made from the controls' roles and labels, so that it ignores plain texts, states and positions.
std::string screen_id(const Screen& screen) {
  uint64_t sum = 0;
  for (const Entry& entry : screen.entries) {
    sum += is_control(entry.role) ? hash_of(entry.role, hash_text(entry.label)) : 0;
  }
  return fmt::format("{:06x}", hash_of(sum, hash_text(screen.tree.app)) & 0xFFFFFFU);
}

}  // namespace

std::optional<std::string> bundle_role_named(const std::string& name) {
  if (const std::optional<Role> role = parse_role(name)) {
    return bundle_role(*role);
  }
  static const std::map<std::string, std::string> other_spellings = {{"overlay", "overlay"}, {"container", "container"},
                                                                     {"form", "form"},       {"topbar", "toolbar"},
                                                                     {"tabs", "toolbar"},    {"selection", "list"}};
  return other_spellings.contains(fold_case(name)) ? std::optional(other_spellings.at(fold_case(name))) : std::nullopt;
}

Bundle bundle_of(const Screen& screen, const std::vector<std::string>& names, const BundleLimits& limits) {
  const Tree& tree = screen.tree;
  const BundleBuilder builder(screen, names);
  Bundle bundle{{{"source", tree.conventions.is_web_page || limits.web_only ? "web" : "native"},
                 {"platform", tree.conventions.platform},
                 {"screen_id", screen_id(screen)},
                 {"title", tree.app},
                 {"screen", rounded_json(tree.screen)}},
                Json::array()};
  if (!tree.page.empty()) {
    bundle.meta[tree.conventions.is_web_page ? "url" : "page"] = tree.page;
  }
  // What each node passes to its children: their depth, and the name of the enclosing control.
  std::vector<std::pair<int, std::string>> inherited(tree.nodes.size());
  for (int i = 0; i < tree.size(); ++i) {
    auto& [depth, control_ref] = inherited[i];
    inherited[i] = tree.nodes[i].parent < 0 ? inherited[i] : inherited[tree.nodes[i].parent];
    const bool wanted = limits.in_scope[i] && (!limits.web_only || tree.nodes[i].origin.web);
    std::vector<Json> items = wanted ? builder.items_of(i, depth, control_ref) : std::vector<Json>();
    if (!items.empty()) {
      ++depth;
      control_ref = flag_at(items[0], "actionable") ? names[i] : control_ref;
    }
    for (Json& item : items) {
      if ((limits.depth > 0 && item["depth"] >= limits.depth) ||
          (limits.nodes > 0 && bundle.nodes.size() >= limits.nodes)) {
        bundle.meta["truncated"] = true;
      } else {
        bundle.nodes.push_back(std::move(item));
      }
    }
  }
  return bundle;
}

std::string node_line(const Json& node, bool with_ref, bool with_bounds) {
  std::string line = escape(text_at(node, "role"));
  line += text_at(node, "name").empty() ? "" : " " + quote(text_at(node, "name"));
  line += with_ref && node.contains("ref") ? fmt::format(" [ref:{}]", escape(text_at(node, "ref"))) : "";
  std::string states;
  for (const Json& state : member(node, "state")) {
    states += (states.empty() ? "" : ",") + escape(as_text(state));
  }
  line += states.empty() ? "" : fmt::format(" [{}]", states);
  line += flag_at(node, "scrollable") ? fmt::format(" [scrollable:{}]", escape(text_at(node, "scroll_direction"))) : "";
  line += node.contains("value") ? " value=" + quote(text_at(node, "value")) : "";
  if (const Json& box = member(node, "bounds"); with_bounds && box.is_array() && box.size() == 4) {
    line += fmt::format(" bounds=({}, {}, {}, {})", box[0].dump(), box[1].dump(), box[2].dump(), box[3].dump());
  }
  return line;
}

}  // namespace tapsight
