#include "frontends/cli/terminal_host.hpp"

#include <sys/ioctl.h>

#include <unistd.h>

#include <thread>

#include "base/os/subprocess.hpp"
#include "base/text.hpp"
#include "command_line/help.hpp"
#include "command_line/parse.hpp"
#include "daemon/client.hpp"
#include "frontends/mcp/server.hpp"
#include "frontends/viewer/server.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_clear_line = "\r\x1b[K";

/// The first of these variables that is set. The later ones are sim-use's.
std::string setting(std::initializer_list<const char*> names) {
  const auto* set = std::ranges::find_if(names, [](const char* name) { return !environment_value(name).empty(); });
  return set == names.end() ? "" : environment_value(*set);
}

bool fits_platform(const Arguments& arguments, const std::string& id, Host& host) {
  const auto shown = [&](const Path& folder) { return platform_shown(id, folder); };
  return !arguments.has("--platform") || host.device_folder(id).and_then(shown) == arguments.text("--platform");
}

Result<std::optional<Millis>> idle_timeout_setting(const Arguments& arguments) {
  if (const std::optional<Millis> given = arguments.given_time("--idle-timeout")) {
    return given == 0ms ? k_for_ever : given;
  }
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

Result<Arguments> TerminalHost::parse(const std::vector<std::string>& words) {
  return parse_command_line(words, [&](const Arguments& given) -> Result<std::string> {
    const std::string id = TRY(chosen_device(given));
    return platform_shown(id, TRY(device_folder(id)));
  });
}

Result<Reply> TerminalHost::run_parsed(Arguments arguments) {
  if (arguments.command == "help" || arguments.command == "version") {
    const std::string text =
        arguments.command == "help" ? TRY(help_text(arguments.words[0])) : std::string(version_text());
    return Reply{text, {{"text", text}}};
  }
  const Millis afterwards = arguments.given_time("--post-delay").value_or(0ms);
  std::this_thread::sleep_for(arguments.given_time("--pre-delay").value_or(0ms));
  Reply reply = TRY(run_verb(std::move(arguments), *this));
  std::this_thread::sleep_for(afterwards);
  return reply;
}

Result<std::string> TerminalHost::chosen_device(const Arguments& arguments) {
  if (std::string id = arguments.has("--device") ? arguments.text("--device")
                                                 : setting({"TAPSIGHT_DEVICE", "SIM_USE_DEVICE", "SIM_USE_UDID"});
      !id.empty() || arguments.has("--device")) {
    TRY(backend_of(id));
    return fits_platform(arguments, id, *this)
               ? Result<std::string>(id)
               : fail(Code::usage, fmt::format("{} is not an {} device", id, arguments.text("--platform")),
                      "tapsight devices");
  }
  const Environment environment = device_environment();
  std::string preferred = preferred_device(environment);
  std::vector<std::string> ids;
  std::vector<std::string> sessions;
  for (const DeviceFolder& folder : TRY(known_device_folders())) {
    if (!fits_platform(arguments, folder.id, *this)) {
      continue;
    }
    if (is_session(folder.id, folder.path)) {
      sessions.push_back(folder.id);
    }
    if (is_in_use(folder.id, folder.path) &&
        (preferred.empty() || folder.id == preferred ||
         backend_of(folder.id).value_or(nullptr) != backend_of(preferred).value_or(nullptr))) {
      ids.push_back(folder.id);
    }
  }
  ids = sessions.empty() ? ids : sessions;
  const bool any_in_use = !ids.empty();
  if (!any_in_use && !arguments.has("--headed")) {
    if (!preferred.empty() && fits_platform(arguments, preferred, *this)) {
      return preferred;
    }
    for (const AttachedDevice& device : attached_devices(environment).devices) {
      if (!device.spare && fits_platform(arguments, device.id, *this)) {
        ids.push_back(device.id);
      }
    }
  }
  if (ids.size() > 1) {
    return fail(Code::usage,
                fmt::format("several devices are {}: {}", any_in_use ? "running" : "attached", fmt::join(ids, ", ")),
                "choose one with --device ID or TAPSIGHT_DEVICE");
  }
  if (ids.empty() && !fits_platform(arguments, std::string(k_built_in_device), *this)) {
    return fail(Code::no_device, fmt::format("no {} device is attached", arguments.text("--platform")),
                "tapsight devices");
  }
  return ids.empty() ? std::string(k_built_in_device) : ids[0];
}

Result<Reply> TerminalHost::on_device(const Arguments& arguments) {
  const bool starts_device = arguments.verb->has(Trait::starts_device);
  TRY(plan_verb(arguments));
  const std::optional<Millis> idle_timeout = TRY(idle_timeout_setting(arguments));
  const DeviceFolder folder = TRY(prepare_device_folder(TRY(chosen_device(arguments))));
  if (!starts_device && is_built_in(folder.id) && !is_in_use(folder.id, folder.path)) {
    return fail(Code::no_device,
                folder.id == k_built_in_device ? "no device is running" : fmt::format("{} is not running", folder.id),
                "start the built-in browser on a page: tapsight open URL" +
                    (folder.id == k_built_in_device ? "; or attach a phone: tapsight devices"
                                                    : " --device " + shell_word(folder.id)));
  }
  const Request request{arguments,
                        environment_value("TAPSIGHT_CALLER"),
                        {starts_device, arguments.has("--headed"), device_environment()},
                        idle_timeout};
  return has_daemons() ? run_in_daemon(folder, request, arguments.verb->has(Trait::sends_input))
                       : run_in_process(folder, request);
}

Result<Path> TerminalHost::device_folder(const std::string& id) {
  return TRY(prepare_device_folder(id)).path;
}

Result<Path> TerminalHost::state_folder() {
  return prepare_home();
}

Result<std::vector<DeviceStatus>> TerminalHost::devices() {
  std::vector<DeviceStatus> found;
  for (const DeviceFolder& folder : TRY(known_device_folders())) {
    if (Json daemon = daemon_status_of(folder);
        !daemon.is_null() || is_in_use(folder.id, folder.path) || is_session(folder.id, folder.path)) {
      found.push_back({folder.id, std::move(daemon)});
    }
  }
  return found;
}

Result<bool> TerminalHost::stop(const std::string& id) {
  const DeviceFolder folder = TRY(prepare_device_folder(id));
  const bool ran = TRY(stop_device(folder));
  return drop_as_session(folder.path) || ran;
}

bool TerminalHost::has_daemons() const {
  const std::string off = setting({"TAPSIGHT_NO_DAEMON", "SIM_USE_NO_DAEMON"});
  return off.empty() || off == "0";
}

void TerminalHost::show(std::string_view text) {
  if (std::exchange(m_progress_shows, false)) {
    write_all(STDERR_FILENO, k_clear_line, after(1s));
  }
  print_line(m_output == Output::text ? STDOUT_FILENO : STDERR_FILENO, text);
}

void TerminalHost::progress(std::string_view text) {
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && environment_value("TERM") != "dumb") {
    const size_t columns_each = count_characters(text) == text.size() ? 1 : 2;
    const std::string line = cut(squash(text), (size.ws_col < 20 ? 79 : size.ws_col - 1) / columns_each);
    m_progress_shows = write_all(STDERR_FILENO, std::string(k_clear_line) + line, after(1s)) == Io::done;
  }
}

Result<Reply> TerminalHost::run_in_child(const std::vector<std::string>& words, const Cancel& cancel) {
  std::error_code ignored;
  const Json call = {{"words", words}, {"folder", std::filesystem::current_path(ignored)}};
  const Finished done =
      TRY(run_to_end({executable_path(), std::string(k_child_flag)}, {}, json_line(call), after(24h * 7), cancel, 30s));
  Json outcome = parse_json(done.out);
  if (!outcome.is_object()) {
    return fail(Code::outcome_unknown, fmt::format("the command ended with status {} and no answer", done.status),
                "see what it did: tapsight diff", Sent::unknown);
  }
  return outcome_from(std::move(outcome));
}

Result<Reply> TerminalHost::serve(const Arguments& arguments) {
  if (!owns_streams()) {
    return arguments.misuse(arguments.command + " runs only from a shell");
  }
  return arguments.command == "mcp" ? serve_mcp(*this) : serve_viewer(arguments, *this);
}

}  // namespace tapsight
