#include "protocols/chromium/find_browser.hpp"

#include <re2/re2.h>

#include "base/os/install_command.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr auto k_known_browsers = std::to_array<const char*>({
    "chromium",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "chromium-headless-shell",
});

constexpr int k_max_search_depth = 6;

/// Where Playwright and Puppeteer keep their browsers.
std::vector<Path> download_folders(const Environment& environment) {
  const Path home = value_in(environment, "HOME");
  return {value_in(environment, "PLAYWRIGHT_BROWSERS_PATH"), home / ".cache/ms-playwright",
          home / "Library/Caches/ms-playwright", value_in(environment, "PUPPETEER_CACHE_DIR"),
          home / ".cache/puppeteer"};
}

bool is_headless_shell(const Path& program) {
  return program.filename().string().ends_with("shell");
}

/// Prefers a full browser to a headless shell, and then the newest version.
std::optional<Path> best_download_in(const Path& folder) {
  static const RE2 layout(R"(.*/(?:chromium-|chromium_headless_shell-|chrome[a-z-]*/[a-z_]+-)(\d+)[\d.]*/[^/]+/)"
                          R"((?:chrome|chrome-headless-shell|headless_shell|[^/]+\.app/Contents/MacOS/[^/]+))");
  std::map<std::pair<bool, int>, Path> found;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const Path& path = entry->path();
    if (entry.depth() == k_max_search_depth || (entry.depth() == 0 && !path.filename().string().starts_with("chrom"))) {
      entry.disable_recursion_pending();
    }
    if (int version = 0; RE2::FullMatch(path.string(), layout, &version) && find_program(path, "")) {
      found[{!is_headless_shell(path), version}] = path;
    }
  }
  return found.empty() ? std::nullopt : std::optional(found.rbegin()->second);
}

}  // namespace

Result<Path> find_browser(const BrowserSettings& settings, const std::vector<Path>& broken) {
  const std::string folders = value_in(settings.environment, "PATH");
  if (!settings.program.empty()) {
    if (auto found = find_program(settings.program, folders)) {
      return *std::move(found);
    }
    return fail(Code::device_unavailable,
                fmt::format("TAPSIGHT_BROWSER names {}, which is not a program", quote(settings.program)),
                "set it to the path of Chromium, Chrome or Edge, or unset it");
  }
  const auto is_usable = [&](const std::optional<Path>& found) {
    return found && !(settings.headed && is_headless_shell(*found)) && std::ranges::count(broken, *found) == 0;
  };
  std::optional<Path> snap;
  for (const char* name : k_known_browsers) {
    // Ubuntu's chromium-browser only starts the snap, which cannot keep a profile in a hidden folder.
    if (const std::optional<Path> found = find_program(name, folders); found && found->parent_path() == "/snap/bin") {
      snap = found;
    } else if (found && is_usable(found) && !(snap && found->filename() == "chromium-browser")) {
      return *found;
    }
  }
  for (const std::string_view name : k_known_browsers) {
    Path in_home = value_in(settings.environment, "HOME") + std::string(name);
    if (name.starts_with("/Applications/") && is_usable(find_program(in_home, ""))) {
      return in_home;
    }
  }
  for (const Path& folder : download_folders(settings.environment)) {
    if (const std::optional<Path> found = folder.is_absolute() ? best_download_in(folder) : std::nullopt;
        found && is_usable(found)) {
      return *found;
    }
  }
  if (snap && is_usable(snap)) {
    return *snap;
  }
  return fail(Code::device_unavailable, "no Chromium, Chrome or Edge was found",
              install_command(HelperProgram::browser) + "  # or set TAPSIGHT_BROWSER to the path of one");
}

}  // namespace tapsight
