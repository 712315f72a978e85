#pragma once

#include "engine/look/hit_check.hpp"

namespace tapsight {

/// The signs in a tree that the app is still busy.
struct Signs {
  int spinners = 0;
  int spinners_in_bar = 0;  ///< How many of the spinners are in the top bar.
  uint64_t title = 0;
  bool blank = false;   ///< Nothing to read or press. A page, which reports its loading, must also have a spinner.
  bool opened = false;  ///< Another app or page has been opened since this look.
};

struct Settling {
  ReadRequest request;
  bool after_input = false;
  Instant deadline;
  Signs before;  ///< From the previous look. Signs that were already there are not waited for.
  const SeenTree* seen = nullptr;
  Instant last_input;
};

/// Equal for two reads of a screen that is not moving.
uint64_t layout_hash(const Tree& tree);

Signs signs_in(const Tree& tree);

/// Reads once the screen is idle and the work that input began has ended. At the deadline it reads anyway, and says
/// what is pending. The device only reports signals; docs/actions.md has the rules.
Result<Reading> read_settled(Device& device, const Settling& settling, const Cancel& cancel);

}  // namespace tapsight
