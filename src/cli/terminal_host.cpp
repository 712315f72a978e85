#include "cli/terminal_host.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include "base/text.hpp"
#include "cli/parse.hpp"
#include "commands/help.hpp"
#include "commands/table.hpp"
#include "daemon/client.hpp"

namespace tapsight {
namespace {

Result<std::optional<Millis>> idle_timeout_setting() {
  const std::string text = environment_value("TAPSIGHT_IDLE_TIMEOUT");
  const std::optional<Millis> timeout = parse_duration(text);
  if (!text.empty() && timeout.value_or(0ms) == 0ms) {
    return fail(Code::usage, fmt::format("TAPSIGHT_IDLE_TIMEOUT is {}, which is not a time above 0", quote(text)),
                "set it like 600s, or unset it");
  }
  return timeout;
}

}  // namespace

bool print_line(int fd, std::string_view text) {
  return text.empty() || write_all(fd, fmt::format("{}\n", text), after(1h)) == Io::done;
}

Result<std::string> TerminalHost::chosen_device(const Arguments& arguments) {
  if (std::string id = arguments.has("--device") ? arguments.text("--device") : environment_value("TAPSIGHT_DEVICE");
      !id.empty() || arguments.has("--device")) {
    TRY(platform_of(id));
    return id;
  }
  const Environment environment = device_environment();
  const std::string preferred = preferred_android_device(environment);
  std::vector<std::string> ids;
  for (const DeviceFolder& folder : TRY(known_device_folders())) {
    if (is_in_use(folder.id, folder.path) &&
        (preferred.empty() || folder.id == preferred || platform_of(folder.id) != Platform::android)) {
      ids.push_back(folder.id);
    }
  }
  const bool any_in_use = !ids.empty();
  if (!any_in_use && !arguments.has("--headed")) {
    if (!preferred.empty()) {
      return preferred;
    }
    for (const AttachedDevice& device : attached_devices(environment).devices) {
      if (!device.spare) {
        ids.push_back(device.id);
      }
    }
  }
  if (ids.size() > 1) {
    return fail(Code::usage,
                fmt::format("several devices are {}: {}", any_in_use ? "running" : "attached", fmt::join(ids, ", ")),
                "choose one with --device ID or TAPSIGHT_DEVICE");
  }
  return ids.empty() ? std::string(k_built_in_device) : ids[0];
}

Result<Reply> TerminalHost::on_device(const Arguments& arguments) {
  const Command& command = *TRY(find_command(arguments.command));
  TRY(plan_command(arguments));
  const std::optional<Millis> idle_timeout = TRY(idle_timeout_setting());
  const DeviceFolder folder = TRY(prepare_device_folder(TRY(chosen_device(arguments))));
  if (!command.starts_device && platform_of(folder.id) == Platform::web && !is_in_use(folder.id, folder.path)) {
    return fail(Code::no_device,
                folder.id == k_built_in_device ? "no device is running" : fmt::format("{} is not running", folder.id),
                "start the built-in browser on a page: tapsight open URL" +
                    (folder.id == k_built_in_device ? "; or attach a phone: tapsight devices"
                                                    : " --device " + shell_word(folder.id)));
  }
  const Request request{arguments,
                        environment_value("TAPSIGHT_CALLER"),
                        {command.starts_device, arguments.has("--headed"), device_environment()},
                        idle_timeout};
  return has_daemons() ? run_in_daemon(folder, request, command.acts) : run_in_process(folder, request);
}

Result<Reply> TerminalHost::run(const std::vector<std::string>& words) {
  Arguments arguments = TRY(parse_command_line(words));
  if (arguments.command == "help" || arguments.command == "version") {
    const std::string text =
        arguments.command == "help" ? TRY(help_text(arguments.words[0])) : std::string(version_text());
    return Reply{text, {{"text", text}}};
  }
  return run_command(std::move(arguments), *this);
}

Result<Path> TerminalHost::device_folder(const std::string& id) {
  return TRY(prepare_device_folder(id)).path;
}

Result<std::vector<DeviceStatus>> TerminalHost::devices() {
  std::vector<DeviceStatus> found;
  for (const DeviceFolder& folder : TRY(known_device_folders())) {
    if (Json daemon = daemon_status_of(folder); !daemon.is_null() || is_in_use(folder.id, folder.path)) {
      found.push_back({folder.id, std::move(daemon)});
    }
  }
  return found;
}

Result<bool> TerminalHost::stop(const std::string& id) {
  return stop_device(TRY(prepare_device_folder(id)));
}

bool TerminalHost::has_daemons() const {
  const std::string setting = environment_value("TAPSIGHT_NO_DAEMON");
  return setting.empty() || setting == "0";
}

void TerminalHost::show(std::string_view text) {
  print_line(m_json ? STDERR_FILENO : STDOUT_FILENO, text);
}

}  // namespace tapsight
