#include "frontends/cli/sandbox.hpp"

#include "base/os/process.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

struct KnownSandbox {
  const char* variable;  ///< The sandbox sets it for each command.
  std::string_view title;
  std::string_view agent;  ///< For `init --agent`.
};

constexpr auto k_known_sandboxes = std::to_array<KnownSandbox>({{"CODEX_SANDBOX_NETWORK_DISABLED", "Codex", "codex"},
                                                                {"CODEX_SANDBOX", "Codex", "codex"},
                                                                {"SANDBOX_RUNTIME", "Claude Code", "claude"}});

}  // namespace

Error blame_sandbox(Error error) {
  const auto* sandbox = std::ranges::find_if(
      k_known_sandboxes, [](const KnownSandbox& known) { return !environment_value(known.variable).empty(); });
  // A sandbox denies sockets and the state folder, ends the browser with each command, and has its own localhost.
  const bool is_its_doing = error.code == Code::sandbox || error.code == Code::device_unavailable ||
                            error.code == Code::no_device ||
                            error.message.find("net::ERR_CONNECTION") != std::string::npos;
  if (sandbox != k_known_sandboxes.end() && is_its_doing) {
    error.code = Code::sandbox;
    error.message =
        fmt::format("{}'s sandbox keeps tapsight from devices and browsers: {}", sandbox->title, error.message);
    error.hint = fmt::format(
        "an exemption covers only a command line with no other program in it, so use no pipe; if there is no exemption "
        "yet, "
        "ask the user to run this in their own terminal, and to restart {}: tapsight init --outside-sandbox --agent {}",
        sandbox->title, sandbox->agent);
  }
  return error;
}

}  // namespace tapsight
