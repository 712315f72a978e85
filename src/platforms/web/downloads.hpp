#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "device/abilities.hpp"
#include "protocols/devtools/cdp.hpp"

namespace tapsight {

/// Tracks the browser's downloads, and names each file without replacing an existing one.
class Downloads {
 public:
  /// Sets the folder for downloads. The browser creates it at the first download.
  Result<> send_to(Cdp& cdp, Path folder);
  const Path& folder() const { return m_folder; }

  void on_event(const std::string& method, const Json& params);

  /// Waits for running downloads. `was_requested` says that the page has requested one that may not have begun. Returns
  /// false on a timeout.
  bool finish(Cdp& cdp, bool was_requested, Instant deadline, const Cancel& cancel);

  std::vector<Report> take_reports() { return std::exchange(m_reports, {}); }

 private:
  Path m_folder;
  std::map<std::string, Path> m_running;  ///< Each download's destination, by its guid.
  bool m_has_begun = false;
  std::vector<Report> m_reports;
};

}  // namespace tapsight
