#include "verbs/common/outputs.hpp"

#include <unistd.h>

#include "base/os/own_files.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_kept_outputs = 100;

/// Returns a path such as `shot-7.jpg`, numbered above all others in the folder so that no printed path is reused.
Path next_numbered_path(const Path& folder, std::string_view stem, const std::string& extension, bool removes_oldest) {
  std::multimap<int, Path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (const std::vector<std::string> parts = split(entry.path().stem().string(), '-');
        parts.size() > 1 && parts[0] == stem) {
      files.emplace(rounded(parse_number(parts[1]).value_or(0)), entry.path());
    }
  }
  const int next = files.empty() ? 1 : files.rbegin()->first + 1;
  for (; removes_oldest && files.size() >= k_max_kept_outputs; files.erase(files.begin())) {
    remove_path(files.begin()->second);
  }
  return folder / fmt::format("{}-{}{}", stem, next, extension);
}

}  // namespace

std::string extension_of(const Path& path) {
  return fold_case(path.extension().string());
}

Result<Path> output_path(const Arguments& arguments, Host& host, std::string_view stem,
                         const std::vector<std::string>& extensions) {
  std::error_code ignored;
  if (!arguments.has("--output")) {
    const Path folder = TRY(host.device_folder(TRY(host.chosen_device(arguments)))) / "out";
    std::filesystem::create_directory(folder, ignored);
    return next_numbered_path(folder, stem, extensions[0], true);
  }
  Path path = std::filesystem::absolute(arguments.text("--output"), ignored).lexically_normal();
  if (std::filesystem::is_directory(path, ignored)) {
    path = next_numbered_path(path, stem, extensions[0], false);
  }
  if (std::ranges::count(extensions, extension_of(path)) == 0) {
    return arguments.misuse(fmt::format("--output must be a folder, or end in {}", fmt::join(extensions, " or ")));
  }
  if (access(path.parent_path().c_str(), W_OK) != 0) {
    return arguments.misuse(
        fmt::format("--output is in {}, which is not a folder that can be written", display_path(path.parent_path())));
  }
  TRY(check_replaceable(path));
  return path;
}

Result<> expect_pipe(const Host& host, std::string_view what, std::string hint) {
  if (isatty(STDOUT_FILENO) != 0 || !host.owns_streams()) {
    return fail(
        Code::usage,
        fmt::format("this writes {}, and its output is {}", what, host.owns_streams() ? "a terminal" : "not its own"),
        std::move(hint));
  }
  return {};
}

Reply details_reply(const std::vector<std::pair<std::string, std::string>>& details) {
  Reply reply;
  for (const auto& [name, value] : details) {
    append_line(reply.text, name + ": " + escape(value));
    reply.data[name] = value;
  }
  return reply;
}

Result<> write_output(std::string_view bytes) {
  if (write_all(STDOUT_FILENO, bytes, after(1h)) == Io::done || errno == EPIPE) {
    return {};
  }
  return fail(Code::system_error, "cannot write to standard output: " + std::generic_category().message(errno),
              "send it to a place that is writable and has room");
}

}  // namespace tapsight
