#pragma once

#include "base/os/files.hpp"

namespace tapsight {

/// Returns a path such as `shot-7.jpg`, numbered above all others in the folder so that no printed path is reused.
Path next_numbered_path(const Path& folder, std::string_view stem, std::string_view extension);

/// The next numbered path among a device's outputs, of which only the newest are kept.
Path next_output_path(const Path& device_folder, std::string_view stem, std::string_view extension);

}  // namespace tapsight
