#pragma once

#include <functional>
#include <string_view>

#include "base/os/files.hpp"

namespace tapsight {

inline constexpr size_t k_longest_transcript_line = size_t{8} << 20U;

/// Streams a file, or standard input for "-", a line at a time, in bounded memory.
///
/// Long runs of base64 are cut short, since an image's size is in its header. A line that is still over the limit comes
/// with `whole` false.
Result<> each_transcript_line(const Path& path, const std::function<void(std::string_view line, bool whole)>& visit);

}  // namespace tapsight
