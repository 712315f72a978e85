#pragma once

#include <functional>

#include "base/result.hpp"
#include "engine/recover/probe_plan.hpp"
#include "engine/recover/tree_change.hpp"

namespace tapsight {

using HitTest = std::function<Result<std::optional<Node>>(Point)>;

/// How many of the points where earlier reads hit nothing new are to be hit-tested again.
enum class Recheck {
  none,         ///< The caller will hit-test its own target.
  sample,       ///< One point.
  waiting,      ///< Something is expected to appear.
  after_input,  ///< The input may have changed what only hit tests see.
  all,
};

/// What recovery did in one read.
struct ProbeStats {
  int probes = 0;
  bool cut_short = false;      ///< The budget ran out with places left to try. The next read continues with them.
  bool may_be_moving = false;  ///< An element is not where the previous read found it, so it may still be moving.
  std::string failure;         ///< Why the last hit test failed, if one did.
};

/// Finds by hit tests the elements that a device's trees leave out, and caches the results. A blank point, where
/// nothing new was hit, is trusted unless it is near a changed node or in the container of a changed element. Every
/// point is tested again on a new screen, after input that left the tree unchanged, and for `Recheck::all`.
class Recovery {
 public:
  /// An element, and the point where it was hit.
  struct Hit {
    Node element;
    Point at;
  };

  /// Adds the elements to a finished tree. All were hit during this call, unless there has been no input and the tree
  /// is unchanged. A failure leaves the cache unchanged.
  Result<ProbeStats> recover(Tree& tree, const HitTest& hit_test, const ProbeTuning& tuning = {},
                             Recheck recheck = Recheck::sample);

 private:
  struct ScreenCache {
    std::vector<Landmark> landmarks;
    std::vector<Point> blanks;  ///< The points where nothing new was hit, oldest first.
    std::vector<Hit> hits;      ///< The one that was confirmed longest ago is first.
  };

  TreeChange recall_screen(const std::vector<Landmark>& landmarks, ScreenCache& cache);

  ScreenCache m_last;
  std::vector<ScreenCache> m_earlier;  ///< Other screens, the latest first.
  bool m_was_cut_short = false;
};

}  // namespace tapsight
