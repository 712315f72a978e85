#pragma once

#include <array>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "screen/phrases.hpp"

namespace tapsight {

/// What a touch on an element stands for: how it reads, and how all that gives it meaning reads. It owes nothing to the
/// rules that pair two screens, so a wrong pair cannot lead to a wrong touch.
struct Meaning {
  /// From `beside` on they are only near it, and a counter there is no reason to refuse.
  enum Part : uint8_t { own, row, question, beside, above, below, heading, title, part_count };

  std::array<Phrases, part_count> parts;  ///< Those above and below have the nearest first.
  uint64_t state = 0;
  Rect frame;            ///< Of its row, or its own.
  bool clipped = false;  ///< That frame reaches its scroller's edge, beyond which a tree may have no texts.
  double scrolled = 0;
  bool warned = false;  ///< The caller has been refused, and has seen nothing since.
};

struct Discrepancy {
  /// A part, and which of its numbers; -1 for its words.
  using Spot = std::pair<Meaning::Part, int>;

  Rewording core = Rewording::none;    ///< In the element, its row or its dialog's question.
  Rewording nearby = Rewording::none;  ///< In the rest.
  std::set<Spot> spots;                ///< All that differs, but for what is known to tick.
  std::string now;                     ///< What the parts that differ read, as the end of a sentence about the element.
  bool own = false;                    ///< The element itself is among them.

  Rewording worst() const { return std::max(core, nearby); }
};

/// The meanings of one screen's entries. The screen must outlive it.
class Meanings {
 public:
  explicit Meanings(const Screen& screen);

  Meaning of(const Entry& entry) const;
  Discrepancy compare(const Meaning& told, const Entry& entry) const;

  /// What is around an entry, as words to follow its name; empty if nothing is.
  std::string setting_of(const Entry& entry) const;

  /// The question of the dialog in front; empty if there is none.
  Phrases open_question() const;

 private:
  using Entries = std::vector<const Entry*>;
  struct Context;

  Context context_of(const Entry& entry) const;
  Meaning meaning_from(const Entry& entry, const Context& context) const;
  std::span<const Entry* const> within(int node) const;
  Entries others_within(int node, const Entry& entry) const;
  std::span<const int> likes_of(const Entry& entry) const;
  bool holds_twin(int node, const Entry& entry) const;
  bool is_dialog(int node) const;
  bool ends_climb(int node) const;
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
  Entries m_texts;    ///< With links and fields, which may be part of a sentence or say what a form is about.
  Entries m_headings;
  std::unordered_map<uint64_t, std::vector<int>> m_alike;  ///< The nodes of the controls that read alike.
  std::unordered_set<int> m_list_rows;
  size_t m_within_reach = 0;  ///< How many entries can be seen and are not covered.
  bool m_any_covered = false;
  const Entry* m_bar_title = nullptr;
  const Entry* m_first_heading = nullptr;  ///< Of the others in view.
};

}  // namespace tapsight
