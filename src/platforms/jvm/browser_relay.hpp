#pragma once

#include <mutex>

#include "base/os/thread.hpp"
#include "platforms/jvm/app_process.hpp"
#include "protocols/chromium/browser.hpp"
#include "protocols/webview/page_source.hpp"

namespace tapsight {

/// The browser behind an app's WebViews, which starts at the app's first call. The app and tapsight share its pipe,
/// each with sessions of its own. The browser is not confined, so the app may make only the calls that a WebView needs.
class BrowserRelay final : public PageSource {
 public:
  explicit BrowserRelay(AppProcess& app) : m_app(app) {}
  ~BrowserRelay() override { stop(); }

  /// Serves the app that now runs. `folder` keeps the browser's profile.
  void start(Path folder, BrowserSettings settings);
  /// Every link from `connect` must have been destroyed.
  void stop();

  std::vector<PageCandidate> candidates(const std::string& package) override;
  Result<std::unique_ptr<CdpLink>> connect(const PageCandidate& candidate) override;
  std::string why_none() const override { return "the browser has not opened its page"; }
  bool shows_selects_as_dialogs() const override { return false; }

  /// Whether keys go to a WebView, as of the last `candidates`.
  bool has_focus() const { return m_has_focus; }

 private:
  class Link;

  /// A call to the browser itself, whose id has been replaced so that the clients' ids cannot collide.
  struct Call {
    Link* link = nullptr;
    Json id;
  };

  void serve_app(const Path& folder, const BrowserSettings& settings);
  Result<> launch_browser(const Path& folder, BrowserSettings settings);
  void serve_browser();
  /// A null link stands for the app.
  Io forward(Link* link, Json message);
  void send_to_app(const Json& message);
  void close_link(Link* link);

  AppProcess& m_app;
  Fd m_app_socket;
  Cancel m_stop;
  std::optional<Thread> m_app_reader;
  std::optional<Thread> m_browser_reader;
  bool m_has_focus = false;

  std::mutex m_app_mutex;  ///< Guards writing to the app.
  std::mutex m_mutex;      ///< Guards what follows, and the links' queues.
  std::unique_ptr<Browser> m_browser;
  std::map<std::string, Link*> m_sessions;
  std::map<int, Call> m_calls;
  int m_last_id = 0;
};

}  // namespace tapsight
