#include <fmt/ranges.h>
#include <unistd.h>

#include "backends/catalog.hpp"
#include "base/text.hpp"
#include "commands/table.hpp"
#include "picture/encoder.hpp"

namespace tapsight {
namespace {

Result<Reply> run_devices(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  std::map<std::string, std::string_view> states = {{std::string(k_built_in_device), "stopped"}};
  for (const DeviceStatus& device : TRY(host.devices())) {
    states[device.id] = "running";
  }
  Reply reply;
  std::vector<std::string> lines;
  for (const auto& [id, state] : states) {
    lines.push_back(fmt::format("{}  {}  {}{}", id, state, device_description(id),
                                state == "stopped" ? "  (tapsight open URL starts it)" : ""));
    reply.data["devices"].push_back({{"deviceId", id},
                                     {"platform", platform_name(TRY(platform_of(id)))},
                                     {"name", device_description(id)},
                                     {"state", state}});
  }
  reply.text = fmt::format("{}", fmt::join(lines, "\n"));
  return reply;
}

Result<Reply> daemon_status(Host& host) {
  Reply reply{.data = {{"daemons", Json::array()}}};
  std::vector<std::string> lines;
  for (const DeviceStatus& device : TRY(host.devices())) {
    if (const Json& daemon = device.daemon; !daemon.is_null()) {
      lines.push_back(fmt::format("{}  pid {}  {}  log {}", device.id, number_at(daemon, "pid"),
                                  text_at(daemon, "state"), file_label(text_at(daemon, "log"))));
      reply.data["daemons"].push_back(daemon);
    }
  }
  reply.text = lines.empty() ? "no daemon is running" : fmt::format("{}", fmt::join(lines, "\n"));
  return reply;
}

Result<Reply> daemon_stop(const Arguments& arguments, Host& host) {
  std::vector<std::string> ids;
  for (const DeviceStatus& device : TRY(host.devices())) {
    ids.push_back(device.id);
  }
  if (!arguments.has("--all") && (!ids.empty() || arguments.has("--device"))) {
    ids = {TRY(host.chosen_device(arguments))};
  }
  std::vector<std::string> stopped;
  for (const std::string& id : ids) {
    if (TRY(host.stop(id))) {
      stopped.push_back(id);
    }
  }
  return Reply{stopped.empty() ? "nothing was running" : fmt::format("stopped {}", fmt::join(stopped, ", ")),
               {{"stopped", stopped}}};
}

Result<Reply> run_daemon(Arguments& arguments, Host& host) {
  const size_t verb = TRY(arguments.need_choice("a verb", {"status", "stop", "start"}));
  TRY(arguments.expect_no_words());
  TRY(verb == 1 ? Result<>() : arguments.refuse({"--all"}, "to anything but stop"));
  if (verb == 2) {
    TRY(host.on_device(arguments));
  }
  return verb == 1 ? daemon_stop(arguments, host) : daemon_status(host);
}

Result<Work> plan_nothing(Arguments& /*arguments*/) {
  return [](Session&) -> Result<Reply> { return Reply{}; };
}

/// Starts a browser of its own, and checks that a touch reaches a page.
Result<std::string> try_built_in_device(Host& host) {
  const std::string id = fmt::format("web:doctor-{}", getpid());
  const std::string page =
      "data:text/html,<meta name=viewport content=width=device-width><button "
      "ontouchend=\"this.textContent='Touched'\">Ready</button>";
  const Result<Reply> tried = host.run({"open", page, "--device", id})
                                  .and_then([&](const Reply&) {
                                    return host.run({"tap", "Ready", "--device", id});
                                  })
                                  .and_then([&](const Reply&) {
                                    return host.run({"assert", "Touched", "--device", id});
                                  });
  std::ignore = host.stop(id);
  return tried.map([](const Reply&) { return std::string("starts, reads a page and takes a touch"); });
}

Result<Reply> run_doctor(Arguments& arguments, Host& host) {
  TRY(arguments.expect_no_words());
  Reply reply;
  std::optional<Error> first_fault;
  std::vector<std::string> lines;
  const auto report = [&](const std::string& name, const Result<std::string>& outcome, bool needed = true) {
    const std::string detail = outcome ? *outcome : outcome.error().message;
    lines.push_back(fmt::format("{:4} {}: {}", outcome ? "ok" : needed ? "FAIL" : "-", name, detail));
    reply.data["checks"].push_back({{"name", name}, {"ok", outcome.has_value()}, {"detail", detail}});
    if (!outcome && needed && !first_fault) {
      first_fault = outcome.error();
    }
  };
  report("state", host.device_folder(std::string(k_built_in_device)).map([](const Path& folder) {
    return file_label(folder.parent_path());
  }));
  for (const Prerequisite& prerequisite : check_prerequisites(device_environment())) {
    report(prerequisite.name, prerequisite.found.map(file_label));
  }
  report("video", find_ffmpeg().map(file_label), false);
  if (!first_fault) {
    report("web", try_built_in_device(host));
  }
  reply.text = fmt::format("{}", fmt::join(lines, "\n"));
  return first_fault ? fail(Code::device_unavailable, "a check failed\n" + reply.text, first_fault->hint)
                     : Result<Reply>(reply);
}

}  // namespace

std::vector<Command> setup_commands() {
  return {
      {.name = "devices",
       .summary = "List the devices",
       .details = "A command uses --device, else TAPSIGHT_DEVICE, else the only one running. web is the built-in "
                  "browser;\nweb:NAME is another, with a profile of its own.",
       .local = run_devices},
      {.name = "doctor", .summary = "Check that everything needed is there and works", .local = run_doctor},
      {.name = "daemon",
       .synopsis = "status|stop|start",
       .summary = "Look at or end the process behind a device",
       .details =
           "Each device gets a daemon when it is first used. It ends, with the built-in browser, after 600 s unused.",
       .options = {{"--all", "", "Stop every device"}},
       .plan = plan_nothing,
       .local = run_daemon,
       .starts_device = true},
  };
}

}  // namespace tapsight
