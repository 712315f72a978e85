#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "backends/filming.hpp"
#include "backends/ios/companion.hpp"
#include "backends/ios/idb_messages.hpp"
#include "base/json.hpp"

namespace tapsight {

/// A simulator's screen, through its companion, in the one space that the user sees. Only frames come in that space:
/// touches, hit tests and pictures are on the upright panel, unless the companion is one that turns them.
class CompanionScreen {
 public:
  CompanionScreen(Companion& companion, bool bridged) : m_companion(companion), m_bridged(bridged) {}

  /// The application element, once it has a size.
  Result<Json> read(const Cancel& cancel);
  /// Takes the tree that was made of the last read, to calibrate by, and gives it the panel's scale.
  Result<> adopt(Tree& tree, const Cancel& cancel);
  pid_t app_process() const { return m_app; }

  Result<std::optional<Node>> hit_test(Point point, const Cancel& cancel);
  /// The path in the companion's coordinates.
  Result<TouchPath> for_companion(TouchPath path, const Cancel& cancel);
  /// The path from 0 to 1 on the panel.
  Result<TouchPath> on_unit_panel(TouchPath path, const Cancel& cancel);

  Result<std::string> capture(const Cancel& cancel);
  Result<Filming::Take> frame_source();

  Result<Orientation> orientation(const Cancel& cancel);
  Result<> request_turn(Orientation wanted, const Cancel& cancel);

 private:
  Result<GrpcReply> element_at(Point sent, const Cancel& cancel);
  Result<Orientation> point_turn(const Cancel& cancel);
  Result<std::optional<Orientation>> told_orientation(const Cancel& cancel);

  Companion& m_companion;
  bool m_bridged;
  Tree m_tree;
  pid_t m_app = 0;
  PanelSize m_panel;
  bool m_calibrated = false;  ///< Since the last read. A half turn leaves the tree as it was.
  std::optional<Orientation> m_point_turn;
  std::optional<Orientation> m_requested;
  bool m_turns_points = false;  ///< The companion has been seen to turn points by itself.
  std::shared_ptr<std::atomic<Orientation>> m_film_turn = std::make_shared<std::atomic<Orientation>>();
};

}  // namespace tapsight
