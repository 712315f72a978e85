#pragma once

#include "protocols/devtools/connection.hpp"

namespace tapsight {

/// One page of a browser that tapsight did not start, such as an app's WebView. Nothing is emulated.
class RemotePage final {
 public:
  RemotePage(std::unique_ptr<CdpLink> link, std::string target);

  /// Fails unless the page is showing, with no dialog over it.
  Result<Reading> read(const ReadRequest& request, bool after_input, Instant deadline, const Cancel& cancel);

  Result<PageInput> input(const Cancel& cancel);
  DevToolsConnection& connection() { return m_connection; }
  std::vector<Report> take_reports();
  bool shows_dialog() const { return m_connection.tabs.shows_dialog(); }

 private:
  std::unique_ptr<CdpLink> m_link;
  DevToolsConnection m_connection;
};

}  // namespace tapsight
