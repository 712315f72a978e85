#pragma once

#include "engine/look/hit_check.hpp"
#include "engine/look/view.hpp"
#include "screen/render/diff.hpp"

namespace tapsight {

/// The signs in a tree that the app is still busy.
struct BusySigns {
  int spinners = 0;
  int spinners_in_bar = 0;  ///< How many of the spinners are in the top bar.
  uint64_t title = 0;       ///< A hash of the first text in the top bar.
  bool blank = false;       ///< The screen has nothing to read or press.
  bool opened = false;      ///< Another app or page has been opened since this look.
};

struct SettleOptions {
  LookOptions look;
  Instant deadline;
  BusySigns before;                     ///< From the previous look. Signs that were already there are not waited for.
  const Shown* before_input = nullptr;  ///< The screen before this command's input, if it has sent any.
  const SeenTree* seen = nullptr;
  Instant last_input;
};

struct Settled {
  Reading reading;
  std::string unsettled;  ///< Empty if the screen is idle.
};

/// Equal for two reads of a screen that is not moving.
uint64_t layout_hash(const Tree& tree);

BusySigns find_busy_signs(const Tree& tree);

/// Reads the screen until `decide_idle` finds nothing more to wait for.
Result<Settled> read_settled(Device& device, const SettleOptions& options, const Cancel& cancel);

}  // namespace tapsight
