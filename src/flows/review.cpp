#include "flows/review.hpp"

#include "base/text.hpp"
#include "inspect/saved/similarity.hpp"
#include "platforms/registry.hpp"

namespace tapsight {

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

Result<SavedScreen> Review::capture(const std::string& redacted_source, const CaptureOptions& options) {
  SavedScreen screen = TRY(m_capture.capture(options));
  screen.step = normalize_space(redacted_source);
  return screen;
}

Result<> Review::after_step(const std::string& redacted_source) {
  const bool saves = !m_options.save_to.empty();
  std::vector<std::string>& findings = m_run.results.back().findings;
  std::optional<SavedScreen> screen;
  if (!m_options.against.empty()) {
    // A comparison waits for a colour's transition only if the screen differs.
    screen = TRY(capture(redacted_source, {m_run.saved.version, saves || m_run.saved.version == 1}));
    findings = TRY(m_comparer.compare(*screen));
  }
  if ((saves || !m_options.map.empty()) && (!screen || m_run.saved.version != k_screens_version)) {
    screen = TRY(capture(redacted_source, {}));
  }
  if (const std::optional<size_t> visited = screen ? most_similar_screen(m_options.map, *screen) : std::nullopt) {
    m_run.visited_map_screens.insert(*visited);
  }
  if (saves && m_options.only_captures) {
    m_run.screens.push_back(*std::move(screen));
  } else if (saves) {
    TRY(m_saver.add(*std::move(screen)));
  }
  if (m_options.sweep) {
    std::ranges::copy_if(TRY(sweep()), std::back_inserter(findings),
                         [&](const std::string& line) { return m_swept_faults.insert(line).second; });
  }
  return {};
}

Result<> Review::after_flow() {
  TRY(m_comparer.add_late_errors());
  if (m_run.device == k_built_in_device || is_named_id(m_run.device, k_built_in_device)) {
    m_saver.learn_from_reloads();
  }
  return {};
}

Result<> Review::finish() {
  if (!m_options.against.empty()) {
    m_comparer.finish();
  }
  return m_options.save_to.empty() || m_options.only_captures ? Result<>() : m_saver.write(m_options.save_to);
}

}  // namespace tapsight
