#include "flows/screens/comparer.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "inspect/saved/pattern.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_saved_picture_bytes = size_t{8} << 20U;

bool matches_pattern(const std::string& pattern, const std::string& text) {
  return pattern == text || (is_pattern(pattern) && Pattern(pattern).matches(text));
}

bool is_failure_notice(const std::string& notice) {
  return role_of(notice) == "error" || role_of(notice) == "request";
}

/// A toast is a notice only if it has gone before the answer, or is no line of the screen.
bool shows_toast(const std::string& line, const std::string& toast) {
  const size_t text = toast.find('"');
  return role_of(toast) == "toast" && text != std::string::npos && line.find(toast.substr(text)) != std::string::npos;
}

/// An error without the numbers that differ between builds or runs: places in a file, long ids and parts of an address.
/// A status or an amount stays.
std::string without_incidental_numbers(const std::string& error) {
  static const RE2 incidental(R"(:\d+|\d{4,}|/[^\s"]*\d[^\s":]*)");
  std::string kept;
  re2::StringPiece rest(error);
  for (re2::StringPiece part; incidental.Match(rest, 0, rest.size(), RE2::UNANCHORED, &part, 1);) {
    kept.append(rest.data(), part.data()).append(without_digits(std::string(part)));
    rest.remove_prefix(part.end() - rest.begin());
  }
  return kept.append(rest.data(), rest.size());
}

}  // namespace

Result<> load_saved_screens(FlowRun& run, const Path& folder) {
  const Path file = screens_file(folder, run);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return fail(Code::bad_input, "there is no " + display_path(file), "run the flow with --save-screens first");
  }
  run.saved = TRY(parse_screens(TRY(read_text_file(file, k_max_screens_file_bytes)), display_path(file) + ":"));
  if (run.saved.screens.empty()) {
    return fail(Code::bad_input, display_path(file) + " has no screens, so nothing can be compared",
                "give the flow a step that opens or acts, and run it with --save-screens");
  }
  return {};
}

bool ScreenComparer::is_brief(const std::string& text) const {
  return std::ranges::any_of(m_saved.brief, [&](const std::string& pattern) { return matches_pattern(pattern, text); });
}

LineChanges ScreenComparer::compare_once(size_t index, SavedScreen current) const {
  SavedScreen saved = m_saved.screens[index];
  size_t ignored_count = 0;
  for (const Ignored* ignored : {&m_saved.ignored, &m_saved.screens[index].ignored}) {
    remove_ignored(saved, *ignored);
    ignored_count += remove_ignored(current, *ignored);
  }
  // A toast of an earlier step may or may not have gone by now. It moves what is around it, and has its own colours.
  bool has_stray_toast = false;
  if (!m_visits.empty() && !m_saved.brief.empty()) {
    const std::vector<SavedLine>& earlier = m_saved.screens[m_visits.back().saved].lines;
    const size_t left_in_saved = std::erase_if(saved.lines, [&](const SavedLine& line) {
      return is_brief(line.text) && std::ranges::count(earlier, line.text, &SavedLine::text) > 0;
    });
    const size_t left_now = std::erase_if(current.lines, [&](const SavedLine& line) {
      return is_brief(line.text) && m_visits.back().lines.contains(line.text);
    });
    has_stray_toast = left_in_saved != left_now;
  }
  LineChanges result = compare_lines(saved, current);
  if (has_stray_toast && !result.changes.empty()) {
    result = compare_lines(saved, current, {.layout = false});
    result.coverage.layouts = 1;
  }
  std::ranges::move(new_faults(saved, current), std::back_inserter(result.changes));
  result.coverage.ignored = ignored_count;
  return result;
}

/// The screens were saved at a slower pace, so this waits for what is late. It never waits out a line that is new.
Result<LineChanges> ScreenComparer::compare_patiently(size_t index, SavedScreen& current) {
  const auto is_reported = [&](const std::string& change) { return m_reported.contains(change); };
  const auto was_there = [&](const std::string& line) {
    return !m_visits.empty() && m_visits.back().lines.contains(line);
  };
  for (const Instant deadline = after(m_watch);; TRY(m_client.cancel().sleep(k_watch_interval))) {
    LineChanges result = compare_once(index, current);
    const bool may_be_late =
        current.is_loading || (std::ranges::all_of(result.unexpected, was_there) && current.lines.size() > 1);
    if (std::ranges::all_of(result.changes, is_reported) || !may_be_late || passed(deadline)) {
      return result;
    }
    current = TRY(m_capture.capture_again(current));
  }
}

/// Format 1 holds no noise, so a screen that differs is watched now, and gives the patterns.
Result<LineChanges> ScreenComparer::compare_format_1(size_t index, const SavedScreen& current) {
  LineChanges result = compare_once(index, current);
  if (std::ranges::all_of(result.changes, [&](const std::string& change) { return m_reported.contains(change); })) {
    return result;
  }
  const SavedScreen learnt = learn_noise(TRY(m_capture.watch(current, m_watch, 1))).screen;
  SavedScreen saved = m_saved.screens[index];
  for (SavedLine& line : saved.lines) {  // The file does not say which lines are rows of a list.
    const auto has_its_role = [&](const SavedLine& row) {
      return row.is_row() && role_of(row.text) == role_of(line.text);
    };
    line.list = std::ranges::any_of(learnt.lines, has_its_role) ? 1 : 0;
  }
  result = compare_lines(learnt, saved, {.reversed = true});
  saved.lines = learnt.lines;
  std::ranges::move(new_faults(saved, current), std::back_inserter(result.changes));
  return result;
}

/// A toast may come a step earlier or later than when it was saved, and an error at any step.
bool ScreenComparer::is_expected(const std::string& notice, size_t index) const {
  const bool is_failure = is_failure_notice(notice);
  const size_t first = is_failure ? 0 : index - std::min<size_t>(index, 1);
  const size_t end = is_failure ? m_saved.screens.size() : std::min(index + 2, m_saved.screens.size());
  const std::set forms = {without_incidental_numbers(notice), without_incidental_numbers(to_pattern(notice))};
  const auto is_same = [&](const std::string& saved) {
    return matches_pattern(saved, notice) || (is_failure && forms.contains(without_incidental_numbers(saved)));
  };
  for (const SavedScreen& screen : std::span(m_saved.screens).subspan(first, end - first)) {
    if (std::ranges::any_of(screen.notices, is_same) ||
        std::ranges::any_of(screen.lines, [&](const SavedLine& line) { return shows_toast(line.text, notice); })) {
      return true;
    }
  }
  return is_brief("! " + notice);
}

Result<std::vector<std::string>> ScreenComparer::compare(SavedScreen& latest) {
  const std::vector<SavedScreen>& screens = m_saved.screens;
  const auto next = screens.begin() + static_cast<ptrdiff_t>(m_next_screen);
  const auto found = std::ranges::find(next, screens.end(), latest.step, &SavedScreen::step);
  if (found == screens.end()) {
    return std::vector<std::string>{fmt::format("! step {} has no saved screen", m_run.results.size())};
  }
  const auto index = static_cast<size_t>(found - screens.begin());
  LineChanges result = TRY(m_saved.version == 1 ? compare_format_1(index, latest) : compare_patiently(index, latest));
  SavedScreen current = latest;
  if (found != next) {
    result.changes.push_back(fmt::format("! the flow no longer has the step {}", quote(next->step)));
  }
  Visit visit{m_run.results.size() - 1, index, current.notices};
  std::ranges::transform(current.lines, std::inserter(visit.lines, visit.lines.end()), &SavedLine::text);
  remove_ignored(current, m_saved.ignored);
  remove_ignored(current, found->ignored);
  for (const std::string& notice : current.notices) {
    const auto is_on_screen = [&](const std::string& line) { return shows_toast(line, notice); };
    if (!is_expected(notice, index) && std::ranges::none_of(visit.lines, is_on_screen)) {
      result.changes.push_back("! " + notice);
    }
  }
  m_visits.push_back(std::move(visit));
  m_next_screen = index + 1;
  m_run.compared_coverage = m_run.compared_coverage.value_or(Coverage()) += result.coverage;
  std::erase_if(result.changes, [&](const std::string& change) { return !m_reported.insert(change).second; });
  if (!result.changes.empty()) {
    m_run.results.back().saved_jpeg =
        read_file(picture_file(m_folder, m_run, index), k_max_saved_picture_bytes).value_or("");
  }
  return std::move(result.changes);
}

Result<> ScreenComparer::add_late_errors() {
  if (m_visits.empty() || m_saved.version == 1) {
    return {};
  }
  SavedScreen late{.notices = TRY(m_capture.await_late_errors())};
  remove_ignored(late, m_saved.ignored);
  for (const std::string& notice : late.notices) {
    if (!is_expected(notice, m_visits.back().saved) && m_reported.insert("! " + notice).second) {
      m_run.results.back().findings.push_back("! " + notice);
    }
  }
  return {};
}

void ScreenComparer::finish() {
  for (size_t i = 0; i < m_visits.size(); ++i) {
    SavedScreen saved = m_saved.screens[m_visits[i].saved];
    remove_ignored(saved, m_saved.ignored);
    remove_ignored(saved, saved.ignored);
    const size_t first = i - std::min<size_t>(i, 1);
    for (const std::string& notice : saved.notices) {
      const auto has_notice = [&](const Visit& visit) {
        return std::ranges::any_of(visit.notices,
                                   [&](const std::string& text) { return matches_pattern(notice, text); }) ||
               std::ranges::any_of(visit.lines, [&](const std::string& line) { return shows_toast(line, notice); });
      };
      if (!is_failure_notice(notice) && !is_brief("! " + notice) &&
          std::ranges::none_of(std::span(m_visits).subspan(first, std::min(i + 2, m_visits.size()) - first),
                               has_notice)) {
        m_run.results[m_visits[i].step].findings.push_back("- ! " + notice);
      }
    }
  }
  const size_t missed = m_saved.screens.size() - m_next_screen;
  if (missed > 0 && !m_run.results.empty()) {
    m_run.results.back().findings.push_back(fmt::format("! the flow now ends before {} of its saved screens", missed));
  }
}

}  // namespace tapsight
