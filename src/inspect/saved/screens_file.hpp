#pragma once

#include "base/result.hpp"
#include "inspect/saved/saved_screen.hpp"

namespace tapsight {

inline constexpr std::string_view k_screens_heading = "# tapsight screens ";
inline constexpr int k_screens_version = 2;

/// The contents of a `.screens` file.
struct SavedScreens {
  int version = k_screens_version;
  Ignored ignored;                 ///< On every screen.
  std::vector<std::string> brief;  ///< Lines that go by themselves, and notices that come by themselves.
  std::vector<SavedScreen> screens;
};

std::string screens_text(const SavedScreens& saved);

/// An error's message begins with `error_prefix` and the line number.
Result<SavedScreens> parse_screens(std::string_view text, const std::string& error_prefix);

}  // namespace tapsight
