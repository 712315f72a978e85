#pragma once

#include <functional>

#include "base/result.hpp"
#include "engine/drift.hpp"
#include "engine/probe_plan.hpp"

namespace tapsight {

using HitTest = std::function<Result<std::optional<Node>>(Point)>;

/// How far to distrust the points that were blank on earlier reads.
enum class Doubt {
  little,
  waiting,      ///< Something is expected to appear.
  after_input,  ///< The input may have changed what only hit tests see.
  all,
};

/// What recovery did in one read.
struct Probed {
  int probes = 0;
  bool cut_short = false;  ///< The budget ended with places left to try. The next read goes on with them.
  bool news = false;       ///< An element is not where the read before had it, so it may still be moving.
};

/// Finds by hit tests the elements that a device's trees leave out, and remembers enough to make the next read cheap:
/// docs/recovery.md.
class Recovery {
 public:
  /// An element, and the point where it was hit.
  struct Find {
    Node element;
    Point at;
  };

  /// Adds to a finished tree. Whatever it adds was hit during this call. A failure leaves the memory as it was.
  Result<Probed> recover(Tree& tree, const HitTest& hit_test, const ProbeTuning& tuning = {},
                         Doubt doubt = Doubt::little);

 private:
  std::vector<Landmark> m_landmarks;
  std::vector<Find> m_finds;
  std::vector<Point> m_blanks;  ///< Where nothing new was hit, longest ago first.
  bool m_cut_short = false;
};

}  // namespace tapsight
