#include "inspect/fault.hpp"

#include <set>

#include "base/text.hpp"
#include "inspect/rules.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

/// The screen's width in dp, assumed for a dump in pixels of unknown density. Few phones are wider, so a target is
/// seldom wrongly reported as too small.
constexpr double k_assumed_screen_width = 430;

/// The node itself if it has an outline entry, or else the nearest control around it. -1 if there is neither.
int enclosing_entry_node(const Screen& screen, int node, const std::function<const Entry*(int)>& entry_of) {
  return screen.tree.closest(node, [&](int ancestor) {
    const Entry* entry = entry_of(ancestor);
    return entry != nullptr && (ancestor == node || is_control(entry->role));
  });
}

std::vector<bool> find_reachable(const Screen& screen) {
  std::vector<bool> is_closed(screen.places.size());
  std::vector<bool> is_reachable(screen.places.size());
  for (int i = 0; i < screen.tree.size(); ++i) {
    const Node& node = screen.tree.nodes[i];
    const Place& place = screen.places[i];
    const bool is_off_page = node.frame.right() <= -screen.tree.screen.width && !screen.right_to_left;
    is_closed[i] = place.closed || is_off_page || (node.parent >= 0 && is_closed[node.parent]);
    const bool is_unclipped =
        node.drawn && (node.drawn->shown == Rect() || node.drawn->shown.intersect(node.frame).short_side() >= 2);
    is_reachable[i] =
        place.is_visible() || (place.is_offscreen() && place.scroller >= 0 && is_unclipped && !is_closed[i]);
  }
  return is_reachable;
}

}  // namespace

const std::string& drawn_text(const Node& node) {
  static const std::string none;
  if (node.role == Role::text_field ||
      (node.role == Role::select && node.drawn && node.drawn->opacity > 0 && !node.wheel)) {
    return node.password ? none : node.value;
  }
  if (node.drawn) {
    const std::string& text = node.label.empty() ? node.drawn->caption : node.label;
    return node.drawn->lines.empty() ? none : text;
  }
  const bool draws_label = node.role == Role::text || node.role == Role::heading || !node.origin.text.empty();
  return node.text.empty() && draws_label ? node.label : node.text;
}

bool Inspection::is_at_scroller_edge(int node) const {
  const Rect& frame = tree.nodes[node].frame;
  const Rect& visible = screen.places[node].visible;
  for (int outer = screen.places[node].scroller; outer >= 0; outer = screen.places[outer].scroller) {
    const Node& scroller = tree.nodes[outer];
    const Rect inside = screen.places[outer].visible.inset(unit);
    const bool sideways = scroller.horizontal || (scroller.position ? scroller.position->limit.x > 0
                                                                    : scroller.frame.width > scroller.frame.height);
    if (frame.y < inside.y || frame.bottom() > inside.bottom() ||
        (sideways && (frame.x < inside.x || frame.right() > inside.right()))) {
      return true;
    }
  }
  return screen.places[node].scroller >= 0 && !tree.nodes[node].measured && visible.height < frame.height - unit;
}

std::vector<Fault> find_faults(const Screen& screen, const Image* picture) {
  const Tree& tree = screen.tree;
  Inspection inspection{screen, tree, picture,
                        tree.conventions.in_pixels ? tree.screen.short_side() / k_assumed_screen_width : 1,
                        find_reachable(screen)};
  // The app cannot fix the system's bars and keyboard, so their faults are not reported.
  std::vector<bool> is_system_ui(tree.nodes.size());
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    is_system_ui[i] = (node.parent >= 0 && is_system_ui[node.parent]) || node.role == Role::keyboard ||
                      node.is_system_window || node.origin.type.ends_with("StatusBar");
    if (!is_system_ui[i] && inspection.is_reachable[i] && !alphanumerics(drawn_text(node)).empty()) {
      inspection.texts.push_back(i);
    }
  }
  check_layout(inspection);
  check_content(inspection);
  if (picture != nullptr) {
    check_pixels(inspection);
  }
  std::vector<Fault> faults;
  const std::vector<int> entry_at = screen.entry_indexes();
  std::set<std::pair<Rule, int>> seen_on_nodes;
  std::set<std::tuple<Rule, int, std::string>> seen_in_entries;
  for (Fault& fault : inspection.faults) {
    const int entry = enclosing_entry_node(
        screen, fault.node, [&](int node) { return entry_at[node] < 0 ? nullptr : &screen.entries[entry_at[node]]; });
    if (!is_system_ui[fault.node] && seen_on_nodes.emplace(fault.rule, fault.node).second &&
        (entry < 0 ||
         seen_in_entries.emplace(fault.rule, entry, fault.rule == Rule::clipped ? "" : fault.detail).second)) {
      faults.push_back(std::move(fault));
    }
  }
  std::ranges::stable_sort(faults, {}, [&](const Fault& fault) { return tree.nodes[fault.node].frame.y; });
  return faults;
}

bool has_unread_content(const Screen& screen) {
  const auto is_native = [&](int node) { return node >= 0 && !screen.tree.nodes[node].measured; };
  return (screen.more.any() && is_native(screen.main_scroller)) ||
         std::ranges::any_of(screen.entries,
                             [&](const Entry& entry) { return entry.more.any() && is_native(entry.node); });
}

bool needs_picture_for_layout(const Screen& screen) {
  return std::ranges::any_of(screen.tree.nodes,
                             [](const Node& node) { return !node.drawn && !drawn_text(node).empty(); });
}

Json fault_json(const Screen& screen, const Fault& fault) {
  const Node& node = screen.tree.nodes[fault.node];
  const Entry* entry =
      screen.entry_of(enclosing_entry_node(screen, fault.node, [&](int i) { return screen.entry_of(i); }));
  const std::string& text = drawn_text(node);
  const Role role = text.empty() ? node.role : Role::text;
  Entry subject = entry != nullptr ? *entry : Entry{.node = fault.node, .role = role, .label = node.label};
  if (node.role != Role::text_field && !text.empty()) {
    subject.label = text;
  }
  const int ref = std::exchange(subject.ref, 0);
  std::string label = subject.label;
  for (const std::string& fallback : {screen.node(subject).hint, subject.icon, screen.node(subject).id}) {
    label = label.empty() ? fallback : label;
  }
  std::string element = entry_name(screen, subject);
  if (label.empty()) {
    label = fmt::format("{},{}", rounded(node.frame.centre().x), rounded(node.frame.centre().y));
    element += " at " + label;
  }
  Json json = {{"rule", rule_name(fault.rule)},
               {"label", label},
               {"element", element},
               {"detail", fault.detail},
               {"frame", rounded_json(node.frame)}};
  if (fault.is_advice) {
    json["advice"] = true;
  }
  if (ref != 0) {
    json["ref"] = fmt::format("@{}", ref);
  }
  return json;
}

std::string fault_line(const Json& fault) {
  return normalize_space(fmt::format("{} {} {} {}: {}", text_at(fault, "condition"), text_at(fault, "rule"),
                                     text_at(fault, "ref"), text_at(fault, "element"), text_at(fault, "detail")));
}

std::string fault_key(const Json& fault) {
  return text_at(fault, "rule") + " " + text_at(fault, "element");
}

}  // namespace tapsight
