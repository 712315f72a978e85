#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "base/json.hpp"
#include "platforms/frame_poller.hpp"
#include "platforms/ios/idb/companion.hpp"
#include "platforms/ios/idb/idb_messages.hpp"

namespace tapsight {

/// A simulator's screen, in the coordinates that the user sees. The companion uses those only for elements' frames. Its
/// touches, hit tests and screenshots use those of the panel, which is the physical display held in portrait, unless it
/// is a version that rotates them itself.
class CompanionScreen {
 public:
  CompanionScreen(Companion& companion, bool use_bridge) : m_companion(companion), m_use_bridge(use_bridge) {}

  /// Returns the application element once it has a size, or null after the timeout.
  Result<Json> read(Millis max_wait, const Cancel& cancel);
  /// Sets the tree's `pixels_per_unit`, and keeps a copy from which to work out the rotation.
  Result<> remember_tree(Tree& tree, const Cancel& cancel);
  pid_t app_process() const { return m_app_pid; }

  Result<std::optional<Node>> hit_test(Point point, const Cancel& cancel);
  /// Converts a path to the companion's coordinates.
  Result<TouchPath> to_panel_path(TouchPath path, const Cancel& cancel);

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
  pid_t m_app_pid = 0;
  PanelSize m_panel;
  bool m_knows_rotation = false;  ///< Reset by each read, since a tree does not reveal a turn of 180 degrees.
  std::optional<Orientation> m_input_rotation;
  std::optional<Orientation> m_last_request;
  bool m_companion_rotates = false;  ///< The companion is known to rotate points itself.
  std::shared_ptr<std::atomic<Orientation>> m_video_rotation = std::make_shared<std::atomic<Orientation>>();
};

}  // namespace tapsight
