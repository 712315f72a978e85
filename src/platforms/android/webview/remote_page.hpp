#pragma once

#include "base/net/http.hpp"
#include "protocols/devtools/connection.hpp"

namespace tapsight {

/// One page of a browser that tapsight did not start, such as an app's WebView. Nothing is emulated.
class RemotePage final : private CdpLink {
 public:
  RemotePage(std::unique_ptr<WebSocket> socket, std::string target);

  /// Fails unless the page is showing, with no dialog over it.
  Result<Reading> read(const ReadRequest& request, bool after_input, Instant deadline, const Cancel& cancel);

  Result<PageInput> input(const Cancel& cancel);
  DevToolsConnection& connection() { return m_connection; }
  std::vector<Report> take_reports();
  bool shows_dialog() const { return m_connection.tabs.shows_dialog(); }

 private:
  Io send(std::string message) override { return m_socket->send(message, after(5s)); }
  Io receive(std::string& message, Instant deadline, const Cancel* cancel) override {
    return m_socket->receive(message, deadline, cancel);
  }

  std::unique_ptr<WebSocket> m_socket;
  DevToolsConnection m_connection;
};

}  // namespace tapsight
