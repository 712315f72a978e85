#include "platforms/ios/pinned_tools.hpp"

#include <unistd.h>

#include "base/os/state_folders.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// Runs one of the programs that every Mac has, and returns its output.
Result<std::string> run_system_tool(std::vector<std::string> words, const Environment& environment,
                                    const Cancel& cancel) {
  const std::string name = words[0];
  const std::optional<Path> program = find_program(name, value_in(environment, "PATH") + ":/usr/bin:/bin");
  if (!program) {
    return fail(Code::device_unavailable, name + " is not installed", "put it on PATH");
  }
  words[0] = *program;
  ProcessResult finished = TRY(run_process(words, {}, "", after(15min), cancel));
  if (finished.status != 0) {
    return fail(Code::device_unavailable, fmt::format("{} failed: {}", name, error_output_of(finished)),
                "run it again; a proxy goes in HTTPS_PROXY");
  }
  return std::move(finished.out);
}

Result<> download_and_unpack(const PinnedTool& tool, const Path& folder, const Environment& environment,
                             const Cancel& cancel) {
  const Path archive = folder / "download.tar.gz";
  TRY(run_system_tool({"curl", "--fail", "--silent", "--show-error", "--location", "--connect-timeout", "20",
                       "--max-filesize", "500M", "--output", archive, std::string(tool.url)},
                      environment, cancel));
  if (!TRY(run_system_tool({"shasum", "-a", "256", archive}, environment, cancel)).starts_with(tool.sha256)) {
    return fail(Code::device_unavailable,
                fmt::format("the download of {} {} has the wrong checksum, and was deleted", tool.name, tool.version),
                "a proxy may have replaced it; try another network");
  }
  TRY(run_system_tool({"tar", "-xzf", archive, "-C", folder}, environment, cancel));
  remove_path(archive);
  return {};
}

}  // namespace

Result<Path> ios_tools_folder(const Environment& environment) {
  return TRY(user_cache_folder(environment)) / "ios";
}

Result<Path> tool_folder(const PinnedTool& tool, const Environment& environment) {
  return TRY(ios_tools_folder(environment)) / fmt::format("{}-{}", tool.name, tool.version);
}

Result<Path> install_tool(const PinnedTool& tool, const Environment& environment, const Cancel& cancel,
                          const std::function<Result<>(const Path&)>& prepare) {
  Path folder = TRY(tool_folder(tool, environment));
  std::error_code error;
  if (std::filesystem::exists(folder, error)) {
    return folder;
  }
  const Path partial = fmt::format("{}.partial-{}", folder.native(), getpid());
  if (std::filesystem::create_directories(partial, error); error) {
    return fail_errno("make " + display_path(partial), error.value());
  }
  const Result<> unpacked = download_and_unpack(tool, partial, environment, cancel).and_then([&] {
    return prepare ? prepare(partial) : Result<>();
  });
  if (unpacked) {
    std::filesystem::rename(partial, folder, error);
  }
  remove_path(partial);
  TRY(unpacked);
  // The rename fails if another process has just installed the tool.
  std::error_code ignored;
  return std::filesystem::exists(folder, ignored) ? Result<Path>(folder)
                                                  : fail_errno("make " + display_path(folder), error.value());
}

}  // namespace tapsight
