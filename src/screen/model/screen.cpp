#include "screen/model/screen.hpp"

#include <algorithm>

#include "screen/layout/captions.hpp"
#include "screen/layout/folding.hpp"
#include "screen/layout/order.hpp"
#include "screen/layout/scrollers.hpp"
#include "screen/layout/tap_points.hpp"
#include "screen/layout/visibility.hpp"
#include "screen/structure/lists.hpp"
#include "screen/structure/structure.hpp"
#include "screen/structure/tables.hpp"

namespace tapsight {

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
  const bool on_off = entry.role == Role::switch_ || entry.role == Role::toggle;
  const bool field = entry.role == Role::text_field;
  const bool control = is_control(entry.role);
  add(source.checked == Tristate::yes, on_off ? "on" : "checked");
  add(source.checked == Tristate::no, on_off ? "off" : "unchecked");
  add(source.checked == Tristate::mixed, "mixed");
  add((control || source.clickable) && source.selected && source.checked == Tristate::none, "selected");
  add(source.expanded == Tristate::yes, "expanded");
  add(source.expanded == Tristate::no, "collapsed");
  add(source.submenu, "submenu");
  add(source.wheel, "wheel");
  add((control || source.clickable) && source.disabled, "disabled");
  add(field && source.focused, "focused");
  add(field && source.password, "password");
  add(field && source.readonly, "readonly");
  add(control && source.highlighted && !source.selected && source.checked == Tristate::none, "highlighted");
  add(source.invalid, "invalid");
  add(place(entry).sight == Sight::covered ||
          (control && !source.disabled && visible(entry) && !place(entry).cover.empty()),
      "covered");
  add(place(entry).sight == Sight::offscreen, "offscreen");
  return found;
}

Screen build_screen(Tree tree) {
  Screen screen;
  screen.tree = std::move(tree);
  screen.places = locate_nodes(screen.tree);
  screen.entries = fold_entries(screen.tree, screen.places);
  describe_scrollers(screen);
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

}  // namespace tapsight
