#include "flows/screens/saver.hpp"

#include <re2/re2.h>

#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "inspect/saved/pairing.hpp"
#include "inspect/saved/pattern.hpp"

namespace tapsight {
namespace {

constexpr int k_reloads = 3;

/// A line keeps the placeholders that it had, if they still match. The user may have written them.
void keep_placeholders(SavedScreen& screen, const SavedScreen& old) {
  LinePairing pairing(old.lines, screen.lines);
  pairing.pair_in_place([](const SavedLine& before, const SavedLine& now) {
    return before.text == now.text || (count_placeholders(before.text) > 0 && Pattern(before.text).matches(now.text));
  });
  for (size_t i = 0; i < old.lines.size(); ++i) {
    if (pairing.of_first[i] >= 0) {
      screen.lines[pairing.of_first[i]].text = old.lines[i].text;
    }
  }
}

/// Keeps what the user has written in the file that is about to be replaced.
void keep_edits(SavedScreens& saved, const Path& file) {
  // A file with a merge conflict is mended by saving it again.
  static const RE2 conflict_marker("(?m)^(?:<{7}|={7}|>{7}|\\|{7}).*");
  std::string text = read_text_file(file, k_max_screens_file_bytes).value_or("");
  RE2::GlobalReplace(&text, conflict_marker, "");
  const SavedScreens old = parse_screens(text, "").value_or(SavedScreens());
  saved.ignored = old.ignored;
  auto next = saved.screens.begin();
  for (const SavedScreen& screen : old.screens) {
    if (const auto same = std::ranges::find(next, saved.screens.end(), screen.step, &SavedScreen::step);
        same != saved.screens.end()) {
      same->ignored = screen.ignored;
      if (old.version > 1) {
        keep_placeholders(*same, screen);
      }
      next = same + 1;
    }
  }
}

/// A number that differs between loads, such as a render time, may be on any page. Any other part must be in its place.
void apply_pattern(const SavedLine& learnt, SavedScreen& screen) {
  const bool has_words =
      alphanumerics(learnt.text.substr(role_of(learnt.text).size())).size() >= count_placeholders(learnt.text) + 2;
  const bool is_anywhere = has_words && learnt.text.find("<any>") == std::string::npos;
  const Pattern pattern(learnt.text);
  for (SavedLine& line : screen.lines) {
    if ((is_anywhere || (!has_moved(line.frame, learnt.frame) && line.colours == learnt.colours)) &&
        pattern.matches(line.text)) {
      line.text = learnt.text;
    }
  }
}

}  // namespace

Result<> check_screens_replaceable(const FlowRun& run, const Path& folder) {
  const Path file = screens_file(folder, run);
  const std::string old = read_text_file(file, k_max_screens_file_bytes).value_or("");
  if (old.starts_with(fmt::format("{}1", k_screens_heading))) {
    return {};  // Its pictures are ours too, although they do not say so.
  }
  if (!old.starts_with(k_screens_heading)) {
    TRY(check_replaceable(file, fmt::format("\\A{}", k_screens_heading)));
  }
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(picture_file(folder, run, 0).parent_path(), ignored)) {
    if (entry.path().extension() == ".jpg" && parse_number(entry.path().stem().string())) {
      TRY(check_replaceable(entry.path()));
    }
  }
  return {};
}

Result<> ScreenSaver::add(SavedScreen screen) {
  const std::string step = screen.step;
  // What is saved must be the content, and not the wait for it.
  for (const Instant deadline = after(m_watch); screen.is_loading && !passed(deadline) && !m_keeps_loading;) {
    TRY(m_client.cancel().sleep(k_watch_interval));
    screen = TRY(m_capture.capture_again(screen));
  }
  m_keeps_loading = screen.is_loading;
  // A step that has only set a control's value or state needs no watching.
  const bool is_known = !m_had_noise && std::ranges::all_of(screen.lines, [&](const SavedLine& line) {
    return m_still_lines.contains(role_and_label_of(line.text));
  });
  Looks looks = TRY(m_capture.watch(std::move(screen), is_known ? 0ms : m_watch, k_screens_version));
  for (const std::vector<SavedScreen>& other : m_run.other_runs) {
    if (const size_t index = m_saved.screens.size(); index < other.size() && other[index].step == step) {
      looks.other_runs.push_back(other[index]);
    }
  }
  LearntScreen learnt = learn_noise(looks);
  m_had_noise = learnt.has_noise;
  if (!m_had_noise) {
    for (const SavedLine& line : looks.watched[0].lines) {
      m_still_lines.insert(role_and_label_of(line.text));
    }
  }
  std::ranges::copy_if(learnt.brief, std::back_inserter(m_saved.brief),
                       [&](const std::string& line) { return std::ranges::count(m_saved.brief, line) == 0; });
  learnt.screen.step = step;
  m_saved.screens.push_back(std::move(learnt.screen));
  m_steps.push_back(m_run.results.size() - 1);
  return {};
}

Result<Looks> ScreenSaver::load_repeatedly(const std::string& address) {
  TRY(m_client.run({"web goto", {address}, {{"--quiet", {}}}}));
  Looks looks{{TRY(m_capture.capture({}))}};
  for (int reload = 0; reload < k_reloads; ++reload) {
    TRY(m_client.run({"web reload", {}, {{"--quiet", {}}}}));
    looks.other_runs.push_back(TRY(m_capture.capture({})));
  }
  return looks;
}

void ScreenSaver::learn_from_reloads() {
  if (m_steps.empty() || m_watch == 0ms) {
    return;
  }
  const Arguments first = m_client.parse(m_run.results[m_steps[0]].step.words).value_or(Arguments());
  if (first.command != "open" || first.words.empty() ||
      !m_client.run({"web tabs new", {}, {{"--quiet", {}}, {"--no-wait", {}}}})) {
    return;
  }
  std::error_code ignored;
  const std::string& address = first.words[0];
  const Result<Looks> looks =
      load_repeatedly(std::filesystem::is_regular_file(address, ignored) ? file_url(address) : address);
  std::ignore = m_client.run({"web tabs close", {}, {{"--quiet", {}}}});
  if (!looks) {
    return;
  }
  for (const SavedLine& line : learn_noise(*looks).screen.lines) {
    const bool varies = line.text.find("<n>") != std::string::npos || line.text.find("<any>") != std::string::npos;
    for (SavedScreen& screen : m_saved.screens) {
      if (varies && !line.is_row()) {
        apply_pattern(line, screen);
      }
    }
  }
}

Result<> ScreenSaver::write(const Path& folder) {
  keep_edits(m_saved, screens_file(folder, m_run));
  const std::string text = screens_text(m_saved);
  if (text.size() > k_max_screens_file_bytes) {
    return fail(Code::unsupported, "the flow's screens take more than 64 MB", "split the flow");
  }
  std::error_code ignored;
  std::filesystem::create_directories(picture_file(folder, m_run, 0).parent_path(), ignored);
  Coverage coverage;
  for (size_t i = 0; i < m_steps.size(); ++i) {
    TRY(write_file(picture_file(folder, m_run, i), m_run.results[m_steps[i]].jpeg));
    coverage += coverage_of(m_saved.screens[i]);
    coverage.feeds += std::ranges::any_of(m_saved.screens[i].lines, &SavedLine::is_row) ? 1 : 0;
  }
  for (size_t obsolete = m_steps.size(); std::filesystem::remove(picture_file(folder, m_run, obsolete), ignored);) {
    ++obsolete;
  }
  TRY(write_file(screens_file(folder, m_run), text));
  m_run.saved_coverage = coverage;
  return {};
}

}  // namespace tapsight
