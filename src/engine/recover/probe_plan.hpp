#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "engine/recover/overlays.hpp"

namespace tapsight {

struct ProbeTuning {
  int max_probes = 300;     ///< The maximum number of hit tests for one read.
  double min_cell = 14;     ///< No gap narrower than this is searched.
  double seed_width = 160;  ///< With `seed_height`, the spacing of the grid that large gaps are searched on.
  double seed_height = 80;
};

/// Chooses where to hit-test next. The gaps that no control, text or image occupies are kept as maximal rectangles, and
/// the keyboard is never searched. Places are tried in this order: along each bar and in the top corners; beside,
/// above, below and opposite each control; small gaps; a staggered grid; the far end of each row and wide field.
class ProbePlan {
 public:
  /// `tested` are points that were hit-tested before and whose results are still valid.
  ProbePlan(const Tree& tree, const std::vector<Place>& places, Overlays overlays, const ProbeTuning& tuning,
            std::vector<Point> tested);

  /// The next point to hit-test, or nullopt when none is left. No point is returned twice.
  std::optional<Point> next();

  /// Records an element that the tree lacks, which suggests where others are.
  void learn(const Node& element);

 private:
  /// The kinds of place in the order above: `hole` is a small gap, `seed` the grid, and `inside` the end of a row.
  enum class Tier { bar, neighbour, hole, seed, inside };

  /// An area for which one hit test anywhere inside it is enough.
  struct Cell {
    Tier tier = Tier::seed;
    Rect area;
    std::optional<Rect> control;  ///< The frame of the control that the cell lies in.

    bool operator<(const Cell& other) const;
  };

  bool is_backdrop(const Rect& part) const;
  std::vector<Rect> cover(const Rect& part);
  bool is_untested(const Cell& cell) const;
  void propose(Tier tier, const Rect& area, std::optional<Rect> control = {});
  void propose_in_gap(const Rect& gap);
  void propose_in_bar(const Rect& bar, const Rect& gap);
  void propose_around(const Node& element);

  ProbeTuning m_tuning;
  Rect m_screen;
  Overlays m_overlays;
  std::vector<Rect> m_covered;
  std::vector<Rect> m_controls;
  std::vector<Rect> m_gaps;  ///< The maximal rectangles that overlap nothing covered.
  std::vector<Point> m_tested;
  std::priority_queue<Cell> m_cells;
};

}  // namespace tapsight
