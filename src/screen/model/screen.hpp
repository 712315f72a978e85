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
  bool closed = false;  ///< It is out of view where no scroller reaches, as in a closed drawer.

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

/// Where an entry stands in a table.
struct TableSpot {
  int table = -1;
  int row = 0;
  std::vector<int> columns;  ///< One; or, for a control that is a whole row, one for its label and for each text.
};

/// One element of the outline: a node with all that is folded into it.
struct Entry {
  int node = 0;
  int parent = -1;  ///< The node of the control that this one lies in.
  Role role = Role::text;
  std::string label;
  std::vector<std::string> texts;    ///< The folded texts after the label.
  std::vector<std::string> parts;    ///< Folded texts that are not printed, since a longer one holds them.
  std::vector<int> text_nodes;       ///< The nodes that the label and each of the texts come from.
  std::vector<std::string> clipped;  ///< Its texts that are out of view, although the entry is in view.
  std::string icon;
  std::string mark;  ///< The icon that shows a labelled row's state, such as a tick.
  TableSpot spot;
  int cell_node = -1;  ///< In a match, the one text of a whole row that was asked for.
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
  bool is_evident = false;  ///< A person would call it a list, so its row numbers are printed.
  double score = 1;
  double row_height = 0;
  Rect bounds;
};

struct Table {
  std::vector<Rect> columns;  ///< In reading order. Only their left and right edges count.
};

/// What layout, refs, proof and queries know of a screen's parts. Each vector but `records` has one item for each node.
struct Structure {
  std::vector<int> dialogs;               ///< The dialog around a node, or -1. A layer that covers all else is one too.
  std::vector<bool> rows;                 ///< Whether a node is a row of a list, in view or not.
  std::vector<std::vector<int>> records;  ///< Each set of siblings that stand for things of one kind.
  int title = -1;                         ///< The node of the screen's title. A dialog over it does not change it.
  std::vector<Table> tables;
};

/// A tree after layout: visibility, outline entries, lists and scrollers.
struct Screen {
  Tree tree;
  std::vector<Place> places;   ///< One for each node.
  std::vector<Entry> entries;  ///< In reading order, those out of sight included.
  std::vector<List> lists;     ///< The main list first.
  Structure structure;
  bool right_to_left = false;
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
