#pragma once

#include <map>
#include <memory>
#include <set>

#include "platforms/android/adb/adb.hpp"
#include "platforms/android/webview/merge_page.hpp"
#include "protocols/devtools/remote_page.hpp"

namespace tapsight {

/// Finds the DevTools pages behind an app's WebViews or Chrome's tab, and joins them to the native tree.
class WebViews {
 public:
  explicit WebViews(const Adb& adb) : m_adb(adb) {}

  /// A page that cannot be read keeps what the native tree has for it.
  Result<> merge_into_tree(Reading& reading, const ReadRequest& request, bool after_input, Instant deadline,
                           const Cancel& cancel);

  /// Of the last read: the page whose field has the focus, and the first page. Null if there is none.
  RemotePage* focused() const { return m_focused; }
  RemotePage* first() const { return m_pages.empty() ? nullptr : m_pages.begin()->second.get(); }

  std::vector<Report> take_reports();
  void forget_requests();

  WebContexts contexts() const;
  void choose(std::string context) { m_context = std::move(context); }
  /// For the page that is blocked by a dialog, else the chosen page, else the first.
  Result<PageTools> tools(const Cancel& cancel);

 private:
  struct Candidate {
    std::string socket;
    std::string target;
    Json view;  ///< Where a WebView says that it is. Chrome does not say.
  };

  std::vector<Candidate> candidates(const std::string& package);
  Result<std::unique_ptr<RemotePage>> attach(const Candidate& candidate);
  void explain(const std::string& package, const std::string& cause);

  const Adb& m_adb;
  std::string m_package;
  std::vector<std::string> m_sockets;
  std::map<std::string, std::unique_ptr<RemotePage>> m_pages;          ///< By target.
  std::map<std::string, std::unique_ptr<RemotePage>> m_blocked_pages;  ///< Only these links see their dialogs.
  std::vector<std::string> m_tab_order;
  std::string m_context;
  RemotePage* m_focused = nullptr;
  std::set<std::string> m_explained;
  std::vector<Report> m_reports;
};

}  // namespace tapsight
