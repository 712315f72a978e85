#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "screen/identity/line.hpp"

namespace tapsight {

/// The groups of lines that give a touch its meaning. The first three contain the element, and the rest are near it.
enum class Part : uint8_t { self, row, dialog, beside, above, below, heading, title };

inline constexpr std::array k_parts{Part::self,  Part::row,   Part::dialog,  Part::beside,
                                    Part::above, Part::below, Part::heading, Part::title};

template <typename Value>
struct ByPart {
  std::array<Value, k_parts.size()> values;

  Value& operator[](Part part) { return values.at(static_cast<size_t>(part)); }
  const Value& operator[](Part part) const { return values.at(static_cast<size_t>(part)); }
};

constexpr bool encloses(Part part) {
  return part < Part::beside;
}

/// How a part is introduced in a message, such as "in a row with".
std::string_view part_phrase(Part part);

/// The position of an element's row or card. If that has scrolled, some of its lines may be missing from the tree.
struct Placement {
  Rect frame;            ///< Of the row or the card, or else of the element.
  bool clipped = false;  ///< `frame` reaches its scroller's edge.
  double offset = 0;     ///< The total vertical offset of the element's scroller and the scrollers in its dialog.
};

/// The lines around an element that say what a touch on it would do.
struct Context {
  using Entries = std::vector<const Entry*>;

  ByPart<Entries> parts;  ///< `above` and `below` list the nearest entry first.
  Placement placement;
  bool has_duplicates = false;   ///< Other controls have the same label, so only the row identifies the element.
  bool dialog_has_more = false;  ///< Part of the element's dialog is scrolled out of view.
};

/// Finds the contexts of one screen's entries, for the proof before a touch. It does not use the rules that pair two
/// screens, so a wrong pairing cannot cause a wrong touch. The screen must outlive this object.
class ContextFinder {
 public:
  explicit ContextFinder(const Screen& screen);

  Context of(const Entry& entry) const;

  /// Describes an entry's context, as a phrase to append to its name; empty if it has no context.
  std::string describe(const Entry& entry) const;

  /// The node of the dialog around a node, or -1. An overlay that covers everything else counts as a dialog.
  int dialog_around(int node) const { return m_dialog_of_node[node]; }

  /// The dialog in front, or -1.
  int frontmost_dialog() const;

  /// The entries of a node's subtree, in the tree's order.
  std::span<const Entry* const> within(int node) const;

 private:
  using Entries = Context::Entries;

  Entries others_within(int node, const Entry& entry) const;
  std::span<const int> duplicates_of(const Entry& entry) const;
  bool contains_duplicate(int node, const Entry& entry) const;
  bool is_too_large_for_row(int node) const;
  bool is_list_row(int node) const { return m_screen.structure.is_row[node]; }
  bool is_whole_page(int node) const;
  int find_row(const Entry& entry, bool is_label_ambiguous) const;
  int find_card(const Entry& entry) const;
  Entries others_on_same_line(const Entry& entry) const;
  void add_dialog(Context& context, const Entry& entry) const;
  void add_neighbours(Context& context, const Entry& entry) const;
  void add_content_above_bar(Context& context, const Entry& entry) const;
  void add_titles(Context& context, const Entry& entry) const;
  void add_placement(Context& context, const Entry& entry, int block) const;

  const Screen& m_screen;
  const Tree& m_tree;
  // These four are in the tree's order.
  Entries m_entries;
  Entries m_visible;
  Entries m_texts;  ///< Includes links and fields, which may be part of a sentence or identify a form.
  Entries m_headings;
  std::unordered_map<uint64_t, std::vector<int>> m_duplicates;  ///< Controls' nodes, grouped by text.
  const std::vector<int>& m_dialog_of_node;
  const Entry* m_bar_title = nullptr;
  const Entry* m_first_heading = nullptr;  ///< The first visible heading that is not the bar title.
  const Entry* m_top_text = nullptr;       ///< The first text at the top of a web page, for pages with no heading.
};

/// The texts of some entries, each quoted after a space, for a message.
std::string quoted_texts(const Screen& screen, const Context::Entries& entries);

}  // namespace tapsight
