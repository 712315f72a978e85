#pragma once

#include <deque>
#include <map>
#include <optional>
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
  int node = 0;  ///< 0 if it has not asked.
};

struct Tab {
  std::string target;   ///< Also the id of its main frame.
  std::string session;  ///< Empty until it is attached.

  std::map<std::string, FrameContext> contexts;  ///< By frame.
  std::set<std::string> loading_code;  ///< The scripts, styles and frames that are loading, which a page cannot see.
  int code_loads = 0;                  ///< How many of them have ended.
  ScriptDialog dialog;
  FileChooser chooser;
  double zoom = 1;  ///< Screen units for each CSS pixel, at the last read.
  bool navigating = false;
  bool unread = false;  ///< It has been opened, and has yet to be read.
  bool crashed = false;
  bool hung = false;
};

/// The browser keeps the latest bodies, for `web request`.
inline Json network_options() {
  return {{"maxTotalBufferSize", 4'000'000}, {"maxResourceBufferSize", 1'000'000}, {"maxPostDataSize", 1}};
}

/// Follows a browser's pages by their events. The newest one is in front, as on a phone, unless one shows a dialog.
class Tabs {
 public:
  /// Sends the commands that a newly attached page needs besides the agent.
  using Preparer = std::function<void(const std::string& session)>;

  Tabs(Cdp& cdp, Preparer prepare) : m_cdp(cdp), m_prepare(std::move(prepare)) {}

  /// Starts watching a browser that nobody has driven yet.
  CdpReply discover(const CdpWait& wait);

  /// An alternative to `discover`: follows a single page of a browser that tapsight did not start.
  void follow(std::string target) {
    m_tabs.push_back({.target = std::move(target)});
    m_follows = true;
  }
  bool are_discovered() const { return !m_follows; }

  /// The page in front, attached and ready. The pointer stays valid until the next call.
  Result<Tab*> front(const Cancel& cancel);

  /// Puts a blank page in place of all the others.
  Result<Tab*> replace(const Cancel& cancel);

  /// Whether a page cannot answer for now, or is no longer the one to ask.
  bool is_blocked(const Tab& tab) const;

  bool shows_dialog() const { return !m_tabs.empty() && m_tabs[front_index()].dialog.is_open(); }
  /// From back to front.
  std::vector<std::string> targets() const;
  void bring_forward(const std::string& target);
  bool has_page_behind() const { return m_tabs.size() > 1; }

  /// Of the pages that are attached and can answer.
  std::vector<std::string> page_sessions() const;

  /// They hold for every page and frame, and for those that open later.
  const Mocks& mocks() const { return m_mocks; }
  void set_mocks(std::vector<Mock> mocks);

  void notice(const std::string& method, const Json& params, const std::string& session);

  Json save() const;
  bool restore(const Json& saved);

 private:
  size_t front_index() const;
  Tab* owner_of(const std::string& session);
  void notice_target(const std::string& method, const Json& params, const std::string& session);
  int instrument(const std::string& session);

  Cdp& m_cdp;
  Preparer m_prepare;
  Mocks m_mocks;
  bool m_follows = false;
  std::deque<Tab> m_tabs;                               ///< A closed one loses its target, and is removed by `front`.
  std::map<std::string, std::string> m_frame_sessions;  ///< Maps a frame's session to its page's session.
};

}  // namespace tapsight
