#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "base/json.hpp"
#include "platforms/filming.hpp"
#include "platforms/ios/idb/companion.hpp"
#include "platforms/ios/idb/idb_messages.hpp"

namespace tapsight {

/// A simulator's screen, in the coordinates that the user sees. The companion gives only frames in those. Touches, hit
/// tests and screenshots use the portrait panel's coordinates, unless the companion rotates them itself.
class CompanionScreen {
 public:
  CompanionScreen(Companion& companion, bool bridged) : m_companion(companion), m_bridged(bridged) {}

  /// The application element, once it has a size. Null if it has none after `max_wait`.
  Result<Json> read(Millis max_wait, const Cancel& cancel);
  /// Keeps the last read's tree for calibration, and sets its scale from the panel.
  Result<> adopt(Tree& tree, const Cancel& cancel);
  pid_t app_process() const { return m_app; }

  Result<std::optional<Node>> hit_test(Point point, const Cancel& cancel);
  /// The path in the companion's coordinates.
  Result<TouchPath> for_companion(TouchPath path, const Cancel& cancel);

  Result<std::string> capture(const Cancel& cancel);
  Result<Filming::Take> frame_source();

  Result<Orientation> orientation(const Cancel& cancel);
  Result<> request_turn(Orientation wanted, const Cancel& cancel);

 private:
  Result<GrpcReply> element_at(Point sent, const Cancel& cancel);
  Result<Orientation> point_turn(const Cancel& cancel);
  Result<std::optional<Orientation>> reported_orientation(const Cancel& cancel);

  Companion& m_companion;
  bool m_bridged;
  Tree m_tree;
  pid_t m_app = 0;
  PanelSize m_panel;
  bool m_calibrated = false;  ///< Since the last read. A 180-degree turn leaves the tree unchanged.
  std::optional<Orientation> m_point_turn;
  std::optional<Orientation> m_requested;
  bool m_turns_points = false;  ///< The companion has been seen to turn points by itself.
  std::shared_ptr<std::atomic<Orientation>> m_film_turn = std::make_shared<std::atomic<Orientation>>();
};

}  // namespace tapsight
