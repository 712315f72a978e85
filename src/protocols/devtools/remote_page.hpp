#pragma once

#include "base/net/http.hpp"
#include "protocols/devtools/console.hpp"
#include "protocols/devtools/page_input.hpp"
#include "protocols/devtools/page_tools.hpp"

namespace tapsight {

/// One page of a browser that somebody else runs, such as an app's WebView. Nothing about it is emulated or changed.
class RemotePage final : private CdpLink {
 public:
  RemotePage(std::unique_ptr<WebSocket> socket, std::string target);

  /// Fails unless the page is showing, with no dialog over it.
  Result<Reading> read(const ReadRequest& request, bool after_input, Instant deadline, const Cancel& cancel);

  Result<PageInput> input(const Cancel& cancel);
  PageReader& reader() { return m_reader; }

  std::vector<Report> take_reports();
  void forget_requests() { m_requests.clear(); }
  bool shows_dialog() const { return m_tabs.shows_dialog(); }
  PageTools tools(std::vector<std::string>& tab_order, const Cancel& cancel) {
    return {m_cdp, m_tabs, m_reader, m_requests, tab_order, cancel};
  }

 private:
  Io send(std::string message) override { return m_socket->send(message, after(5s)); }
  Io receive(std::string& message, Instant deadline, const Cancel* cancel) override {
    return m_socket->receive(message, deadline, cancel);
  }

  std::unique_ptr<WebSocket> m_socket;
  Cdp m_cdp;
  Tabs m_tabs;
  PageReader m_reader;
  Console m_console;
  Requests m_requests;
};

}  // namespace tapsight
