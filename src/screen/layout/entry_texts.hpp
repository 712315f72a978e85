#pragma once

#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// Collects one entry's texts, so that each is printed as often as it is drawn. A label that is not drawn, such as an
/// `aria-label`, often repeats the drawn texts. Each phrase in that label then replaces at most one drawn text.
class EntryTexts {
 public:
  /// Adds a node's label and its drawn text to the entry, unless the entry already prints them.
  void add(Entry& entry, const Tree& tree, int node);

  /// Whether the entry already prints the node's label. If so, the phrase that matched is used up.
  bool try_absorb(const Tree& tree, int node);

 private:
  struct Piece {
    std::string text;       ///< Case-folded.
    std::string unmatched;  ///< `text`, without the phrases that later drawn texts have used up.
    int node = 0;
    bool is_drawn = false;
  };

  bool try_absorb(const Tree& tree, const Piece& piece);

  std::vector<Piece> m_pieces;
};

}  // namespace tapsight
