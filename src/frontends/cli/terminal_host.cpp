#include "frontends/cli/terminal_host.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.hpp"
#include "command_line/help.hpp"
#include "command_line/parse.hpp"
#include "daemon/client.hpp"
#include "daemon/timeline.hpp"
#include "frontends/mcp/server.hpp"
#include "frontends/viewer/server.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_clear_line = "\r\x1b[K";

bool matches_platform(const Arguments& arguments, const std::string& id, Host& host) {
  const auto platform = [&](const Path& folder) { return effective_platform(id, folder); };
  return arguments.platform.empty() || host.device_folder(id).and_then(platform) == arguments.platform;
}

Result<std::optional<Millis>> idle_timeout_setting(const Arguments& arguments) {
  if (const std::optional<Millis> from_option = arguments.given_time("--idle-timeout")) {
    return from_option == 0ms ? k_forever : from_option;
  }
  const std::string text = environment_value("TAPSIGHT_IDLE_TIMEOUT");
  const std::optional<Millis> timeout = parse_duration(text);
  if (!text.empty() && timeout.value_or(0ms) == 0ms) {
    return fail(Code::usage, fmt::format("TAPSIGHT_IDLE_TIMEOUT is {}, which is not a time above 0", quote(text)),
                "set it like 600s, or unset it");
  }
  return timeout;
}

/// The ids of the started sessions, or else of the devices in use, leaving out others of `preferred`'s backend.
Result<std::vector<std::string>> running_devices(const Arguments& arguments, const std::string& preferred, Host& host) {
  std::vector<std::string> in_use;
  std::vector<std::string> sessions;
  for (const DeviceFolder& folder : TRY(known_device_folders())) {
    if (!matches_platform(arguments, folder.id, host)) {
      continue;
    }
    if (is_session(folder.id, folder.path)) {
      sessions.push_back(folder.id);
    }
    if (is_in_use(folder.id, folder.path) &&
        (preferred.empty() || folder.id == preferred ||
         backend_of(folder.id).value_or(nullptr) != backend_of(preferred).value_or(nullptr))) {
      in_use.push_back(folder.id);
    }
  }
  return sessions.empty() ? in_use : sessions;
}

}  // namespace

bool print_line(int fd, std::string_view text) {
  return text.empty() || write_all(fd, fmt::format("{}\n", text), after(1h)) == Io::done;
}

void TerminalHost::report_refusal(const std::string& device, const std::string& line, const Error& error) {
  if (error.code == Code::usage || error.code == Code::bad_input) {
    ++m_messages_sent;
    tell_of_refusal(device.empty() ? environment_value_or_alias("TAPSIGHT_DEVICE") : device, m_caller, line, error);
  }
}

Result<Arguments> TerminalHost::parse(const std::vector<std::string>& words) {
  Result<Arguments> parsed = parse_command_line(words, [&](const Arguments& arguments) -> Result<std::string> {
    const std::string id = TRY(chosen_device(arguments));
    return effective_platform(id, TRY(device_folder(id)));
  });
  if (!parsed) {
    std::vector<std::string> rest = words;
    std::string device;
    if (const auto option = std::ranges::find(rest, "--device"); rest.end() - option >= 2) {
      device = option[1];
      rest.erase(option, option + 2);
    }
    std::erase(rest, "--json");
    // Any word after the verb may be a password.
    const std::string verb = rest.empty() ? "" : escape(cut(rest[0], 40));
    report_refusal(device, rest.size() > 1 ? fmt::format("{} {}", verb, k_ellipsis) : verb, parsed.error());
  }
  return parsed;
}

Result<Reply> TerminalHost::run_parsed(Arguments arguments) {
  if (client_cancel() != nullptr && client_cancel()->raised()) {
    return fail(Code::cancelled, "cancelled");
  }
  if (arguments.command == "help" || arguments.command == "version") {
    const std::string text =
        arguments.command == "help" ? TRY(help_text(arguments.words[0])) : std::string(version_text());
    return Reply{text, {{"text", text}}};
  }
  const std::optional<Millis> post_delay = arguments.post_delay;
  if (const std::optional<Millis> pre_delay = arguments.pre_delay) {
    TRY(sleep(*pre_delay));
  }
  const int sent_before = m_messages_sent;
  Result<Reply> reply = dispatch(arguments);
  if (!reply && m_messages_sent == sent_before && resolve(arguments)) {
    report_refusal(arguments.text("--device"), timeline_line(arguments, Secrets()), reply.error());
  }
  if (reply && post_delay) {
    std::ignore = sleep(*post_delay);
  }
  return reply;
}

Result<std::string> TerminalHost::chosen_device(const Arguments& arguments) {
  if (std::string id =
          arguments.has("--device") ? arguments.text("--device") : environment_value_or_alias("TAPSIGHT_DEVICE");
      !id.empty() || arguments.has("--device")) {
    TRY(backend_of(id));
    if (!matches_platform(arguments, id, *this)) {
      return fail(Code::usage, fmt::format("{} is not an {} device", id, arguments.platform), "tapsight devices");
    }
    return id;
  }
  const Environment environment = device_environment();
  std::string preferred = preferred_device(environment);
  std::vector<std::string> ids = TRY(running_devices(arguments, preferred, *this));
  const bool any_in_use = !ids.empty();
  if (!any_in_use && !arguments.has("--headed")) {
    if (!preferred.empty() && matches_platform(arguments, preferred, *this)) {
      return preferred;
    }
    for (const AttachedDevice& device : attached_devices(environment).devices) {
      if (!device.is_alternate && matches_platform(arguments, device.id, *this)) {
        ids.push_back(device.id);
      }
    }
  }
  if (ids.size() > 1) {
    return fail(Code::usage,
                fmt::format("several devices are {}: {}", any_in_use ? "running" : "attached", fmt::join(ids, ", ")),
                "choose one with --device ID or TAPSIGHT_DEVICE");
  }
  if (ids.empty() && !matches_platform(arguments, std::string(k_built_in_device), *this)) {
    return fail(Code::no_device, fmt::format("no {} device is attached", arguments.platform), "tapsight devices");
  }
  return ids.empty() ? std::string(k_built_in_device) : ids[0];
}

Result<Reply> TerminalHost::on_device(const Arguments& arguments) {
  TRY(plan_verb(arguments));
  const DeviceSettings settings{arguments.verb->has(Trait::starts_device), arguments.has("--headed")};
  const std::string device = TRY(chosen_device(arguments));
  return send(device, {.arguments = arguments, .settings = settings}, arguments.verb->has(Trait::sends_input));
}

Result<Reply> TerminalHost::call_procedure(const std::string& device, const ProcedureCall& call) {
  return send(device, {.procedure = call}, false);
}

Result<Reply> TerminalHost::send(const std::string& device, Request request, bool sends_input) {
  request.caller = m_caller;
  request.settings.environment = device_environment();
  request.idle_timeout = TRY(idle_timeout_setting(request.arguments));
  const DeviceFolder folder = TRY(prepare_device_folder(device));
  if (!request.settings.may_start && is_built_in(device) && !is_in_use(device, folder.path)) {
    if (device == k_built_in_device) {
      return fail(
          Code::no_device, "no device is running",
          "start a built-in one: tapsight open URL, or tapsight open FILE.apk; or attach a phone: tapsight devices");
    }
    return fail(Code::no_device, device + " is not running",
                fmt::format("start it: {} --device {}", start_command(device), shell_quote(device)));
  }
  ++m_messages_sent;
  return has_daemons() ? run_in_daemon(folder, request, sends_input, client_cancel())
                       : run_in_process(folder, request, client_cancel());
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
    if (Json daemon = query_daemon(folder, "status");
        !daemon.is_null() || is_in_use(folder.id, folder.path) || is_session(folder.id, folder.path)) {
      found.push_back({folder.id, std::move(daemon)});
    }
  }
  return found;
}

Result<bool> TerminalHost::stop(const std::string& id) {
  const DeviceFolder folder = TRY(prepare_device_folder(id));
  const bool was_running = TRY(stop_device(folder));
  return unmark_session(folder.path) || was_running;
}

bool TerminalHost::has_daemons() const {
  const std::string no_daemon = environment_value_or_alias("TAPSIGHT_NO_DAEMON");
  return no_daemon.empty() || no_daemon == "0";
}

void TerminalHost::show(std::string_view text) {
  if (m_output == Output::none) {
    return;
  }
  if (m_is_showing_progress) {
    m_is_showing_progress = false;
    write_all(STDERR_FILENO, k_clear_line, after(1s));
  }
  print_line(m_output == Output::text ? STDOUT_FILENO : STDERR_FILENO, text);
}

void TerminalHost::progress(std::string_view text) {
  if (winsize size{};
      owns_streams() && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && environment_value("TERM") != "dumb") {
    const size_t columns_per_character = count_characters(text) == text.size() ? 1 : 2;
    const std::string line =
        cut(normalize_space(text), (size.ws_col < 20 ? 79 : size.ws_col - 1) / columns_per_character);
    m_is_showing_progress = write_all(STDERR_FILENO, std::string(k_clear_line) + line, after(1s)) == Io::done;
  }
}

std::unique_ptr<Host> TerminalHost::client_host(const Cancel& cancel, const std::string& caller) {
  return std::make_unique<TerminalHost>(Output::none, &cancel, caller.empty() ? m_caller : caller);
}

Result<Reply> TerminalHost::serve(const Arguments& arguments) {
  if (!owns_streams()) {
    return arguments.misuse(arguments.command + " runs only from a shell");
  }
  return arguments.command == "mcp" ? serve_mcp(*this) : serve_viewer(arguments, *this);
}

}  // namespace tapsight
