#pragma once

#include "inspect/fault.hpp"

namespace tapsight {

/// The input of the rules, and the faults that they have reported so far.
struct Inspection {
  const Screen& screen;
  const Tree& tree;
  const Image* picture = nullptr;
  double unit = 1;                 ///< The screen's units for each dp, point or CSS pixel.
  std::vector<bool> is_reachable;  ///< For each node, whether it is visible, or a page can be scrolled to it.
  std::vector<int> texts;          ///< The reachable nodes that have a `drawn_text`.
  std::vector<Fault> faults;

  /// Whether a scroller's edge may be what cuts the node off.
  bool is_at_scroller_edge(int node) const;
  void report(Rule rule, int node, std::string detail) {
    faults.push_back({rule, node, std::move(detail), rule == Rule::small_target || rule == Rule::no_name});
  }
};

/// The words that a node draws; empty if its label is only for a screen reader.
const std::string& drawn_text(const Node& node);

void check_pixels(Inspection& inspection);
void check_layout(Inspection& inspection);
void check_content(Inspection& inspection);

}  // namespace tapsight
