#pragma once

#include <string_view>

#include "base/files.hpp"
#include "screen/tree.hpp"

namespace tapsight {

inline constexpr size_t k_largest_dump = size_t{64} << 20U;
inline constexpr int k_deepest_dump = 2000;

/// Reads any supported dump from UTF-8 text. What a tool printed before or after it is passed over.
Result<Tree> parse_dump(std::string_view text);

/// As `parse_dump`, from a file or from standard input for "-". Errors name the file.
Result<Tree> read_dump(const Path& path);

/// The refusal of text that is no dump, with the advice on how to get one.
Failure bad_dump(std::string problem);
Failure too_deep();

}  // namespace tapsight
