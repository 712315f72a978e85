#include "flows/review.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_largest_screens_file = size_t{16} << 20U;
constexpr size_t k_largest_saved_picture = size_t{8} << 20U;

Path screens_file(const Path& folder, const FlowRun& run) {
  return folder / (run.name + ".screens");
}

/// They are numbered as the screens in the file are.
Path picture_file(const Path& folder, const FlowRun& run, size_t screen) {
  return folder / (run.name + ".pictures") / fmt::format("{}.jpg", screen + 1);
}

}  // namespace

Result<> load_earlier_screens(FlowRun& run, const Path& folder) {
  const Path file = screens_file(folder, run);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return fail(Code::bad_input, "there is no " + file_label(file), "run the flow with --save-screens first");
  }
  run.earlier = TRY(parse_screens(TRY(read_text_file(file, k_largest_screens_file)), file_label(file) + ":"));
  return {};
}

Result<SavedScreen> Review::take_screen(const char* part) const {
  return TRY(m_call({"check", "--for-run", part})).data.at("screen").get<SavedScreen>();
}

Result<std::vector<std::string>> Review::compare(const SavedScreen& now, StepResult& result) {
  const auto found = std::ranges::find(m_run.earlier.begin() + static_cast<ptrdiff_t>(m_next_earlier),
                                       m_run.earlier.end(), now.step, &SavedScreen::step);
  if (found == m_run.earlier.end()) {
    return std::vector<std::string>{fmt::format("! step {} has no saved screen", m_run.results.size())};
  }
  m_next_earlier = static_cast<size_t>(found - m_run.earlier.begin()) + 1;
  // An error may be logged a step earlier or later.
  SavedScreen before = *found;
  for (const SavedScreen& other : m_run.earlier) {
    before.errors.insert(before.errors.end(), other.errors.begin(), other.errors.end());
  }
  LiveParts live;
  std::vector<std::string> changes;
  SavedScreen latest = now;
  for (const Instant deadline = after(m_options.watch);; TRY(m_cancel.sleep(100ms))) {
    changes = screen_changes(before, now, live);
    std::erase_if(changes, [&](const std::string& line) { return m_reported.contains(line); });
    if (passed(deadline) ||
        std::ranges::all_of(changes, [](const std::string& line) { return line.starts_with("! error"); })) {
      break;
    }
    SavedScreen later = TRY(take_screen("lines"));
    live.add(latest, later);
    latest = std::move(later);
  }
  if (!changes.empty()) {
    result.earlier_jpeg =
        read_file(picture_file(m_options.against, m_run, m_next_earlier - 1), k_largest_saved_picture).value_or("");
  }
  return changes;
}

Result<std::vector<std::string>> Review::sweep() const {
  const Result<Reply> swept = m_call(m_options.sweep);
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

Result<> Review::after_step(const std::string& guarded_source) {
  const size_t index = m_run.results.size() - 1;
  StepResult& result = m_run.results.back();
  std::vector<std::string> findings;
  if (m_options.compares()) {
    SavedScreen now = TRY(take_screen("all"));
    now.step = squash(guarded_source);
    findings = m_options.against.empty() ? findings : TRY(compare(now, result));
    m_screens.emplace_back(index, std::move(now));
  }
  if (!m_options.sweep.empty()) {
    std::ranges::move(TRY(sweep()), std::back_inserter(findings));
  }
  std::ranges::copy_if(findings, std::back_inserter(result.findings),
                       [&](const std::string& line) { return m_reported.insert(line).second; });
  return {};
}

void Review::after_flow() {
  if (const size_t left = m_run.earlier.size() - m_next_earlier; left > 0 && !m_run.results.empty()) {
    m_run.results.back().findings.push_back(fmt::format("! the flow now ends before {} of its saved screens", left));
  }
}

Result<> Review::save() const {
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
  for (size_t extra = screens.size(); std::filesystem::remove(picture_file(m_options.save_to, m_run, extra), ignored);
       ++extra) {
  }
  return write_file(screens_file(m_options.save_to, m_run), screens_text(screens));
}

}  // namespace tapsight
