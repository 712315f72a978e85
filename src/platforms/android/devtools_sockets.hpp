#pragma once

#include "platforms/android/adb/adb.hpp"
#include "protocols/webview/page_source.hpp"

namespace tapsight {

/// Finds the DevTools pages behind an app's WebViews or Chrome's tab.
class DevToolsSockets final : public PageSource {
 public:
  explicit DevToolsSockets(const Adb& adb) : m_adb(adb) {}

  std::vector<PageCandidate> candidates(const std::string& package) override;
  Result<std::unique_ptr<CdpLink>> connect(const PageCandidate& candidate) override;
  std::string why_none() const override { return "the app must call WebView.setWebContentsDebuggingEnabled(true)"; }
  bool shows_selects_as_dialogs() const override { return true; }

 private:
  const Adb& m_adb;
  std::string m_package;
  std::vector<std::string> m_sockets;
};

}  // namespace tapsight
