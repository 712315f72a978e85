#pragma once

#include <string>
#include <string_view>

#include "base/fd.hpp"
#include "base/result.hpp"
#include "gesture/touch_path.hpp"

// Experimental: two fingers on a simulator, through Xcode's private frameworks. They are loaded in a child process,
// because they report some faults by ending the process that called them.

namespace tapsight {

inline constexpr std::string_view k_private_touch_flag = "--private-touch";

/// Points run from 0 to 1 on the portrait panel. The path has one or two fingers, which land and lift together.
Result<void> play_private_touch(const std::string& udid, const std::string& developer_folder, const TouchPath& path,
                                const Cancel& cancel);

/// The child: this binary, run with the flag.
int serve_private_touch();

}  // namespace tapsight
