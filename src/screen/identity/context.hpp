#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "screen/identity/line.hpp"

namespace tapsight {

/// The groups of lines that give a touch its meaning. Those from `beside` on are only near the element.
enum class Part : uint8_t { own, row, dialog, beside, above, below, heading, title };

inline constexpr std::array k_parts{Part::own,   Part::row,   Part::dialog,  Part::beside,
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
std::string_view part_words(Part part);

/// Where an element's row or card was. Its lines may leave the tree when it moves.
struct Placement {
  Rect frame;            ///< Of the row or the card, or else of the element.
  bool clipped = false;  ///< `frame` reaches its scroller's edge.
  double offset = 0;     ///< The sum of the offsets of its scroller and of those in its dialog.
};

struct Context {
  using Entries = std::vector<const Entry*>;

  ByPart<Entries> parts;  ///< `row` is a row or a card. `above` and `below` are nearest first.
  Placement placement;
  bool repeats = false;          ///< Other controls have the same name, so only the row tells it from them.
  bool dialog_has_more = false;  ///< A part of its dialog is scrolled out of view.
};

/// Finds the contexts of one screen's entries. It shares nothing with the rules that pair two screens, so a wrong
/// pairing cannot cause a wrong touch. The screen must outlive it.
class Contexts {
 public:
  explicit Contexts(const Screen& screen);

  Context of(const Entry& entry) const;

  /// Describes an entry's context, as a phrase to append to its name; empty if it has no context.
  std::string describe(const Entry& entry) const;

  /// The node of the dialog around a node, or -1. A layer that covers everything else is a dialog, whatever its role.
  int dialog_around(int node) const;

  /// The dialog in front, or -1.
  int open_dialog() const;

  /// The entries of a node's subtree, in the tree's order.
  std::span<const Entry* const> within(int node) const;

 private:
  using Entries = Context::Entries;

  Entries others_within(int node, const Entry& entry) const;
  std::span<const int> duplicates_of(const Entry& entry) const;
  bool contains_duplicate(int node, const Entry& entry) const;
  bool is_too_large_for_row(int node) const;
  bool is_list_row(int node) const { return m_screen.structure.rows[node]; }
  bool is_scrolled_away(const Entry& other, int block, const Entry& entry) const;
  bool is_whole_page(int node) const;
  int row_of(const Entry& entry, bool needs_row) const;
  int card_of(const Entry& entry) const;
  Entries line_around(const Entry& entry) const;
  void add_dialog(Context& context, const Entry& entry) const;
  void add_neighbours(Context& context, const Entry& entry) const;
  void add_content_above_bar(Context& context, const Entry& entry) const;
  void add_titles(Context& context, const Entry& entry) const;
  void add_placement(Context& context, const Entry& entry, int block) const;

  const Screen& m_screen;
  const Tree& m_tree;
  Entries m_entries;  ///< In the tree's order, as are the next three.
  Entries m_visible;
  Entries m_texts;  ///< Includes links and fields, which may be part of a sentence or identify a form.
  Entries m_headings;
  std::unordered_map<uint64_t, std::vector<int>> m_duplicates;  ///< Controls' nodes, grouped by text.
  const std::vector<int>& m_dialogs;
  const Entry* m_bar_title = nullptr;
  const Entry* m_first_heading = nullptr;  ///< The first visible heading that is not the bar title.
  const Entry* m_top_text = nullptr;       ///< What heads a page that has no heading.
};

/// The texts of some entries, each quoted after a space, for a message.
std::string quoted_texts(const Screen& screen, const Context::Entries& entries);

}  // namespace tapsight
