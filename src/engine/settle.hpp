#pragma once

#include "device/device.hpp"

namespace tapsight {

/// The signs of work that a tree can show.
struct Signs {
  int spinners = 0;
  int spinners_in_bar = 0;  ///< Those of them at the top.
  uint64_t title = 0;
  bool blank = false;   ///< There is nothing to read or press. A page also needs a spinner, as it can tell more.
  bool opened = false;  ///< Another app or page has been opened since.
};

struct Settling {
  ReadRequest request;
  bool after_input = false;
  Instant deadline;
  Signs before;  ///< As of the look before this one. What was there already is not waited for.
};

Signs signs_in(const Tree& tree);

/// Reads once the screen has come to rest and the work that input began has ended. At the deadline it reads anyway, and
/// says what is pending. A device only reports what it senses: docs/actions.md has the rules.
Result<Reading> read_settled(Device& device, const Settling& settling, const Cancel& cancel);

}  // namespace tapsight
