#pragma once

#include "device/request_guard.hpp"
#include "protocols/devtools/tabs.hpp"

namespace re2 {
class RE2;
}

namespace tapsight {

/// Holds back requests for the whole browser, so that new tabs and workers are covered from their first request.
class BrowserGuard {
 public:
  BrowserGuard(Cdp& cdp, const Tabs& tabs) : m_cdp(cdp), m_tabs(tabs) {}

  const std::optional<GuardRules>& rules() const { return m_rules; }
  Result<> set_rules(const std::optional<GuardRules>& rules);

  /// For a page that has just been attached.
  void prepare(const std::string& session);

  /// Answers a `Fetch.requestPaused` event of the browser's own session.
  void answer(const Json& paused_event);

  std::vector<std::string> take_held() { return std::exchange(m_held, {}); }

 private:
  Cdp& m_cdp;
  const Tabs& m_tabs;
  std::optional<GuardRules> m_rules;
  std::shared_ptr<const re2::RE2> m_guarded;
  std::vector<std::string> m_held;
};

}  // namespace tapsight
