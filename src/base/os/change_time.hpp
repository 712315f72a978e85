#pragma once

#include <optional>

#include "base/os/files.hpp"

namespace tapsight {

/// When a file was last written, or moved into place, in milliseconds since 1970. Empty if there is no such file.
std::optional<double> change_time(const Path& path);

}  // namespace tapsight
