#pragma once

#include "base/os/process.hpp"

namespace tapsight {

/// Finds a sample app's file in share/tapsight, beside this program or beside its folder.
inline Result<Path> find_sample(const char* name) {
  const Path folder = executable_path().parent_path();
  for (const Path& prefix : {folder, folder.parent_path()}) {
    if (Path file = prefix / "share/tapsight" / name; std::filesystem::exists(file)) {
      return file;
    }
  }
  return fail(Code::system_error, "the sample app is not in share/tapsight beside this program",
              "install a whole package: the program alone is not enough for the demo");
}

}  // namespace tapsight
