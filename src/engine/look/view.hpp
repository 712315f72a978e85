#pragma once

#include "device/device.hpp"
#include "engine/recover/recovery.hpp"
#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr Millis k_settle_timeout = 5s;

/// The wait before an action is shorter, since the action itself checks that its target is not moving.
inline constexpr Millis k_aim_timeout = 1500ms;

/// One read of the screen, laid out and with its elements identified. Its texts are not masked.
struct View {
  Screen screen;
  std::string unsettled;                 ///< What was still pending at the timeout; empty if the screen is idle.
  std::vector<Pending> pending;          ///< All pending work, whether or not it was waited for.
  std::vector<std::string> brief_texts;  ///< Texts that appeared after the latest input, and have gone again.
  bool restyled = false;                 ///< The last touch has changed how its target is drawn.
  std::string missed_tap;                ///< The tag and the text of what got the last tap instead of its target.
  AppState app;
  std::optional<ProbeStats> probed;  ///< Set only on a device that can hit-test.
  Instant read_at;                   ///< When the tree was read, which is before any hit tests.

  bool has(Pending::Kind kind) const { return std::ranges::count(pending, kind, &Pending::kind) > 0; }
};

struct LookOptions {
  ReadRequest request;
  Millis max_wait = k_settle_timeout;  ///< 0 reads at once.
  bool after_input = false;
  bool confirms_target = false;   ///< `Session::confirm` follows, so recovery can trust its cache.
  bool ignore_cache = false;      ///< Results of earlier looks are not reused.
  bool awaits_slow_work = false;  ///< An action's answer follows, so the slow work that it began must end too.
  bool for_screenshot = false;    ///< A screenshot follows, so purely visual animations must end too.
};

}  // namespace tapsight
