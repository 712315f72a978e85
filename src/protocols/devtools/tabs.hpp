#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "protocols/devtools/cdp.hpp"
#include "protocols/devtools/mocks.hpp"
#include "protocols/devtools/script_dialog.hpp"
#include "protocols/page_agent/agent_script.hpp"

namespace tapsight {

/// Where a frame's scripts run. A frame of another site has a session of its own.
struct FrameContext {
  std::string session;
  int id = 0;
};

/// The file input for which a page has asked to open a chooser.
struct FileChooser {
  std::string session;
  int node = 0;  ///< The input's backend node id, or 0 if no chooser has been asked for.
};

struct Tab {
  std::string target;   ///< The tab's DevTools id, which is also the id of its main frame.
  std::string session;  ///< Empty until it is attached.

  std::map<std::string, FrameContext> contexts;  ///< By frame id.
  std::set<std::string>
      pending_loads;       ///< The ids of loading scripts, styles and frames. The page agent cannot see them.
  int finished_loads = 0;  ///< How many such loads have finished.
  std::map<std::string, int> script_ids;  ///< The newest script at each URL. Filled only while the debugger is on.
  ScriptDialog dialog;
  FileChooser chooser;
  double zoom = 1;  ///< Screen units for each CSS pixel, at the last read.
  bool navigating = false;
  bool unread = false;  ///< The page has been opened, and not yet read.
  bool crashed = false;
  bool hung = false;
};

/// The parameters of Network.enable. They make the browser keep the latest bodies, for `web request`.
inline Json network_options() {
  return {{"maxTotalBufferSize", 4'000'000}, {"maxResourceBufferSize", 1'000'000}, {"maxPostDataSize", 1}};
}

/// Tracks a browser's pages by their events. The newest page is in front, as on a phone, unless another shows a dialog.
class Tabs {
 public:
  /// Sends the commands that a newly attached page needs besides the agent.
  using Preparer = std::function<void(const std::string& session)>;

  Tabs(Cdp& cdp, Preparer prepare) : m_cdp(cdp), m_prepare(std::move(prepare)) {}

  /// Starts to track all the pages of a newly launched browser.
  CdpReply discover(const CdpWait& wait);

  /// An alternative to `discover`: follows a single page of a browser that tapsight did not start.
  void follow(std::string target) {
    m_tabs.push_back({.target = std::move(target)});
    m_follows_one_page = true;
  }
  bool is_own_browser() const { return !m_follows_one_page; }

  /// The page in front, attached and ready. The pointer stays valid until the next call.
  Result<Tab*> front(const Cancel& cancel);

  /// Puts a blank page in place of all the others.
  Result<Tab*> replace(const Cancel& cancel);

  /// Whether a page cannot respond for now, or is no longer in front.
  bool is_blocked(const Tab& tab) const;

  bool shows_dialog() const { return !m_tabs.empty() && m_tabs[front_index()].dialog.is_open(); }
  /// From back to front.
  std::vector<std::string> targets() const;
  void bring_forward(const std::string& target);
  bool has_page_behind() const { return m_tabs.size() > 1; }

  /// The sessions of the pages that are attached and can respond.
  std::vector<std::string> page_sessions() const;

  /// Mocks apply to every page and frame, including those that open later.
  const Mocks& mocks() const { return m_mocks; }
  void set_mocks(std::vector<Mock> mocks);

  void on_event(const std::string& method, const Json& params, const std::string& session);

  /// The tab that has the session, or a frame with it. Null for a worker.
  Tab* owner_of(const std::string& session);

  Json save() const;
  bool restore(const Json& saved);

 private:
  size_t front_index() const;
  void on_target_event(const std::string& method, const Json& params, const std::string& session);
  int set_up_session(const std::string& session);

  Cdp& m_cdp;
  Preparer m_prepare;
  Mocks m_mocks;
  bool m_follows_one_page = false;
  std::deque<Tab> m_tabs;                               ///< A closed tab loses its target, and `front` removes it.
  std::map<std::string, std::string> m_frame_sessions;  ///< Maps a frame's session to its page's session.
};

}  // namespace tapsight
