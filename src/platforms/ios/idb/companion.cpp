#include "platforms/ios/idb/companion.hpp"

#include <fcntl.h>
#include <re2/re2.h>

#include <ctime>

#include "base/json.hpp"
#include "base/net/unix_socket.hpp"
#include "base/text.hpp"
#include "idb_proto.inc"
#include "platforms/ios/idb/idb_messages.hpp"
#include "platforms/ios/pinned_tools.hpp"

namespace tapsight {
namespace {

/// Version 1.5.1, the first whose input reaches a simulator under Xcode 27, was built after this day.
constexpr std::tuple k_min_companion_date{2026, 8, 22};

/// The first read takes up to 5 s, and the first input after a boot up to 35 s.
constexpr Millis k_companion_timeout = 45s;
/// Xcode 27's input service drops the events that arrive within this time of a new connection.
constexpr Millis k_input_warm_up = 500ms;
/// The companion plays each event at its time. Events are sent only this far ahead, so that a cancel can stop the rest.
constexpr Millis k_input_lead_time = 100ms;

/// Under Xcode 27, a companion pauses this long: an older one after each event, and a newer one after each call.
constexpr Millis k_pause_after_event = 80ms;

/// A newer companion fails any call while the screen turns.
constexpr Millis k_max_turn_time = 3s;

constexpr int k_first_modifier_key = 224;

/// A newer companion fails a call with this if the screen turns after a finger has landed, and lifts that finger. A tap
/// has then arrived whole.
constexpr std::string_view k_display_changed = "display changed during the operation";

bool is_tap(const HidScript& script) {
  return script.size() == 2 && script[0].kind == HidEvent::Kind::touch && script[0].down && !script[1].down &&
         script[1].at < 300ms;
}

/// This file exists once the running companion's input has been checked and warmed up. It is empty unless the companion
/// pauses after each event.
Path input_marker(const Path& folder) {
  return folder / "companion.input";
}

/// This file exists while a finger or a key may be down, and holds the events that release them.
Path release_script_path(const Path& folder) {
  return folder / "companion.down";
}

/// Returns an "up" event for each key, button and finger in `script`, for when it is cut off at an unknown point. A
/// finger does not slide away first, since that would be a new touch if the finger were already up.
HidScript release_events_for(const HidScript& script) {
  std::set<std::pair<HidEvent::Kind, int>> released;
  HidScript releases;
  std::for_each(script.rbegin(), script.rend(), [&](const HidEvent& event) {
    if (released.emplace(event.kind, event.code).second) {
      releases.push_back({0ms, event.kind, false, event.code, event.point});
    }
  });
  return releases;
}

}  // namespace

void to_json(Json& json, const HidEvent& event) {
  json = {event.at.count(), event.kind, event.down, event.code, event.point};
}

void from_json(const Json& json, HidEvent& event) {
  event = {Millis(json.at(0).get<int>()), json.at(1), json.at(2), json.at(3), json.at(4)};
}

Result<Path> find_companion(const Environment& environment) {
  const std::string configured = value_in(environment, "TAPSIGHT_IDB_COMPANION");
  const std::string folders =
      fmt::format("{}:{}:/opt/homebrew/bin:/usr/local/bin",
                  tool_folder(k_pinned_companion, environment).value_or("/").native(), value_in(environment, "PATH"));
  if (std::optional<Path> found = find_program(configured.empty() ? "idb_companion" : configured, folders)) {
    return *found;
  }
  return fail(Code::device_unavailable,
              configured.empty() ? "idb_companion is not installed" : "TAPSIGHT_IDB_COMPANION names no program",
              configured.empty() ? "tapsight ios setup" : "unset it, and run: tapsight ios setup");
}

Result<std::string> check_companion_age(const Path& program, const Cancel& cancel) {
  const ProcessResult result = TRY(run_process({program, "--version"}, {}, "", after(20s), cancel));
  const std::string date = normalize_space(text_at(parse_json(result.out), "build_date"));
  std::tm day{};
  if (strptime(date.c_str(), "%b %d %Y", &day) == nullptr) {
    return "its build date is unknown";
  }
  if (std::tuple(day.tm_year + 1900, day.tm_mon + 1, day.tm_mday) < k_min_companion_date) {
    return fail(Code::device_unavailable,
                fmt::format("idb_companion was built on {}, and is too old for its input to arrive", escape(date)),
                "tapsight ios setup && tapsight daemon stop");
  }
  return "built on " + escape(date);
}

Io call_companion(GrpcChannel& channel, const std::string& rpc, const std::string& request, Instant deadline,
                  const Cancel& cancel) {
  channel.start(rpc);
  channel.send(request);
  channel.end_sending();
  return channel.pump(deadline, &cancel);
}

Companion::Companion(Simctl simctl, Environment environment, Path folder, Path socket,
                     std::function<Result<>(const Cancel&)> check_boot)
    : m_simctl(std::move(simctl)),
      m_environment(std::move(environment)),
      m_folder(std::move(folder)),
      m_socket(std::move(socket)),
      m_check_boot(std::move(check_boot)),
      m_process(m_folder / "companion.lock") {}

void Companion::stop() {
  m_channel.reset();
  m_process.stop();
  remove_path(m_socket);
  remove_path(input_marker(m_folder));
}

Result<> Companion::start(const Cancel& cancel) {
  stop();
  const Path program = TRY(find_companion(m_environment));
  const std::string xcode = TRY(m_simctl.xcode().developer_folder(cancel));
  const Path log_path = m_folder / "companion.log";
  const Fd log = open_file(log_path, O_WRONLY | O_CREAT | O_TRUNC);
  TRY(m_process.start({{program, "--udid", m_simctl.udid(), "--grpc-domain-sock", m_socket, "--only", "simulator",
                        "--log-level", "info", "--terminate-offline", "1", "--idle-shutdown-time", "900"},
                       {-1, log.get(), log.get()},
                       // Unset the logging variable, which would make the companion log every typed key.
                       {{"DEVELOPER_DIR", xcode}, {"FBSIMULATORCONTROL_LOG_HID_DETAILS", ""}}}));
  for (const Instant deadline = after(k_companion_timeout); m_process.runs() && !passed(deadline);) {
    if (Fd socket = TRY(connect_to(m_socket))) {
      m_channel.emplace(std::move(socket));
      return {};
    }
    TRY(cancel.sleep(10ms));
  }
  stop();
  const std::vector<std::string> lines = split(read_file(log_path, size_t{1} << 20U).value_or(""), '\n');
  const auto last = std::find_if(lines.rbegin(), lines.rend(), [](const std::string& line) { return !line.empty(); });
  return fail(Code::device_unavailable,
              "idb_companion did not start" + (last == lines.rend() ? "" : ": " + quote(cut(*last, 300))),
              "tapsight doctor; its log is " + display_path(log_path));
}

Result<> Companion::connect(const Cancel& cancel) {
  TRY(m_check_boot(cancel));
  if (m_channel && m_channel->is_ready()) {
    return {};
  }
  if (Fd socket = m_process.runs() ? TRY(connect_to(m_socket)) : Fd()) {
    m_channel.emplace(std::move(socket));
    return {};
  }
  return start(cancel);
}

Result<GrpcReply> Companion::take_checked_reply() {
  GrpcReply reply = m_channel->take_reply();
  for (const auto& [pattern, state] : {std::pair{"as it is not booted|Mach port not connected", "is shut down"},
                                       std::pair{"SpringBoard is not running", "is still starting"},
                                       std::pair{"Mach port invalid", "has restarted"}}) {
    if (RE2::PartialMatch(reply.error_text, pattern)) {
      stop();
      return m_simctl.stale_error(state);
    }
  }
  return reply;
}

Result<GrpcReply> Companion::ask(const std::string& rpc, const std::string& request, const Cancel& cancel) {
  const Instant turn_deadline = after(k_max_turn_time);
  for (int deaths = 0;;) {
    TRY(connect(cancel));
    const Io io = call_companion(*m_channel, rpc, request, after(k_companion_timeout), cancel);
    if (io == Io::done) {
      GrpcReply reply = TRY(take_checked_reply());
      if (!RE2::PartialMatch(reply.error_text, "display (?:changed|is still changing)") || passed(turn_deadline)) {
        return reply;
      }
      TRY(cancel.sleep(50ms));
      continue;
    }
    if (io == Io::cancelled) {
      return fail(Code::cancelled, "cancelled");
    }
    stop();
    if (io != Io::closed || ++deaths == 2) {
      return fail(Code::device_unavailable,
                  io == Io::closed ? "idb_companion died twice in a row" : "idb_companion gave no answer",
                  "try again; its log is " + display_path(m_folder / "companion.log"));
    }
  }
}

Result<std::string> Companion::call(const std::string& rpc, const std::string& request, const Cancel& cancel) {
  return ask(rpc, request, cancel).and_then(message_of);
}

Result<std::string> Companion::message_of(GrpcReply reply) {
  if (reply.status == 0) {
    return std::move(reply.message);
  }
  return fail(Code::device_unavailable, "idb_companion said " + quote(cut(normalize_space(reply.error_text), 300)),
              "tapsight doctor");
}

/// Whether the companion pauses after each event. A call with several events tells that from one pause at its end.
Result<bool> Companion::measure_pauses(const Cancel& cancel) {
  constexpr int k_events = 5;
  m_pauses_after_events = false;
  for (int tries = 0; tries < 3; ++tries) {  // One slow answer may be due to a busy machine.
    const Instant earliest_after_pauses = after(k_events * k_pause_after_event);
    m_channel->start(idb::CompanionService::hid);
    const Io io = stream(HidScript(k_events, {.at = 0ms, .kind = HidEvent::Kind::key}), nullptr);
    if (const Result<> ended = end_input(io, 0ms, cancel); !ended) {
      return fail(Code::device_unavailable, ended.error().message, "tapsight doctor");
    }
    if (!passed(earliest_after_pauses)) {
      return false;
    }
  }
  return true;
}

// Input is checked separately, since reading can work while input does not.
Result<> Companion::connect_for_input(const Cancel& cancel) {
  TRY(connect(cancel));
  if (const Result<std::string> marker = read_file(input_marker(m_folder), 64)) {
    m_pauses_after_events = !marker->empty();
    return {};
  }
  TRY(check_companion_age(TRY(find_companion(m_environment)), cancel));
  const std::string no_op = hid_message(HidEvent{.kind = HidEvent::Kind::key});
  TRY(call(idb::CompanionService::hid, no_op, cancel));
  TRY(cancel.sleep(k_input_warm_up));
  m_pauses_after_events = TRY(measure_pauses(cancel));
  std::ignore = write_file(input_marker(m_folder), m_pauses_after_events ? "pauses" : "");
  return {};
}

/// Sends the script's events. `Io::timed_out` means success: all were sent, and the call is still open.
Io Companion::stream(const HidScript& script, const Cancel* cancel) {
  const Instant start = Clock::now();
  Millis elapsed = 0ms;
  for (const HidEvent& event : m_pauses_after_events ? downsample_moves(script, k_pause_after_event) : script) {
    while (elapsed < event.at) {
      if (const Io io = m_channel->pump(start + elapsed - k_input_lead_time, cancel); io != Io::timed_out) {
        return io;
      }
      const Millis delay = std::min(event.at - elapsed, k_input_lead_time);
      m_channel->send(hid_delay_message(delay));
      elapsed += delay;
    }
    m_channel->send(hid_message(event));
    elapsed += m_pauses_after_events ? k_pause_after_event : 0ms;
    if (event.kind == HidEvent::Kind::touch) {
      m_held_finger = event.down ? std::optional(event.point) : std::nullopt;
    } else if (event.down) {
      m_pressed.emplace(event.kind, event.code);
    } else {
      m_pressed.erase({event.kind, event.code});
    }
  }
  return Io::timed_out;
}

Result<> Companion::end_input(Io io, Millis duration, const Cancel& cancel) {
  if (io == Io::timed_out) {
    m_channel->end_sending();
    io = m_channel->pump(after(duration + k_companion_timeout), &cancel);
  }
  if (io == Io::cancelled && m_channel->pump(after(2s), nullptr) == Io::done) {
    io = Io::done;
  }
  if (io != Io::done) {
    stop();
    return fail(Code::outcome_unknown,
                io == Io::closed ? "idb_companion died during the input" : "idb_companion did not confirm the input",
                "see what it did: tapsight diff", Sent::unknown);
  }
  return take_checked_reply().and_then(message_of).map([](const std::string&) {}).map_error([](Error error) {
    error.sent = Sent::unknown;
    error.code = error.code == Code::stale_simulator ? error.code : Code::outcome_unknown;
    return error;
  });
}

HidScript Companion::release_script() const {
  HidScript script;
  for (const auto& [kind, code] : m_pressed) {
    script.push_back({0ms, kind, false, code});
  }
  for (const HidEvent& event : m_held_finger ? slide_away_script(*m_held_finger) : HidScript()) {
    script.push_back(event);
  }
  return script;
}

/// Saves the script that releases all keys and fingers, for the next process, in case this one is killed.
void Companion::save_release_script(HidScript releases) const {
  // Only modifier keys are saved. Other keys may spell a password, and are never down for long.
  std::erase_if(releases, [&](const HidEvent& release) {
    return (release.kind == HidEvent::Kind::key && release.code < k_first_modifier_key) ||
           (release.kind == HidEvent::Kind::touch && m_held_finger);
  });
  std::ranges::copy(m_held_finger ? slide_away_script(*m_held_finger) : HidScript(), std::back_inserter(releases));
  if (releases.empty()) {
    remove_path(release_script_path(m_folder));
  } else {
    std::ignore = write_file(release_script_path(m_folder), json_line({{"release", releases}}));
  }
}

Result<> Companion::play(const HidScript& script, const Cancel& cancel) {
  TRY(connect_for_input(cancel));
  HidScript releases = release_events_for(script);
  save_release_script(releases);
  m_channel->start(idb::CompanionService::hid);
  Io io = stream(script, &cancel);
  const bool cancelled = io == Io::cancelled;
  io = cancelled ? stream(release_script(), nullptr) : io;
  Result<> played = end_input(io, 0ms, cancel);
  if (!played && is_tap(script) && played.error().message.find(k_display_changed) != std::string::npos) {
    played = {};
    m_held_finger.reset();
  }
  if (!played && played.error().code != Code::stale_simulator) {
    for (HidEvent& release : releases) {
      release.point = m_held_finger.value_or(release.point);
    }
    play_ignoring_errors(releases);
  }
  if (!played) {
    m_held_finger.reset();
    m_pressed.clear();
  }
  save_release_script({});
  return played && cancelled ? fail(Code::cancelled, "cancelled", "", Sent::yes) : played;
}

Result<> Companion::play(const std::string& message, Millis duration, const Cancel& cancel) {
  TRY(connect_for_input(cancel));
  m_channel->start(idb::CompanionService::hid);
  m_channel->send(message);
  return end_input(Io::timed_out, duration, Cancel());  // Cancelling would leave fingers down.
}

void Companion::play_ignoring_errors(const HidScript& script) {
  const Cancel never;
  if (!script.empty() && connect_for_input(never)) {
    m_channel->start(idb::CompanionService::hid);
    std::ignore = end_input(stream(script, nullptr), 0ms, never);
  }
}

void Companion::release_all() {
  play_ignoring_errors(release_script());
  remove_path(release_script_path(m_folder));
}

void Companion::release_stuck_input() {
  const Json saved = parse_json(read_file(release_script_path(m_folder), 65536).value_or(""));
  remove_path(release_script_path(m_folder));
  if (HidScript release; read_member(saved, "release", release)) {
    play_ignoring_errors(release);
  }
}

}  // namespace tapsight
