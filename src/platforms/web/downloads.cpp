#include "platforms/web/downloads.hpp"

namespace tapsight {
namespace {

Path unused_path(const Path& wanted) {
  Path path = wanted;
  std::error_code ignored;
  for (int copy = 2; std::filesystem::exists(std::filesystem::symlink_status(path, ignored)); ++copy) {
    path = wanted.parent_path() / fmt::format("{}-{}{}", wanted.stem().string(), copy, wanted.extension().string());
  }
  return path;
}

}  // namespace

Result<> Downloads::send_to(Cdp& cdp, Path folder) {
  m_folder = std::move(folder);
  const Json params = {{"behavior", "allowAndName"}, {"downloadPath", m_folder}, {"eventsEnabled", true}};
  return cdp.call("", "Browser.setDownloadBehavior", params).check("choose the folder for downloads");
}

void Downloads::on_event(const std::string& method, const Json& params) {
  if (method == "Browser.downloadWillBegin") {
    const Path name = Path(text_at(params, "suggestedFilename")).filename();
    m_running[text_at(params, "guid")] = m_folder / (name.empty() ? "download" : name);
    m_has_begun = true;
  } else if (method == "Browser.downloadProgress" && text_at(params, "state") != "inProgress") {
    const auto ended = m_running.extract(text_at(params, "guid"));
    if (ended.empty()) {
      return;
    }
    const Path path = unused_path(ended.mapped());
    std::error_code error;
    std::filesystem::rename(path.parent_path() / ended.key(), path, error);
    m_reports.push_back(error ? Report{Report::Kind::note, Report::Level::error,
                                       fmt::format("the download of {} failed", ended.mapped().filename().string())}
                              : Report{Report::Kind::download, Report::Level::info, path});
  }
}

bool Downloads::finish(Cdp& cdp, bool was_requested, Instant deadline, const Cancel& cancel) {
  if (was_requested && !m_has_begun) {
    cdp.listen({std::min(deadline, after(2s)), &cancel, [&] { return m_has_begun; }});
  }
  // A download that outlasts one command does not delay the next.
  if (!m_has_begun) {
    return true;
  }
  m_has_begun = false;
  cdp.listen({deadline, &cancel, [&] { return m_running.empty(); }});
  return m_running.empty();
}

}  // namespace tapsight
