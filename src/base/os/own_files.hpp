#pragma once

#include "base/os/files.hpp"

namespace tapsight {

/// Every picture and video that tapsight writes has these words near its start or its end.
inline constexpr std::string_view k_written_by = "Written by tapsight";

/// Refuses to replace a file that tapsight did not write. `signature` is a regular expression, which is looked for in
/// the file's first and last kilobyte.
Result<> check_replaceable(const Path& path, std::string_view signature = k_written_by);

/// Whether the path is the folder or lies below it, once links are followed.
bool is_inside(const Path& path, const Path& folder);

}  // namespace tapsight
