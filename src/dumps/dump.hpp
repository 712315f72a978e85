#pragma once

#include <string_view>

#include "base/os/files.hpp"
#include "screen/identity/identities.hpp"

namespace tapsight {

inline constexpr size_t k_max_dump_bytes = size_t{64} << 20U;
inline constexpr int k_max_dump_depth = 2000;

/// Reads any supported dump from UTF-8 text. Anything that a tool printed before or after the dump is ignored.
Result<Tree> parse_dump(std::string_view text);

/// As `parse_dump`, from a file or from standard input for "-". Errors name the file.
Result<Tree> read_dump(const Path& path);

/// Reads a dump as a screen whose elements are identified.
Result<Screen> read_screen(const Path& path, Identities& identities);

/// Reads the Android or WebDriverAgent XML that begins at `start`. The caller must call `Tree::finish`.
Result<Tree> parse_xml_dump(std::string_view text, size_t start);

/// The error for text that is not a dump, with a hint on how to get one.
Failure bad_dump(std::string problem);
Failure dump_too_deep();

}  // namespace tapsight
