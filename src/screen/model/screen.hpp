#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/model/tree.hpp"

namespace tapsight {

enum class Band : uint8_t { top, content, bottom };

enum class Sight : uint8_t {
  visible,
  covered,    ///< Inside the viewport, but behind something.
  offscreen,  ///< Outside the screen or its scroller.
  hidden,     ///< A user cannot bring it into view.
};

/// A node's position and visibility after clipping and covering.
struct Place {
  Sight sight = Sight::hidden;
  Rect visible;
  std::string cover;  ///< What hides the node, or intercepts its touches while it is visible.
  int scroller = -1;  ///< The nearest ancestor that scrolls.
  bool under_keyboard = false;

  /// Whether it can be seen, and a touch would reach it.
  bool is_clear() const { return sight == Sight::visible && cover.empty(); }
};

/// The directions in which a scroller has more to show.
struct More {
  bool above = false;
  bool below = false;
  bool left = false;
  bool right = false;
  bool somewhere = false;  ///< It scrolls, but the platform does not say which way.

  bool any() const { return above || below || left || right || somewhere; }
};

/// One line of the outline: a node with all that is folded into it.
struct Entry {
  int node = 0;
  int parent = -1;  ///< The node of the control that this one lies in.
  Role role = Role::text;
  std::string label;
  std::vector<std::string> texts;  ///< The folded texts after the label.
  std::vector<std::string> parts;  ///< Folded texts that are not printed, since a longer one holds them.
  std::string icon;
  Point tap;
  Band band = Band::content;
  More more;
  bool opaque = false;           ///< It draws things that the tree does not describe.
  bool label_in_parent = false;  ///< The parent's line already shows the label.
  bool ticking = false;
  int list = 0;  ///< With `row`, the `#row@list` alias; 0 if it has none.
  int row = 0;
  uint64_t uid = 0;  ///< Identity across reads, from `Identities`.
  int ref = 0;       ///< The number after `@`, once it has been given one.

  bool takes_ref() const { return is_control(role) || opaque || more.any(); }
};

struct List {
  int container = -1;
  std::vector<int> rows;  ///< Nodes, in reading order.
  bool declared = false;
  double score = 1;
  double row_height = 0;
  Rect bounds;
};

/// A tree after layout: visibility, outline entries, lists and scrollers.
struct Screen {
  Tree tree;
  std::vector<Place> places;   ///< One for each node.
  std::vector<Entry> entries;  ///< In reading order, those out of sight included.
  std::vector<List> lists;     ///< The main list first.
  int main_scroller = -1;
  More more;  ///< Of the main scroller.

  const Node& node(const Entry& entry) const { return tree.nodes[entry.node]; }
  const Place& place(const Entry& entry) const { return places[entry.node]; }
  bool visible(const Entry& entry) const { return place(entry).sight == Sight::visible; }

  /// The entry of this very node, or null.
  const Entry* entry_of(int node) const;
  const Entry* entry_with_uid(uint64_t uid) const;

  /// The states that an entry's line prints, such as "on" and "disabled".
  std::vector<std::string> states(const Entry& entry) const;
};

Screen build_screen(Tree tree);

}  // namespace tapsight
