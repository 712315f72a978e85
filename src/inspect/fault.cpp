#include "inspect/fault.hpp"

#include "base/text.hpp"
#include "inspect/rules.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

/// For a dump in pixels. Few phones are wider, so a target is seldom taken to be smaller than it is.
constexpr double k_narrow_phone = 430;

/// The line of the outline that shows a node.
const Entry* entry_around(const Screen& screen, int node) {
  const Entry* own = screen.entry_of(node);
  for (int above = node; own == nullptr && above >= 0; above = screen.tree.nodes[above].parent) {
    const Entry* entry = screen.entry_of(above);
    own = entry != nullptr && is_control(entry->role) ? entry : nullptr;
  }
  return own;
}

}  // namespace

const std::string& drawn_text(const Node& node) {
  static const std::string none;
  if (node.role == Role::text_field ||
      (node.role == Role::select && node.drawn && node.drawn->opacity > 0 && !node.wheel)) {
    return node.password ? none : node.value;
  }
  if (node.drawn) {
    return node.drawn->lines.empty() ? none : node.label.empty() ? node.drawn->caption : node.label;
  }
  const bool is_text = node.role == Role::text || node.role == Role::heading;
  return !node.text.empty() ? node.text : is_text || !node.origin.text.empty() ? node.label : none;
}

bool Inspection::is_at_scroller_edge(int node) const {
  const Rect& frame = tree.nodes[node].frame;
  const Rect& visible = screen.places[node].visible;
  for (int outer = screen.places[node].scroller; outer >= 0; outer = screen.places[outer].scroller) {
    const Node& scroller = tree.nodes[outer];
    const Rect inside = screen.places[outer].visible.inset(unit);
    const bool sideways = scroller.sideways || (scroller.position ? scroller.position->limit.x > 0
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
                        tree.conventions.in_pixels ? tree.screen.short_side() / k_narrow_phone : 1};
  // The system's own bars and keyboard are not the app's to mend.
  std::vector<bool> foreign(tree.nodes.size());
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    foreign[i] = (node.parent >= 0 && foreign[node.parent]) || node.role == Role::keyboard || node.of_system ||
                 node.origin.type.ends_with("StatusBar");
    if (!foreign[i] && screen.places[i].sight == Sight::visible && !alphanumerics(drawn_text(node)).empty()) {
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
    const Entry* entry = entry_around(screen, fault.node);
    const auto is_same = [&](const Fault& other) {
      return other.rule == fault.rule &&
             (other.node == fault.node || (entry != nullptr && entry == entry_around(screen, other.node) &&
                                           (other.detail == fault.detail || fault.rule == Rule::clipped)));
    };
    if (!foreign[fault.node] && std::ranges::none_of(faults, is_same)) {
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
  const Entry* entry = entry_around(screen, fault.node);
  Entry named =
      entry != nullptr
          ? *entry
          : Entry{.node = fault.node, .role = drawn_text(node).empty() ? node.role : Role::text, .label = node.label};
  named.label = node.role == Role::text_field || drawn_text(node).empty() ? named.label : drawn_text(node);
  const int ref = std::exchange(named.ref, 0);
  const Node& own = screen.node(named);
  std::string label = named.label;
  for (const std::string& other : {own.hint, named.icon, own.id}) {
    label = label.empty() ? other : label;
  }
  std::string element = entry_name(screen, named);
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
  const std::string condition = text_at(fault, "condition");
  return squash(fmt::format("{}{} {} {}: {}", condition.empty() ? "" : condition + " ", text_at(fault, "rule"),
                            text_at(fault, "ref"), text_at(fault, "element"), text_at(fault, "detail")));
}

std::string fault_key(const Json& fault) {
  return text_at(fault, "rule") + " " + text_at(fault, "element");
}

}  // namespace tapsight
