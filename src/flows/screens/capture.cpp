#include "flows/screens/capture.hpp"

#include "base/text.hpp"
#include "engine/inspect/inspection.hpp"
#include "inspect/saved/pattern.hpp"

namespace tapsight {
namespace {

void convert_to_format_1(SavedScreen& screen) {
  for (std::vector<SavedLine>* lines : {&screen.lines, &screen.faults}) {
    for (SavedLine& line : *lines) {
      line.text = to_format_1(line.text);
    }
  }
  std::ranges::transform(screen.notices, screen.notices.begin(), to_format_1);
}

std::vector<std::string> take_logged_errors(Session& session) {
  session.collect_reports();
  Journal& journal = session.memory().journal;
  std::vector<std::string> lines;
  for (const Report& error :
       journal.errors_after(std::exchange(journal.read_up_to["saved screens"], journal.written))) {
    if (std::string line = saved_notice("error", error.text); std::ranges::count(lines, line) == 0) {
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

Result<std::vector<std::string>> read_late_errors(Session& session, const Nothing& /*input*/) {
  constexpr Millis k_max_wait = 2s;
  const auto is_late_work = [](const Pending& work) {
    using Kind = Pending::Kind;
    return work.kind == Kind::slow_timer || work.kind == Kind::lingering || work.kind == Kind::late_request;
  };
  for (const Instant deadline = after(k_max_wait); !passed(deadline); TRY(session.pause(k_watch_interval))) {
    if (const Result<View> view = session.look({.max_wait = 1ms});
        !view || std::ranges::none_of(view->pending, is_late_work)) {
      break;
    }
  }
  return take_logged_errors(session);
}

Result<SavedScreen> read_saved_screen(Session& session, const CaptureOptions& options) {
  const bool is_format_1 = options.version == 1;
  Inspected inspected = TRY(inspect_screen(
      session, {.whole = !is_format_1, .with_picture = is_format_1, .awaits_cosmetics = options.awaits_cosmetics}));
  // An exception is saved as a notice, and format 1 knew no rule after `leaked_value`.
  const std::span rules =
      std::span(k_rule_names).first(static_cast<size_t>(is_format_1 ? Rule::covered : Rule::exception));
  Json faults = Json::array();
  std::ranges::copy_if(inspected.faults, std::back_inserter(faults),
                       [&](const Json& fault) { return std::ranges::count(rules, text_at(fault, "rule")) > 0; });
  SavedScreen screen =
      saved_screen(inspected.view.screen, inspected.picture ? &*inspected.picture : nullptr, faults, !is_format_1);
  screen.notices = take_logged_errors(session);
  if (is_format_1) {
    convert_to_format_1(screen);
  }
  return screen;
}

const Procedure capture_screen("capture-screen", read_saved_screen);
const Procedure late_errors("late-errors", read_late_errors);

}  // namespace

Result<SavedScreen> ScreenCapture::capture(const CaptureOptions& options) {
  Result<ProcedureReply<SavedScreen>> called = m_client.call(capture_screen, options);
  if (!called && called.error().code == Code::not_found) {  // The built-in Android device has no home screen.
    return SavedScreen{.lines = {{"App: none"}}};
  }
  ProcedureReply<SavedScreen> reply = TRY(std::move(called));
  m_run.add_notices(reply.data, m_run.results.size() - 1);
  for (; m_next_notice < m_run.notices.size(); ++m_next_notice) {
    using Kind = Notice::Kind;
    const Notice& notice = m_run.notices[m_next_notice].notice;
    if (options.version > 1 &&
        (notice.kind == Kind::toast || notice.kind == Kind::notification || notice.kind == Kind::request)) {
      reply.output.notices.push_back(saved_notice(Json(notice.kind).get<std::string>(), notice.text));
    }
  }
  return std::move(reply.output);
}

Result<SavedScreen> ScreenCapture::capture_again(const SavedScreen& earlier) {
  SavedScreen latest = TRY(capture({}));
  latest.step = earlier.step;
  latest.notices.insert(latest.notices.begin(), earlier.notices.begin(), earlier.notices.end());
  return latest;
}

Result<std::vector<std::string>> ScreenCapture::await_late_errors() {
  return TRY(m_client.call(late_errors)).output;
}

Result<Looks> ScreenCapture::watch(SavedScreen first, Millis max_time, int version) {
  Looks looks{{std::move(first)}};
  const Instant min_end = after(max_time / 2);
  const Instant max_end = after(max_time);
  // However slow the device is, it takes three looks to see a thing change twice.
  for (int count = 1; max_time > 0ms; ++count) {
    if (count > 1 && passed(min_end) && ((count > 2 && passed(max_end)) || !learn_noise(looks).is_undecided)) {
      break;
    }
    TRY(m_client.cancel().sleep(k_watch_interval));
    SavedScreen latest = TRY(capture({version, false}));
    if (Json(latest) != Json(looks.watched.back())) {
      looks.watched.push_back(std::move(latest));
    }
  }
  return looks;
}

Result<std::string> take_screenshot(const DeviceClient& client, const Path& folder) {
  const Path path = folder / "step.jpg";
  TRY(client.run(
      {.command = "screenshot", .options = {{"--no-wait", {}}, {"--output", {path.string()}}}, .is_internal = true}));
  Result<std::string> bytes = read_file(path, size_t{32} << 20U);
  remove_path(path);
  return bytes;
}

Path screens_file(const Path& folder, const FlowRun& run) {
  return folder / (run.name + ".screens");
}

Path picture_file(const Path& folder, const FlowRun& run, size_t screen) {
  return folder / (run.name + ".pictures") / fmt::format("{}.jpg", screen + 1);
}

}  // namespace tapsight
