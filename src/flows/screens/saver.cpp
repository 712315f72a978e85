#include "flows/screens/saver.hpp"

#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "inspect/saved/pattern.hpp"

namespace tapsight {
namespace {

constexpr int k_reloads = 3;

/// Keeps the `ignore` lines that the user has written in the file that is about to be replaced.
void keep_ignored(SavedScreens& saved, const Path& file) {
  // The other lines are dropped first, since a file with a merge conflict is mended by saving it again.
  std::vector<std::string> lines = split(read_text_file(file, k_max_screens_file_bytes).value_or(""), '\n');
  std::erase_if(lines, [](const std::string& line) {
    return !line.starts_with(k_screens_heading) && !line.starts_with("$ ") && !line.starts_with("ignore ");
  });
  const SavedScreens old = parse_screens(join(lines, "\n"), "").value_or(SavedScreens());
  saved.ignored = old.ignored;
  auto next = saved.screens.begin();
  for (const SavedScreen& screen : old.screens) {
    if (const auto same = std::ranges::find(next, saved.screens.end(), screen.step, &SavedScreen::step);
        same != saved.screens.end()) {
      same->ignored = screen.ignored;
      next = same + 1;
    }
  }
}

}  // namespace

Result<> check_screens_replaceable(const FlowRun& run, const Path& folder) {
  const Path file = screens_file(folder, run);
  if (read_text_file(file, k_max_screens_file_bytes).value_or("").starts_with(k_screens_heading)) {
    return {};  // Its pictures are ours too.
  }
  TRY(check_replaceable(file, fmt::format("\\A{}", k_screens_heading)));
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
    // The pattern is applied to every screen, so it must have words that tell its line from others.
    if (line.is_row() || line.text.find("<n>") == std::string::npos || line.text.find("<any>") != std::string::npos ||
        alphanumerics(line.text.substr(role_of(line.text).size())).size() < count_placeholders(line.text) + 2) {
      continue;
    }
    const Pattern pattern(line.text);
    for (SavedScreen& screen : m_saved.screens) {
      for (SavedLine& saved : screen.lines) {
        saved.text = pattern.matches(saved.text) ? line.text : saved.text;
      }
    }
  }
}

Result<> ScreenSaver::write(const Path& folder) {
  keep_ignored(m_saved, screens_file(folder, m_run));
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
