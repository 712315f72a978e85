#pragma once

#include "base/os/process.hpp"

namespace tapsight {

/// Each path stands for all that is below it. One that does not exist is left out.
struct AllowedPaths {
  std::vector<Path> programs;  ///< They may be read and run.
  std::vector<Path> readable;
  std::vector<Path> writable;
};

/// Whether this system can confine a process: Linux with Landlock.
bool can_confine();

/// Keeps the program from all other files, and from local sockets. Keep the result open until it has been started.
Result<Fd> confine(Launch& launch, const AllowedPaths& allowed);

}  // namespace tapsight
