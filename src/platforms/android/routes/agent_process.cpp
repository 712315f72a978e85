#include "platforms/android/routes/agent_process.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_agent_socket_prefix = "tapsight_agent_";

/// The agent's dex in a jar. It is empty in a build that had no JDK.
std::string_view agent_jar() {
  using namespace std::string_view_literals;
  return
#include "android_agent.inc"
      ""sv;
}

Result<std::string> launch_agent(const Adb& adb, const std::string& jar, Millis idle_timeout, const Cancel& cancel) {
  static const RE2 status_line(R"((?m)^(ready|error) (.*?)\r?\n)");
  std::string status;
  std::string socket_or_error;
  // The agent must survive the SIGHUP that comes when this stream closes. Linker warnings may precede its status line.
  const Result<ShellOutput> output = adb.shell_until(
      fmt::format("trap '' HUP; CLASSPATH={} exec app_process / dev.tapsight.agent.Main {}", jar, idle_timeout.count()),
      {20s, &cancel},
      [&](const ShellOutput& so_far) { return RE2::PartialMatch(so_far.out, status_line, &status, &socket_or_error); });
  if (status == "ready") {
    return socket_or_error;
  }
  if (socket_or_error.find("already registered") != std::string::npos) {
    return as_transient(uiautomation_in_use());
  }
  if (!output) {
    // Blame the agent for the missing output only if the device itself still responds.
    if (output.error().code == Code::cancelled) {
      return Failure(output.error());
    }
    TRY(adb.shell("true"));
    TRY(kill_agents(adb));  // The agent may hold the UiAutomation connection, which the stock commands need.
  }
  std::string message = output ? output->summary() : "nothing";
  if (!status.empty()) {
    message = quote(cut(socket_or_error, 300));
  }
  // Android allows 5 s to connect to UiAutomation, which a busy device can exceed. Only the message reveals that case.
  return as_transient(fail(Code::unsupported, "it said " + message),
                      message.find("while connecting") != std::string::npos);
}

}  // namespace

Result<AgentLink> open_agent_link(const Adb& adb, const std::string& socket) {
  return AgentLink(std::move(TRY(adb.open("localabstract:" + socket)).socket()));
}

Failure uiautomation_in_use() {
  return fail(Code::device_unavailable, "another tool holds the device's one UiAutomation connection",
              "end its session first: Appium, Maestro, uiautomator2 or a running instrumented test");
}

Result<std::vector<std::string>> listening_sockets(const Adb& adb) {
  static const RE2 row(R"( 00010000 \w+ 01 +\d+ @(\S+))");
  const std::string table = TRY(adb.shell("cat /proc/net/unix")).out;
  std::vector<std::string> names;
  re2::StringPiece rest(table);
  for (std::string name; RE2::FindAndConsume(&rest, row, &name);) {
    names.push_back(name);
  }
  return names;
}

Result<> kill_agents(const Adb& adb) {
  // The brackets keep the pattern from matching this shell's own command line. Toybox would read -9 as a pattern.
  return adb.shell("pkill -l KILL -f 'dev[.]tapsight[.]agent[.]Main'").map([](const ShellOutput&) {});
}

Result<bool> stop_agents(const Adb& adb) {
  bool found = false;
  const Instant kill_at = after(3s);
  for (const Instant deadline = kill_at + 3s; !passed(deadline); Cancel().wait_until(after(30ms))) {
    std::vector<std::string> names = TRY(listening_sockets(adb));
    std::erase_if(names, [](const std::string& name) { return !name.starts_with(k_agent_socket_prefix); });
    if (names.empty()) {
      return found;
    }
    found = true;
    if (passed(kill_at)) {
      TRY(kill_agents(adb));
    }
    for (const std::string& name : names) {
      std::ignore = TRY(open_agent_link(adb, name)).call({{"op", "quit"}}, 1s, nullptr);
    }
  }
  return fail(Code::device_unavailable, "the agent on the device does not quit", "restart the device");
}

Result<std::string> start_agent(const Adb& adb, Millis idle_timeout, const Cancel& cancel) {
  if (agent_jar().empty()) {
    return fail(Code::unsupported, "this tapsight was built without a JDK");
  }
  const std::string jar = fmt::format("/data/local/tmp/tapsight-{:016x}.jar", hash_text(agent_jar()));
  TRY(adb.push(jar, [](const auto& write) { return write(agent_jar()); }));
  Result<std::string> socket = launch_agent(adb, jar, idle_timeout, cancel);
  if (socket || !socket.error().transient) {
    return socket;
  }
  TRY(stop_agents(adb));  // This also waits until an agent that was already exiting has released UiAutomation.
  return launch_agent(adb, jar, idle_timeout, cancel);
}

}  // namespace tapsight
