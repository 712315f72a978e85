#include "screen/model/screen.hpp"

#include <algorithm>

#include "screen/layout/captions.hpp"
#include "screen/layout/folding.hpp"
#include "screen/layout/order.hpp"
#include "screen/layout/scrollers.hpp"
#include "screen/layout/tap_points.hpp"
#include "screen/layout/visibility.hpp"
#include "screen/structure/structure.hpp"

namespace tapsight {

const std::string& Screen::drawn_text(const Entry& entry, size_t index) const {
  const std::string& text = entry.nth_text(index);
  const Node& source = tree.nodes[index < entry.text_nodes.size() ? entry.text_nodes[index] : entry.node];
  return !source.drawn_label.empty() && source.label == text ? source.drawn_label : text;
}

std::vector<int> Screen::entry_indexes() const {
  std::vector<int> indexes(tree.nodes.size(), -1);
  for (int i = 0; i < std::ssize(entries); ++i) {
    indexes[entries[i].node] = i;
  }
  return indexes;
}

Entry Screen::synthetic_entry(int node) const {
  const Node& source = tree.nodes[node];
  return {.node = node, .role = source.role, .label = source.label, .tap = places[node].visible.centre()};
}

const Entry* Screen::entry_of(int node) const {
  const auto found = std::ranges::find(entries, node, &Entry::node);
  return found == entries.end() ? nullptr : &*found;
}

const Entry* Screen::entry_with_uid(uint64_t uid) const {
  const auto found = std::ranges::find(entries, uid, &Entry::uid);
  return uid == 0 || found == entries.end() ? nullptr : &*found;
}

std::vector<std::string> Screen::states(const Entry& entry) const {
  const Node& source = node(entry);
  std::vector<std::string> found;
  const auto add = [&](bool condition, const char* name) {
    if (condition) {
      found.emplace_back(name);
    }
  };
  const bool is_switch = entry.role == Role::switch_ || entry.role == Role::toggle;
  const bool is_field = entry.role == Role::text_field;
  const bool control = is_control(entry.role);
  add(source.checked == Tristate::yes, is_switch ? "on" : "checked");
  add(source.checked == Tristate::no, is_switch ? "off" : "unchecked");
  add(source.checked == Tristate::mixed, "mixed");
  add((control || source.clickable) && source.selected && source.checked == Tristate::none, "selected");
  add(source.expanded == Tristate::yes, "expanded");
  add(source.expanded == Tristate::no, "collapsed");
  add(source.submenu, "submenu");
  add(source.wheel, "wheel");
  add((control || source.clickable) && source.disabled, "disabled");
  add(is_field && source.focused, "focused");
  add(is_field && source.password, "password");
  add(is_field && source.readonly, "readonly");
  add(control && source.highlighted && !source.selected && source.checked == Tristate::none, "highlighted");
  add(source.invalid, "invalid");
  add(place(entry).visibility == Visibility::covered ||
          (control && !source.disabled && visible(entry) && !place(entry).cover.empty()),
      "covered");
  add(place(entry).is_offscreen(), "offscreen");
  return found;
}

Screen build_screen(Tree tree) {
  Screen screen;
  screen.tree = std::move(tree);
  screen.places = compute_places(screen.tree);
  screen.entries = fold_entries(screen.tree, screen.places);
  mark_scrollers(screen);
  mark_closed_panels(screen);
  screen.lists = find_lists(screen);
  order_entries(screen);
  adopt_captions(screen);
  number_rows(screen);
  choose_tap_points(screen);
  screen.structure = find_structure(screen);
  find_tables(screen);
  return screen;
}

const Entry* focused_field(const Screen& screen) {
  const auto found = std::ranges::find_if(
      screen.entries, [&](const Entry& entry) { return entry.role == Role::text_field && screen.node(entry).focused; });
  return found == screen.entries.end() ? nullptr : &*found;
}

}  // namespace tapsight
