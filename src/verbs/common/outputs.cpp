#include "verbs/common/outputs.hpp"

#include <unistd.h>

#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "verbs/spec/numbered_files.hpp"

namespace tapsight {

std::string extension_of(const Path& path) {
  return fold_case(path.extension().string());
}

Result<Path> output_path(const Arguments& arguments, Host& host, std::string_view stem,
                         const std::vector<std::string>& extensions) {
  std::error_code ignored;
  if (!arguments.has("--output")) {
    return next_output_path(TRY(host.device_folder(TRY(host.chosen_device(arguments)))), stem, extensions[0]);
  }
  Path path = std::filesystem::absolute(arguments.text("--output"), ignored).lexically_normal();
  if (std::filesystem::is_directory(path, ignored)) {
    path = next_numbered_path(path, stem, extensions[0]);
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
