#include "flows/review.hpp"

#include "base/text.hpp"
#include "engine/inspect/inspection.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_screens_file_bytes = size_t{16} << 20U;
constexpr size_t k_max_saved_picture_bytes = size_t{8} << 20U;

Path screens_file(const Path& folder, const FlowRun& run) {
  return folder / (run.name + ".screens");
}

/// The pictures are numbered like the screens in the `.screens` file.
Path picture_file(const Path& folder, const FlowRun& run, size_t screen) {
  return folder / (run.name + ".pictures") / fmt::format("{}.jpg", screen + 1);
}

/// The errors that the app has logged since the previous call.
std::vector<std::string> take_logged_errors(Session& session) {
  session.collect_reports();
  Journal& journal = session.memory().journal;
  const uint64_t unread = journal.written - std::exchange(journal.read_up_to["saved screens"], journal.written);
  std::vector<std::string> errors;
  for (size_t i = journal.lines.size() - std::min<uint64_t>(unread, journal.lines.size()); i < journal.lines.size();
       ++i) {
    if (journal.lines[i].level == Report::Level::error) {
      errors.push_back(journal.lines[i].text);
    }
  }
  return errors;
}

Result<SavedScreen> read_inspected_screen(Session& session, const Nothing& /*input*/) {
  const Inspected inspected = TRY(inspect_screen(session, k_settle_timeout, false));
  return saved_screen(inspected.view.screen, inspected.faults, take_logged_errors(session));
}

Result<SavedScreen> read_screen_lines(Session& session, const Nothing& /*input*/) {
  return saved_screen(TRY(session.look({.max_wait = k_settle_timeout})).screen, Json::array(), {});
}

const Procedure capture_screen("capture-screen", read_inspected_screen);
const Procedure capture_lines("capture-lines", read_screen_lines);

}  // namespace

Result<> load_saved_screens(FlowRun& run, const Path& folder) {
  const Path file = screens_file(folder, run);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return fail(Code::bad_input, "there is no " + display_path(file), "run the flow with --save-screens first");
  }
  run.saved_screens = TRY(parse_screens(TRY(read_text_file(file, k_max_screens_file_bytes)), display_path(file) + ":"));
  return {};
}

Result<std::vector<std::string>> Review::compare(const SavedScreen& current_screen, StepResult& result) {
  const auto found = std::ranges::find(m_run.saved_screens.begin() + static_cast<ptrdiff_t>(m_next_saved),
                                       m_run.saved_screens.end(), current_screen.step, &SavedScreen::step);
  if (found == m_run.saved_screens.end()) {
    return std::vector<std::string>{fmt::format("! step {} has no saved screen", m_run.results.size())};
  }
  m_next_saved = static_cast<size_t>(found - m_run.saved_screens.begin()) + 1;
  // An error may be logged a step earlier or later than last time, so all the saved screens' errors are expected.
  SavedScreen expected = *found;
  for (const SavedScreen& other : m_run.saved_screens) {
    expected.errors.insert(expected.errors.end(), other.errors.begin(), other.errors.end());
  }
  LiveParts live;
  const auto unreported_changes = [&](const SavedScreen& screen) {
    std::vector<std::string> changes = screen_changes(expected, screen, live);
    std::erase_if(changes, [&](const std::string& line) { return m_reported.contains(line); });
    return changes;
  };
  // While lines differ, watch the screen to learn which of them change on their own. Logged errors need no watching.
  SavedScreen without_errors = current_screen;
  without_errors.errors.clear();
  SavedScreen previous = current_screen;
  for (const Instant deadline = after(m_options.watch);
       !passed(deadline) && !unreported_changes(without_errors).empty(); TRY(m_client.cancel().sleep(100ms))) {
    SavedScreen latest = TRY(m_client.call(capture_lines)).output;
    live.add(previous, latest);
    previous = std::move(latest);
  }
  std::vector<std::string> changes = unreported_changes(current_screen);
  if (!changes.empty()) {
    result.saved_jpeg =
        read_file(picture_file(m_options.against, m_run, m_next_saved - 1), k_max_saved_picture_bytes).value_or("");
  }
  return changes;
}

Result<std::vector<std::string>> Review::sweep() const {
  const Result<Reply> swept = m_client.run(*m_options.sweep);
  if (!swept && swept.error().code != Code::assertion_failed) {
    return Failure(swept.error());
  }
  std::vector<std::string> lines;
  const Json data = swept ? swept->data : parse_json(swept.error().data);
  for (const Json& fault : member(data, "faults")) {
    lines.push_back("! fault " + fault_line(fault));
  }
  return lines;
}

Result<> Review::after_step(const std::string& redacted_source) {
  const size_t index = m_run.results.size() - 1;
  StepResult& result = m_run.results.back();
  std::vector<std::string> findings;
  if (m_options.captures_screens()) {
    SavedScreen current_screen = TRY(m_client.call(capture_screen)).output;
    current_screen.step = normalize_space(redacted_source);
    if (!m_options.against.empty()) {
      findings = TRY(compare(current_screen, result));
    }
    m_screens.emplace_back(index, std::move(current_screen));
  }
  if (m_options.sweep) {
    std::ranges::move(TRY(sweep()), std::back_inserter(findings));
  }
  std::ranges::copy_if(findings, std::back_inserter(result.findings),
                       [&](const std::string& line) { return m_reported.insert(line).second; });
  return {};
}

Result<> Review::finish() {
  if (const size_t missed = m_run.saved_screens.size() - m_next_saved; missed > 0 && !m_run.results.empty()) {
    m_run.results.back().findings.push_back(fmt::format("! the flow now ends before {} of its saved screens", missed));
  }
  if (m_options.save_to.empty()) {
    return {};
  }
  std::error_code ignored;
  const Path pictures = picture_file(m_options.save_to, m_run, 0).parent_path();
  std::filesystem::create_directories(pictures, ignored);
  std::vector<SavedScreen> screens;
  for (const auto& [index, screen] : m_screens) {
    TRY(write_file(picture_file(m_options.save_to, m_run, screens.size()), m_run.results[index].jpeg));
    screens.push_back(screen);
  }
  size_t obsolete_index = screens.size();
  while (std::filesystem::remove(picture_file(m_options.save_to, m_run, obsolete_index), ignored)) {
    ++obsolete_index;
  }
  return write_file(screens_file(m_options.save_to, m_run), screens_text(screens));
}

}  // namespace tapsight
