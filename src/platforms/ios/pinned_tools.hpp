#pragma once

#include <functional>

#include "platforms/ios/simctl/simctl.hpp"

// The releases of idb's companion and of WebDriverAgent that `ios setup` puts in the user's cache.

namespace tapsight {

struct PinnedTool {
  std::string_view name;
  std::string_view version;
  std::string_view url;
  std::string_view sha256;
};

/// The checksum is the one on which three unrelated public install scripts agree.
inline constexpr PinnedTool k_pinned_companion{
    "idb_companion", "1.7.8",
    "https://github.com/facebook/idb/releases/download/v1.7.8/idb-companion.macos-arm64.tar.gz",
    "44369a2df0b62e3a1764de61bd09280999c7e9b27ea8f20bff1ea3a9db0302a2"};

/// The source, as Appium publishes it.
inline constexpr PinnedTool k_pinned_runner{
    "WebDriverAgent", "16.12.7", "https://registry.npmjs.org/appium-webdriveragent/-/appium-webdriveragent-16.12.7.tgz",
    "595ad35b5da42799f0ccf8cc62240c1015cb8bb8074b90a23eefda58c627967e"};

/// The folder that has all the tools.
Result<Path> ios_tools_folder(const Environment& environment);

/// The tool's own folder, which exists only once the whole tool is in it.
Result<Path> tool_folder(const PinnedTool& tool, const Environment& environment);

/// Downloads, checks and unpacks the tool, unless it is there. `prepare` may change the files before they are put in
/// place.
Result<Path> install_tool(const PinnedTool& tool, const Environment& environment, const Cancel& cancel,
                          const std::function<Result<>(const Path&)>& prepare = {});

}  // namespace tapsight
