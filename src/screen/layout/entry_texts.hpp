#pragma once

#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// Collects one entry's texts, so that each is printed as often as it is drawn. A name that is not drawn, such as an
/// `aria-label`, often repeats the drawn texts. Each of its phrases then stands for one of them, and for no more.
class EntryTexts {
 public:
  /// Adds a node's label and its drawn text, except what the entry already prints for them.
  void add(Entry& entry, const Tree& tree, int node);

  /// Whether the entry already prints the node's label. It cannot then stand for another drawn text.
  bool absorbs(const Tree& tree, int node);

 private:
  struct Piece {
    std::string text;       ///< Case-folded, as is the next.
    std::string unclaimed;  ///< What no later drawn text has been found in.
    int node = 0;
    bool is_drawn = false;
  };

  bool absorbs(const Tree& tree, const Piece& piece);

  std::vector<Piece> m_pieces;
};

}  // namespace tapsight
