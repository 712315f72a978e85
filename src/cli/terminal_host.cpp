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
  std::vector<std::string> attached;
  for (const DeviceFolder& folder : TRY(known_device_folders())) {
    if (is_attached(folder.id, folder.path)) {
      attached.push_back(folder.id);
    }
  }
  if (attached.size() > 1) {
    return fail(Code::usage, fmt::format("several devices are running: {}", fmt::join(attached, ", ")),
                "choose one with --device ID or TAPSIGHT_DEVICE");
  }
  return attached.empty() ? std::string(k_built_in_device) : attached[0];
}

Result<Reply> TerminalHost::on_device(const Arguments& arguments) {
  const Command& command = *TRY(find_command(arguments.command));
  TRY(plan_command(arguments));
  const std::optional<Millis> idle_timeout = TRY(idle_timeout_setting());
  const DeviceFolder folder = TRY(prepare_device_folder(TRY(chosen_device(arguments))));
  if (!command.starts_device && !is_attached(folder.id, folder.path)) {
    return fail(Code::no_device,
                folder.id == k_built_in_device ? "no device is running" : fmt::format("{} is not running", folder.id),
                "start the built-in browser on a page: tapsight open URL" +
                    (folder.id == k_built_in_device ? "" : " --device " + shell_word(folder.id)));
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
    if (Json daemon = daemon_status_of(folder); !daemon.is_null() || is_attached(folder.id, folder.path)) {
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
