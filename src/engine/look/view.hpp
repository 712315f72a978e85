#pragma once

#include "device/device.hpp"
#include "engine/recover/recovery.hpp"
#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr Millis k_settle_time = 5s;

/// The wait before an action is shorter, since the action itself checks that its target is not moving.
inline constexpr Millis k_aiming_time = 1500ms;

/// One read of the screen, laid out and with its elements identified. Its texts are not masked.
struct View {
  Screen screen;
  std::string unsettled;                 ///< What the look gave up waiting for; empty if the screen is idle.
  std::vector<Pending> pending;          ///< All that is going on, awaited or not.
  std::vector<std::string> brief_texts;  ///< What the latest input brought up, and has gone again.
  bool restyled = false;                 ///< The last touch has changed how its target is drawn.
  std::string missed_tap;                ///< The tag of what took the last tap, after its target had moved away.
  AppState app;
  std::optional<ProbeStats> probed;  ///< On a device that can hit-test.
  Instant read_at;                   ///< When the tree came, which is before any hit tests.

  bool has(Pending::Kind kind) const { return std::ranges::count(pending, kind, &Pending::kind) > 0; }
};

struct Look {
  ReadRequest request;
  Millis max_wait = k_settle_time;  ///< 0 reads at once.
  bool after_input = false;
  bool checks_target = false;     ///< `confirm` follows, so recovery need not check anything that it found before.
  bool doubts_all = false;        ///< Nothing that an earlier look found may be assumed.
  bool awaits_slow_work = false;  ///< An action's answer follows, so the slow work that it began must end too.
  bool for_picture = false;       ///< A screenshot follows, so purely visual animations must end too.
};

}  // namespace tapsight
