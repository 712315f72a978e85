#pragma once

#include "protocols/devtools/page_input.hpp"
#include "protocols/devtools/page_tools.hpp"

namespace tapsight {

/// A DevTools connection, with the objects that track its events. The built-in browser and each WebView have one.
class DevToolsConnection : public Interface {
 public:
  Cdp cdp;
  Tabs tabs;
  PageReader reader{cdp, tabs};
  Requests requests;

  /// `listener` gets each event after `tabs` and `requests` have been updated.
  explicit DevToolsConnection(CdpLink& link, Tabs::Preparer prepare = {}, Cdp::Listener listener = {});

  /// Returns the log lines, exceptions and failed requests since the last call, followed by the page agent's reports.
  std::vector<Report> take_reports();

  PageTools tools(std::vector<std::string>& tab_order, const Cancel& cancel) {
    return {cdp, tabs, reader, requests, tab_order, cancel};
  }

 private:
  void on_event(const std::string& method, const Json& params, const std::string& session);

  Cdp::Listener m_listener;
  std::vector<Report> m_reports;
};

}  // namespace tapsight
