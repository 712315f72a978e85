#pragma once

#include "base/os/process.hpp"

namespace tapsight {

struct BrowserSettings {
  std::string program;  ///< A name or a path. If it is empty, the common browsers are searched for.
  bool headed = false;
  Environment environment;  ///< The caller's PATH, display and proxy.
  std::vector<std::string> extra_flags;
};

/// An installed browser, or else one that Playwright or Puppeteer has downloaded. The search passes over those in
/// `broken`.
Result<Path> find_browser(const BrowserSettings& settings, const std::vector<Path>& broken = {});

}  // namespace tapsight
