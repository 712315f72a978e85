#include "platforms/ios/wda/own_runner.hpp"

#include <fcntl.h>
#include <re2/re2.h>

#include "base/net/tcp.hpp"
#include "base/text.hpp"
#include "device/device.hpp"
#include "platforms/ios/pinned_tools.hpp"

namespace tapsight {
namespace {

constexpr Millis k_runner_start_timeout = 2min;

std::vector<std::string> xcodebuild_command(const char* action, const Path& tool, const std::string& destination) {
  return {"xcodebuild",
          action,
          "-project",
          tool / "package/WebDriverAgent.xcodeproj",
          "-scheme",
          "WebDriverAgentRunner",
          "-derivedDataPath",
          tool / "build",
          "-destination",
          destination,
          "CODE_SIGNING_ALLOWED=NO",
          "GCC_TREAT_WARNINGS_AS_ERRORS=0",
          "COMPILER_INDEX_STORE_ENABLE=NO"};
}

/// Takes out what WebDriverAgent has no setting for. It would stream the screen to any host, let any web page read its
/// answers, and turn off the simulator's autocorrection for good.
Result<> remove_unwanted_calls(const Path& tool) {
  constexpr const char* k_server = "WebDriverAgentLib/Routing/FBWebServer.m";
  for (const auto& [name, call] :
       {std::pair{k_server, "initScreenshotsBroadcaster"}, std::pair{k_server, "Access-Control-Allow-Origin"},
        std::pair{"WebDriverAgentRunner/UITestingUITests.m", "configureDefaultKeyboardPreferences"}}) {
    const Path file = tool / "package" / name;
    std::string source = TRY(read_file(file, size_t{1} << 20U));
    if (!RE2::Replace(&source, fmt::format(R"((?m)^ *\[.*{}.*\];$)", call), "")) {
      return fail(Code::device_unavailable, "WebDriverAgent's source is not the one that was expected");
    }
    TRY(write_file(file, source));
  }
  return {};
}

std::string first_build_error(const std::string& output) {
  std::string line;
  return RE2::PartialMatch(output, "(error: .*)", &line) ? ": " + quote(cut(line, 300)) : "";
}

}  // namespace

Result<> build_own_runner(const Environment& environment, const Cancel& cancel) {
  const Path tool = TRY(install_tool(k_pinned_runner, environment, cancel, remove_unwanted_calls));
  remove_path(tool / "built");
  const ProcessResult built =
      TRY(Xcode(environment)
              .run(xcodebuild_command("build-for-testing", tool, "generic/platform=iOS Simulator"), cancel, 15min));
  if (built.status != 0) {
    return fail(Code::device_unavailable, "Xcode could not build it" + first_build_error(built.error + built.out));
  }
  return write_file(tool / "built", "");
}

OwnRunner::OwnRunner(Simctl simctl, Environment environment, Path folder)
    : m_simctl(std::move(simctl)),
      m_environment(std::move(environment)),
      m_folder(std::move(folder)),
      m_process(m_folder / "runner.lock") {}

std::optional<Runner> OwnRunner::find() {
  if (!m_process.runs()) {
    return std::nullopt;
  }
  Result<Runner> runner = read_file(m_folder / "runner.url", 100).and_then(Runner::at);
  return runner ? std::optional(*std::move(runner)) : std::nullopt;
}

void OwnRunner::stop() {
  m_process.stop();
  remove_path(m_folder / "runner.url");
}

Result<Runner> OwnRunner::start(const Cancel& cancel) {
  stop();
  const Path tool = TRY(tool_folder(k_pinned_runner, m_environment));
  if (std::error_code ignored; !std::filesystem::exists(tool / "built", ignored)) {
    return fail(Code::unsupported, "this gesture needs WebDriverAgent, which is not set up", "tapsight ios setup");
  }
  std::vector<std::string> command = xcodebuild_command("test-without-building", tool, "id=" + m_simctl.udid());
  command.insert(command.begin(), TRY(m_simctl.xcode().xcrun()));
  const std::string port = std::to_string(TRY(listen_on_loopback(0)).port);
  Environment variables = m_simctl.xcode().tool_environment();
  variables.insert({{"USE_PORT", port}, {"USE_IP", "127.0.0.1"}});
  const Path log_path = m_folder / "runner.log";
  const Fd log = open_file(log_path, O_WRONLY | O_CREAT | O_TRUNC);
  TRY(m_process.start({command, {-1, log.get(), log.get()}, variables}));

  const std::string url = "http://127.0.0.1:" + port;
  Runner runner = TRY(Runner::at(url));
  const auto has_answered_or_ended = [&]() -> Result<bool> {
    return !m_process.runs() || runner.get("/status", cancel, 2s).has_value();
  };
  if (TRY(poll_until(k_runner_start_timeout, 200ms, cancel, has_answered_or_ended)) && m_process.runs()) {
    TRY(write_file(m_folder / "runner.url", url));
    return runner;
  }
  stop();
  if (cancel.raised()) {
    return fail(Code::cancelled, "cancelled");
  }
  return fail(Code::device_unavailable,
              "WebDriverAgent did not start" + first_build_error(read_file(log_path, size_t{1} << 24U).value_or("")),
              "after a change of Xcode: tapsight ios setup; its log is " + display_path(log_path));
}

}  // namespace tapsight
