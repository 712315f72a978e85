#include "platforms/ios/idb/companion.hpp"

#include <fcntl.h>
#include <re2/re2.h>

#include <ctime>

#include "base/json.hpp"
#include "base/net/unix_socket.hpp"
#include "base/text.hpp"
#include "platforms/ios/idb/idb_messages.hpp"

namespace tapsight {
namespace {

constexpr const char* k_install_companion =
    "brew trust facebook/fb; brew install facebook/fb/idb-companion  # needs Apple silicon, macOS 15 and Xcode 26";
/// Version 1.5.1, the first whose input reaches a simulator under Xcode 27, was built after this day.
constexpr std::tuple k_oldest_companion{2026, 8, 22};

/// The first read takes up to 5 s, and the first input after a boot up to 35 s.
constexpr Millis k_companion_timeout = 45s;
/// Xcode 27's input service drops what comes just after a connection is made.
constexpr Millis k_input_warm_up = 500ms;
/// The companion times the events. They are sent only this far ahead, so that a cancel can still stop them.
constexpr Millis k_input_lead = 100ms;

/// Under Xcode 27, some companions pause this long after each event that they are sent.
constexpr Millis k_pause_after_event = 80ms;

constexpr int k_first_modifier = 224;

std::string rpc_path(const std::string& rpc) {
  return "/idb.CompanionService/" + rpc;
}

/// This file exists once the running companion's input has been checked and warmed up. It is empty unless the companion
/// pauses after each event.
Path input_mark(const Path& folder) {
  return folder / "companion.input";
}

/// This file exists while a finger or a key may be down, and says how to release them.
Path down_mark(const Path& folder) {
  return folder / "companion.down";
}

/// The events that release everything, wherever `script` was cut off. Fingers only lift, since sliding away could
/// register as a new touch.
HidScript release_events_for(const HidScript& script) {
  std::set<std::pair<HidEvent::Kind, int>> lifted;
  HidScript lifts;
  std::for_each(script.rbegin(), script.rend(), [&](const HidEvent& event) {
    if (lifted.emplace(event.kind, event.code).second) {
      lifts.push_back({0ms, event.kind, false, event.code, event.point});
    }
  });
  return lifts;
}

}  // namespace

void to_json(Json& json, const HidEvent& event) {
  json = {event.at.count(), event.kind, event.down, event.code, event.point};
}

void from_json(const Json& json, HidEvent& event) {
  event = {Millis(json.at(0).get<int>()), json.at(1), json.at(2), json.at(3), json.at(4)};
}

Result<Path> find_companion(const Environment& environment) {
  const std::string chosen = value_in(environment, "TAPSIGHT_IDB_COMPANION");
  const std::string folders = value_in(environment, "PATH") + ":/opt/homebrew/bin:/usr/local/bin";
  if (std::optional<Path> found = find_program(chosen.empty() ? "idb_companion" : chosen, folders)) {
    return *found;
  }
  return fail(Code::device_unavailable,
              chosen.empty() ? "idb_companion is not installed" : "TAPSIGHT_IDB_COMPANION names no program",
              k_install_companion);
}

Result<std::string> check_companion_age(const Path& program, const Cancel& cancel) {
  const Finished said = TRY(run_to_end({program, "--version"}, {}, "", after(20s), cancel));
  const std::string date = squash(text_at(parse_json(said.out), "build_date"));
  std::tm day{};
  if (strptime(date.c_str(), "%b %d %Y", &day) == nullptr) {
    return "its build date is unknown";
  }
  if (std::tuple(day.tm_year + 1900, day.tm_mon + 1, day.tm_mday) < k_oldest_companion) {
    return fail(Code::device_unavailable,
                fmt::format("idb_companion was built on {}, and is too old for its input to arrive", escape(date)),
                "brew upgrade facebook/fb/idb-companion && tapsight daemon stop");
  }
  return "built on " + escape(date);
}

Io call_companion(GrpcChannel& channel, const std::string& rpc, const std::string& request, Instant deadline,
                  const Cancel& cancel) {
  channel.start(rpc_path(rpc));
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
  remove_path(input_mark(m_folder));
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
                       // If set, the second variable would make the companion log every typed key.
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
              "tapsight doctor; its log is " + file_label(log_path));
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

Result<GrpcReply> Companion::checked_reply() {
  GrpcReply reply = m_channel->take_reply();
  const auto says = [&](const char* pattern) { return RE2::PartialMatch(reply.error_text, pattern); };
  const char* state = says("as it is not booted|Mach port not connected") ? "is shut down"
                      : says("SpringBoard is not running")                ? "is still starting"
                      : says("Mach port invalid")                         ? "has restarted"
                                                                          : nullptr;
  if (state != nullptr) {
    stop();
    return m_simctl.stale(state);
  }
  return reply;
}

Result<GrpcReply> Companion::ask(const std::string& rpc, const std::string& request, const Cancel& cancel) {
  for (int attempt = 1;; ++attempt) {
    TRY(connect(cancel));
    const Io io = call_companion(*m_channel, rpc, request, after(k_companion_timeout), cancel);
    if (io == Io::done) {
      return checked_reply();
    }
    if (io == Io::cancelled) {
      return fail(Code::cancelled, "cancelled");
    }
    stop();
    if (io != Io::closed || attempt == 2) {
      return fail(Code::device_unavailable,
                  io == Io::closed ? "idb_companion died twice in a row" : "idb_companion gave no answer",
                  "try again; its log is " + file_label(m_folder / "companion.log"));
    }
  }
}

Result<std::string> Companion::message_of(GrpcReply reply) {
  if (reply.status == 0) {
    return std::move(reply.message);
  }
  return fail(Code::device_unavailable, "idb_companion said " + quote(cut(squash(reply.error_text), 300)),
              "tapsight doctor");
}

// Reading can work while input does not, so input has a check of its own.
Result<> Companion::connect_for_input(const Cancel& cancel) {
  TRY(connect(cancel));
  if (const Result<std::string> mark = read_file(input_mark(m_folder), 64)) {
    m_pauses = !mark->empty();
    return {};
  }
  TRY(check_companion_age(TRY(find_companion(m_environment)), cancel));
  TRY(message_of(TRY(ask("hid", hid_message(HidEvent{.kind = HidEvent::Kind::key}), cancel))));
  TRY(cancel.sleep(k_input_warm_up));
  m_pauses = true;
  for (int tries = 0; tries < 4 && m_pauses; ++tries) {  // One slow answer may be due to a busy machine.
    const Instant paused = after(k_pause_after_event);
    TRY(ask("hid", hid_message(HidEvent{.kind = HidEvent::Kind::key}), cancel));
    m_pauses = passed(paused);
  }
  std::ignore = write_file(input_mark(m_folder), m_pauses ? "pauses" : "");
  return {};
}

/// Gives `Io::timed_out` if all is well: every event is on its way, and the call is still open.
Io Companion::stream(const HidScript& script, const Cancel* cancel) {
  const Instant start = Clock::now();
  Millis clock = 0ms;
  for (const HidEvent& event : m_pauses ? thinned_script(script, k_pause_after_event) : script) {
    while (clock < event.at) {
      if (const Io io = m_channel->pump(start + clock - k_input_lead, cancel); io != Io::timed_out) {
        return io;
      }
      const Millis piece = std::min(event.at - clock, k_input_lead);
      m_channel->send(hid_delay_message(piece));
      clock += piece;
    }
    m_channel->send(hid_message(event));
    clock += m_pauses ? k_pause_after_event : 0ms;
    if (event.kind == HidEvent::Kind::touch) {
      m_finger = event.down ? std::optional(event.point) : std::nullopt;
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
  return checked_reply().and_then(message_of).map([](const std::string&) {}).map_error([](Error error) {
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
  for (const HidEvent& event : m_finger ? slide_away_script(*m_finger) : HidScript()) {
    script.push_back(event);
  }
  return script;
}

/// Saves the script that releases all keys and fingers, for the next process, in case this one is killed.
void Companion::save_release_script(HidScript lifts) const {
  // Keys stay out of the file, since they may spell a password. Only a modifier is down for long.
  std::erase_if(lifts, [&](const HidEvent& lift) {
    return lift.kind == HidEvent::Kind::key ? lift.code < k_first_modifier
                                            : lift.kind == HidEvent::Kind::touch && m_finger;
  });
  std::ranges::copy(m_finger ? slide_away_script(*m_finger) : HidScript(), std::back_inserter(lifts));
  if (lifts.empty()) {
    remove_path(down_mark(m_folder));
  } else {
    std::ignore = write_file(down_mark(m_folder), json_line({{"release", lifts}}));
  }
}

Result<> Companion::play(const HidScript& script, const Cancel& cancel) {
  TRY(connect_for_input(cancel));
  HidScript lifts = release_events_for(script);
  save_release_script(lifts);
  m_channel->start(rpc_path("hid"));
  Io io = stream(script, &cancel);
  const bool cancelled = io == Io::cancelled;
  io = cancelled ? stream(release_script(), nullptr) : io;
  Result<> played = end_input(io, 0ms, cancel);
  if (!played && played.error().code != Code::stale_simulator) {
    for (HidEvent& lift : lifts) {
      lift.point = m_finger.value_or(lift.point);
    }
    play_ignoring_errors(lifts);
  }
  if (!played) {
    m_finger.reset();
    m_pressed.clear();
  }
  save_release_script({});
  return played && cancelled ? fail(Code::cancelled, "cancelled", "", Sent::yes) : played;
}

Result<> Companion::play(const std::string& message, Millis duration, const Cancel& cancel) {
  TRY(connect_for_input(cancel));
  m_channel->start(rpc_path("hid"));
  m_channel->send(message);
  return end_input(Io::timed_out, duration, Cancel());  // Cancelling would leave fingers down.
}

void Companion::play_ignoring_errors(const HidScript& script) {
  const Cancel never;
  if (!script.empty() && connect_for_input(never)) {
    m_channel->start(rpc_path("hid"));
    std::ignore = end_input(stream(script, nullptr), 0ms, never);
  }
}

void Companion::release_all() {
  play_ignoring_errors(release_script());
  remove_path(down_mark(m_folder));
}

void Companion::release_leftovers() {
  const Json left = parse_json(read_file(down_mark(m_folder), 65536).value_or(""));
  remove_path(down_mark(m_folder));
  if (HidScript release; read_member(left, "release", release)) {
    play_ignoring_errors(release);
  }
}

}  // namespace tapsight
