#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "screen/model/tree.hpp"

namespace tapsight {

/// Texts are printed up to this many graphemes.
inline constexpr size_t k_max_printed_length = 100;

enum class Band : uint8_t { top, content, bottom };

enum class Visibility : uint8_t {
  visible,
  covered,    ///< Inside the viewport, but behind something.
  offscreen,  ///< Outside the screen or its scroller.
  hidden,     ///< A user cannot bring it into view.
};

/// A node's position and visibility after clipping and covering.
struct Place {
  Visibility visibility = Visibility::hidden;
  Rect visible;
  std::string cover;  ///< Names the element that hides the node or intercepts its touches.
  int scroller = -1;  ///< The nearest ancestor that scrolls.
  bool under_keyboard = false;
  bool closed = false;  ///< Offscreen, and no scroller can bring it into view, as in a closed drawer.

  bool is_visible() const { return visibility == Visibility::visible; }
  bool is_offscreen() const { return visibility == Visibility::offscreen; }
  bool is_hidden() const { return visibility == Visibility::hidden; }

  /// Whether the node is visible and a touch would reach it.
  bool is_hittable() const { return is_visible() && cover.empty(); }
};

/// The directions in which a scroller has more to show.
struct More {
  bool above = false;
  bool below = false;
  bool left = false;
  bool right = false;
  bool unknown_direction = false;  ///< It scrolls, but the platform does not say which way.

  bool any() const { return above || below || left || right || unknown_direction; }
};

/// An entry's position in a table.
struct TablePosition {
  int table = -1;
  int row = 0;
  std::vector<int> columns;  ///< One column, or one for each text if the entry is a whole row.
};

/// One element of the outline: a node, with the texts of its descendants folded into it.
struct Entry {
  int node = 0;
  int parent = -1;  ///< The node of the enclosing control, or -1.
  Role role = Role::text;
  std::string label;
  std::vector<std::string> texts;           ///< The folded texts after the label.
  std::vector<std::string> absorbed_texts;  ///< Folded texts that are not printed, because a longer text contains them.
  std::vector<int> text_nodes;              ///< The nodes that the label and each of the texts come from.
  std::vector<std::string> clipped;         ///< Folded texts that are out of view while the entry is in view.
  std::string icon;
  std::string state_icon;  ///< The icon that shows a labelled row's state, such as a tick.
  TablePosition cell;      ///< `cell.table` is -1 outside a table.
  int cell_node = -1;      ///< If a target named one cell of a whole-row entry, the node of that cell's text.
  Point tap;
  Band band = Band::content;
  More more;
  bool opaque = false;           ///< The element draws content that the tree does not describe.
  bool label_in_parent = false;  ///< The parent's line already shows the label.
  bool ticking = false;          ///< See `Node::ticking`.
  int list = 0;                  ///< The number of the list in the target `#row@list`; 0 if there is none.
  int row = 0;
  uint64_t uid = 0;  ///< Stays the same across reads. `Identities` sets it.
  int ref = 0;       ///< The number after `@`; 0 until one is assigned.

  bool takes_ref() const { return is_control(role) || opaque || more.any(); }

  /// Index 0 is the label, and the folded texts follow.
  const std::string& nth_text(size_t index) const { return index == 0 ? label : texts[index - 1]; }
};

struct List {
  int container = -1;
  std::vector<int> rows;            ///< Nodes, in reading order.
  bool declared = false;            ///< The platform gives the container the role of a list.
  bool prints_row_numbers = false;  ///< A person would call it a list, so its row numbers are printed.
  double score = 1;                 ///< Ranks the lists. It grows with the rows' number, regularity and width.
  double row_height = 0;
  Rect bounds;
};

/// A place in a table.
struct CellAddress {
  int row = 0;
  int column = 0;

  auto operator<=>(const CellAddress&) const = default;
};

struct Table {
  std::vector<Rect> columns;                   ///< In reading order. Only the left and right edges are meaningful.
  std::map<CellAddress, CellAddress> spanned;  ///< For each place that a cell extends over, where that cell begins.

  /// Where the cell at this place begins. That is where its entries are.
  CellAddress origin_of(const CellAddress& place) const {
    const auto found = spanned.find(place);
    return found == spanned.end() ? place : found->second;
  }
};

/// The parts of a screen, found once and shared by layout, refs, proof and queries.
struct Structure {
  std::vector<int> dialogs;                  ///< For each node, the enclosing dialog or modal overlay, or -1.
  std::vector<bool> is_row;                  ///< For each node, whether it is a row of a list, in view or not.
  std::vector<std::vector<int>> row_groups;  ///< Sets of siblings that represent data items of one kind.
  int title = -1;                            ///< The node of the screen's title, even if a dialog covers it.
  std::vector<Table> tables;
};

/// A tree after layout: visibility, outline entries, lists and scrollers.
struct Screen {
  Tree tree;
  std::vector<Place> places;   ///< One for each node.
  std::vector<Entry> entries;  ///< In reading order, including those that are not visible.
  std::vector<List> lists;     ///< The main list first.
  Structure structure;
  bool right_to_left = false;
  int main_scroller = -1;
  More more;  ///< The directions in which the main scroller has more to show.

  const Node& node(const Entry& entry) const { return tree.nodes[entry.node]; }
  const Place& place(const Entry& entry) const { return places[entry.node]; }
  bool visible(const Entry& entry) const { return place(entry).is_visible(); }

  /// The entry's label, or its placeholder if it has no label.
  const std::string& label_or_hint(const Entry& entry) const {
    return entry.label.empty() ? node(entry).hint : entry.label;
  }

  /// The same as `Entry::nth_text`, but in the case in which the text is drawn.
  const std::string& drawn_text(const Entry& entry, size_t index) const;

  /// For each node, the index of its entry, or -1.
  std::vector<int> entry_indexes() const;

  /// A stand-in entry, for a target that names a node with no line in the outline.
  Entry synthetic_entry(int node) const;

  /// The entry whose own node this is, or null.
  const Entry* entry_of(int node) const;
  const Entry* entry_with_uid(uint64_t uid) const;

  /// The states that an entry's line prints, such as "on" and "disabled".
  std::vector<std::string> states(const Entry& entry) const;
};

Screen build_screen(Tree tree);

/// The text field that has the focus, or null.
const Entry* focused_field(const Screen& screen);

}  // namespace tapsight
