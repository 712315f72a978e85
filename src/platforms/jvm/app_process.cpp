#include "platforms/jvm/app_process.hpp"

#include "base/net/unix_socket.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// A screen's first use translates its classes, perhaps on a busy machine. The JVM itself notices an app that hangs.
constexpr Millis k_jvm_extra_time = 90s;

Report jvm_report(const Json& report) {
  using Kind = Report::Kind;
  using Level = Report::Level;
  static const std::map<std::string, Kind> kinds = {
      {"toast", Kind::toast}, {"note", Kind::note}, {"request", Kind::request}, {"notification", Kind::notification}};
  static const std::map<std::string, Level> levels = {
      {"debug", Level::debug}, {"warning", Level::warning}, {"error", Level::error}};
  const auto kind = kinds.find(text_at(report, "kind"));
  const auto level = levels.find(text_at(report, "level"));
  return {kind == kinds.end() ? Kind::log : kind->second, level == levels.end() ? Level::info : level->second,
          text_at(report, "text")};
}

}  // namespace

Result<> AppProcess::start(const JvmFolders& folders, const Json& settings) {
  stop();
  Launch launch = TRY(jvm_launch(folders));
  TRY(write_file(folders.app / "start.json", json_line(settings)));
  const Fd listener = TRY(listen_at(m_folder / "jvm.socket"));
  listener.set_blocking(true);
  const Fd log = open_file(m_folder / "jvm.log", O_WRONLY | O_CREAT | O_TRUNC);
  launch.descriptors = {listener.get(), log.get(), log.get()};
  const Fd rules = can_confine() ? TRY(confine(launch, jvm_paths(folders))) : Fd();
  m_lifeline = connect_as('L');  // First, so that no JVM ever runs without one.
  return m_process.start(std::move(launch)).map_error([&](Error error) {
    stop();
    return error;
  });
}

void AppProcess::take_over() {
  m_lifeline = m_process.runs() ? connect_as('L') : Fd();
}

void AppProcess::hand_over(Millis max_wait) {
  if (runs()) {
    write_all(m_lifeline.get(), std::to_string(max_wait.count()), after(1s));
  }
  m_link = {};
  m_lifeline.close();
}

void AppProcess::stop() {
  m_process.kill();
  m_link = {};
  m_lifeline.close();
  remove_path(m_folder / "jvm.socket");
}

void AppProcess::wait(Instant until, const Cancel& wake) {
  if (!runs()) {
    wake.wait_until(until);
  } else if (wait_readable(m_lifeline.get(), until, &wake) == Io::done) {
    collect();
  }
}

void AppProcess::collect() {
  if (!runs()) {
    return;
  }
  const Result<AgentReply> reply = call({{"op", "reports"}}, k_jvm_extra_time, nullptr);
  if (!reply) {
    m_ending = {Ending::Kind::limit, "its JVM has ended or hung; " + log_hint()};
  } else {
    std::ranges::transform(member(reply->header, "reports"), std::back_inserter(m_reports), jvm_report);
    const Json& ending = member(reply->header, "ending");
    if (ending.is_null()) {
      return;
    }
    const std::string kind = text_at(ending, "kind");
    m_ending = {kind == "crash" ? Ending::Kind::crash : Ending::Kind::limit, text_at(ending, "text")};
    m_ending->kind = kind == "exit" ? Ending::Kind::exit : m_ending->kind;
  }
  stop();
}

Result<AgentReply> AppProcess::query(const Json& request, Millis duration, const Cancel& cancel) {
  Result<AgentReply> reply = call(request, duration + k_jvm_extra_time, &cancel);
  const Result<> checked =
      reply.and_then([&](const AgentReply& got) { return check_agent_reply(got.header, Sent::no, log_hint()); });
  if (!checked && !cancel.raised()) {
    collect();
  }
  TRY(checked);
  return reply;
}

Result<> AppProcess::send_input(const Json& request, Millis duration, const Cancel& cancel) {
  const Result<AgentReply> reply = call(request, duration + k_jvm_extra_time, &cancel);
  Result<> checked = reply ? check_agent_reply(reply->header, Sent::unknown, log_hint()) : input_lost(reply.error());
  if (!checked && !cancel.raised()) {
    collect();
  }
  return reply && !runs() ? Result<>() : checked;  // The input has ended the app, which the next read tells.
}

Result<AgentReply> AppProcess::call(const Json& request, Millis timeout, const Cancel* cancel) {
  if (!m_link.is_open()) {
    m_link = new_link();
  }
  return m_link.call(request, timeout, cancel);
}

Fd AppProcess::connect_as(char kind) const {
  Result<Fd> socket = connect_to(m_folder / "jvm.socket");
  return socket && *socket && write_all(socket->get(), {&kind, 1}, after(1s)) == Io::done ? std::move(*socket) : Fd();
}

std::string AppProcess::log_hint() const {
  return "see " + display_path(m_folder / "jvm.log");
}

}  // namespace tapsight
