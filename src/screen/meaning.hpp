#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "screen/screen.hpp"

namespace tapsight {

/// A text, by hash.
struct Phrase {
  uint64_t exact = 0;
  uint64_t stem = 0;  ///< Without its numbers.
  bool ticking = false;
};
using Phrases = std::vector<Phrase>;

/// What a touch on an element stands for: how it reads, and how all that gives it meaning reads. It owes nothing to the
/// rules that pair two screens, so a wrong pair cannot lead to a wrong touch.
struct Meaning {
  Phrases own;
  uint64_t state = 0;
  Phrases row;
  Phrases question;  ///< Its dialog's.

  // What is only near it. A counter there is no reason to refuse.
  Phrases beside;
  Phrases above;  ///< The nearest first.
  Phrases heading;
  Phrases title;

  Rect frame;            ///< Of its row, or its own.
  bool clipped = false;  ///< That frame reaches its scroller's edge, beyond which a tree may have no texts.
  double scrolled = 0;
  bool warned = false;  ///< The caller has been refused because its numbers changed.
};

/// From harmless to grave.
enum class Rewording : uint8_t {
  none,
  ticked,   ///< Numbers that are known to change all the time.
  numbers,  ///< Other numbers.
  cut_off,  ///< What would tell is out of view.
  words,
};

struct Discrepancy {
  Rewording core = Rewording::none;    ///< In the element, its row or its dialog's question.
  Rewording nearby = Rewording::none;  ///< In the rest.
  std::string now;   ///< What the part that differs reads, as the end of a sentence about the element.
  bool own = false;  ///< That part is the element itself.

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
  bool holds_twin(int node, const Entry& entry) const;
  bool ends_climb(int node) const;
  int row_of(const Entry& entry, bool needs_row) const;
  Entries dialog_texts(const Entry& entry) const;
  Entries line_of(const Entry& entry) const;
  void add_neighbours(Context& context, const Entry& entry) const;
  void add_titles(Context& context, const Entry& entry) const;
  bool has_row_around(const Phrases& row, const Entry& entry) const;

  const Screen& m_screen;
  const Tree& m_tree;
  Entries m_entries;  ///< In the tree's order, as are the next two.
  Entries m_texts;
  Entries m_headings;
  std::unordered_map<uint64_t, std::vector<int>> m_alike;  ///< The nodes of the controls that read alike.
  std::unordered_set<int> m_list_rows;
  const Entry* m_bar_title = nullptr;
  const Entry* m_first_heading = nullptr;  ///< Of those in view.
};

}  // namespace tapsight
