#include "inspect/fault.hpp"

#include "base/text.hpp"
#include "inspect/rules.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

/// The screen's width in dp, assumed for a dump in pixels of unknown density. Few phones are wider, so a target is
/// seldom wrongly reported as too small.
constexpr double k_assumed_screen_width = 430;

/// The node's outline entry, or else that of the nearest control around the node. Null if there is neither.
const Entry* enclosing_entry(const Screen& screen, int node) {
  return screen.entry_of(screen.tree.closest(node, [&](int ancestor) {
    const Entry* entry = screen.entry_of(ancestor);
    return entry != nullptr && (ancestor == node || is_control(entry->role));
  }));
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
                        tree.conventions.in_pixels ? tree.screen.short_side() / k_assumed_screen_width : 1};
  // The app cannot fix the system's bars and keyboard, so their faults are not reported.
  std::vector<bool> is_system_ui(tree.nodes.size());
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    is_system_ui[i] = (node.parent >= 0 && is_system_ui[node.parent]) || node.role == Role::keyboard ||
                      node.is_system_window || node.origin.type.ends_with("StatusBar");
    if (!is_system_ui[i] && screen.places[i].is_visible() && !alphanumerics(drawn_text(node)).empty()) {
      inspection.texts.push_back(i);
    }
  }
  check_layout(inspection);
  check_content(inspection);
  if (picture != nullptr) {
    check_pixels(inspection);
  }
  std::vector<Fault> faults;
  for (Fault& fault : inspection.faults) {
    const Entry* entry = enclosing_entry(screen, fault.node);
    const auto is_duplicate = [&](const Fault& other) {
      return other.rule == fault.rule &&
             (other.node == fault.node || (entry != nullptr && entry == enclosing_entry(screen, other.node) &&
                                           (other.detail == fault.detail || fault.rule == Rule::clipped)));
    };
    if (!is_system_ui[fault.node] && std::ranges::none_of(faults, is_duplicate)) {
      faults.push_back(std::move(fault));
    }
  }
  std::ranges::stable_sort(faults, {}, [&](const Fault& fault) { return tree.nodes[fault.node].frame.y; });
  return faults;
}

bool needs_picture_for_layout(const Screen& screen) {
  return std::ranges::any_of(screen.tree.nodes,
                             [](const Node& node) { return !node.drawn && !drawn_text(node).empty(); });
}

Json fault_json(const Screen& screen, const Fault& fault) {
  const Node& node = screen.tree.nodes[fault.node];
  const Entry* entry = enclosing_entry(screen, fault.node);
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
  Json json = {{"rule", k_rule_names.at(static_cast<size_t>(fault.rule))},
               {"label", label},
               {"element", element},
               {"detail", fault.detail},
               {"frame", rounded_json(node.frame)}};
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
