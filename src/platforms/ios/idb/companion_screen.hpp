#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "base/json.hpp"
#include "platforms/frame_poller.hpp"
#include "platforms/ios/idb/companion.hpp"
#include "platforms/ios/idb/idb_messages.hpp"

namespace tapsight {

/// A simulator's screen, in the coordinates that the user sees. The companion uses those coordinates only for elements'
/// frames. Touches, hit tests and screenshots use the portrait panel's, unless the companion rotates them itself.
class CompanionScreen {
 public:
  CompanionScreen(Companion& companion, bool use_bridge) : m_companion(companion), m_use_bridge(use_bridge) {}

  /// Returns the application element once it has a size, or null after the timeout.
  Result<Json> read(Millis max_wait, const Cancel& cancel);
  /// Keeps the last read's tree for calibration, and sets its scale from the panel.
  Result<> adopt(Tree& tree, const Cancel& cancel);
  pid_t app_process() const { return m_app; }

  Result<std::optional<Node>> hit_test(Point point, const Cancel& cancel);
  /// Converts a path to the companion's coordinates.
  Result<TouchPath> for_companion(TouchPath path, const Cancel& cancel);

  Result<std::string> capture(const Cancel& cancel);
  Result<FramePoller::Capture> frame_source();

  Result<Orientation> orientation(const Cancel& cancel);
  Result<> request_turn(Orientation wanted, const Cancel& cancel);

 private:
  Result<GrpcReply> element_at(Point panel_point, const Cancel& cancel);
  Result<Orientation> input_rotation(const Cancel& cancel);
  Result<std::optional<Orientation>> reported_orientation(const Cancel& cancel);

  Companion& m_companion;
  bool m_use_bridge;
  Tree m_tree;
  pid_t m_app = 0;
  PanelSize m_panel;
  bool m_calibrated = false;  ///< Whether the rotation has been checked since the last read. A 180-degree turn leaves
                              ///< the tree unchanged.
  std::optional<Orientation> m_input_rotation;
  std::optional<Orientation> m_requested;
  bool m_companion_rotates = false;  ///< The companion is known to rotate points itself.
  std::shared_ptr<std::atomic<Orientation>> m_video_rotation = std::make_shared<std::atomic<Orientation>>();
};

}  // namespace tapsight
