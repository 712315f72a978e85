#pragma once

#include <array>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "screen/identity/phrases.hpp"

namespace tapsight {

/// What a touch on an element means: the element's text and the text of its context. This is independent of the rules
/// that pair two screens, so a wrong pairing cannot cause a wrong touch.
struct Meaning {
  /// Parts from `beside` on are only near the element, so a changing counter in them does not block a touch.
  enum Part : uint8_t { own, row, question, beside, above, below, heading, title, part_count };

  std::array<Phrases, part_count> parts;  ///< `above` and `below` are sorted nearest first.
  uint64_t state = 0;
  Rect frame;            ///< The row's frame, or the element's if it has no row.
  bool clipped = false;  ///< `frame` reaches its scroller's edge, beyond which the tree may omit texts.
  double scrolled = 0;
  bool warned = false;  ///< A touch was refused, and the caller has been shown nothing since.
};

struct Discrepancy {
  /// A part, and which of its numbers; -1 for its words.
  using Spot = std::pair<Meaning::Part, int>;

  Rewording core = Rewording::none;    ///< In the element, its row or its dialog's question.
  Rewording nearby = Rewording::none;  ///< In the rest.
  std::set<Spot> spots;                ///< Every difference, except numbers that are known to tick.
  std::string now;                     ///< The changed parts' current text, as the end of a sentence about the element.
  bool own = false;                    ///< The element itself has changed.

  Rewording worst() const { return std::max(core, nearby); }
};

/// The meanings of one screen's entries. The screen must outlive it.
class Meanings {
 public:
  explicit Meanings(const Screen& screen);

  Meaning of(const Entry& entry) const;
  Discrepancy compare(const Meaning& shown, const Entry& entry) const;

  /// Describes an entry's context, as a phrase to append to its name; empty if it has no context.
  std::string describe_context(const Entry& entry) const;

  /// The question of the dialog in front; empty if there is none.
  Phrases open_question() const;

 private:
  using Entries = std::vector<const Entry*>;
  struct Context;

  Context context_of(const Entry& entry) const;
  Meaning meaning_from(const Entry& entry, const Context& context) const;
  std::span<const Entry* const> within(int node) const;
  Entries others_within(int node, const Entry& entry) const;
  std::span<const int> duplicates_of(const Entry& entry) const;
  bool contains_duplicate(int node, const Entry& entry) const;
  bool is_dialog(int node) const;
  bool is_too_large_for_row(int node) const;
  int row_of(const Entry& entry, bool needs_row) const;
  Entries dialog_texts(const Entry& entry) const;
  Entries line_of(const Entry& entry) const;
  void add_neighbours(Context& context, const Entry& entry) const;
  void add_titles(Context& context, const Entry& entry) const;
  bool has_row_around(const Phrases& row, const Entry& entry) const;
  std::string quoted(const Entries& entries) const;

  const Screen& m_screen;
  const Tree& m_tree;
  Entries m_entries;  ///< In the tree's order, as are the next two.
  Entries m_texts;    ///< Includes links and fields, which may be part of a sentence or identify a form.
  Entries m_headings;
  std::unordered_map<uint64_t, std::vector<int>> m_duplicates;  ///< Controls' nodes, grouped by text.
  std::unordered_set<int> m_list_rows;
  size_t m_uncovered_count = 0;  ///< How many entries can be seen and are not covered.
  bool m_any_covered = false;
  const Entry* m_bar_title = nullptr;
  const Entry* m_first_heading = nullptr;  ///< The first visible heading that is not the bar title.
};

}  // namespace tapsight
