#pragma once

#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// Collects one entry's texts without repeats. A label that is not drawn, such as an `aria-label`, often contains the
/// drawn texts, and those are then left out. Each phrase of the label stands for only one drawn text, so a text that is
/// drawn twice is still printed twice.
class EntryTexts {
 public:
  /// Adds a node's label and its drawn text to the entry, unless the entry already prints them.
  void add(Entry& entry, const Tree& tree, int node);

  /// Returns whether the entry already prints the node's label. If so, the phrase that matched cannot match again.
  bool try_absorb(const Tree& tree, int node);

 private:
  struct Piece {
    std::string text;       ///< Case-folded.
    std::string unmatched;  ///< `text`, without the phrases that other texts have matched.
    int node = 0;
    bool is_drawn = false;
  };

  bool try_absorb(const Tree& tree, const Piece& piece);

  std::vector<Piece> m_pieces;
};

}  // namespace tapsight
