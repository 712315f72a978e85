#pragma once

#include <map>
#include <memory>
#include <set>

#include "platforms/android/adb/adb.hpp"
#include "platforms/android/webview/merge_page.hpp"
#include "platforms/android/webview/remote_page.hpp"

namespace tapsight {

/// Finds the DevTools pages behind an app's WebViews or Chrome's tab, and joins them to the native tree.
class WebViews {
 public:
  explicit WebViews(const Adb& adb) : m_adb(adb) {}

  /// Puts each WebView's page into `reading`. A WebView whose page cannot be read keeps its native children.
  Result<> merge_into_tree(Reading& reading, const ReadRequest& request, bool after_input, Instant deadline,
                           const Cancel& cancel);

  /// As of the last read: the page with the focused field, and the first page. Null if there is none.
  RemotePage* focused() const { return m_focused; }
  RemotePage* first() const { return m_pages.empty() ? nullptr : m_pages.begin()->second.get(); }

  std::vector<Report> take_reports();
  void forget_requests();

  WebContexts contexts() const;
  void choose(std::string context) { m_context = std::move(context); }
  /// Returns the tools of the page that shows a dialog, or else of the chosen page, or else of the first.
  Result<PageTools> tools(const Cancel& cancel);

 private:
  struct Candidate {
    std::string socket;
    std::string target;
    Json view;  ///< The position that a WebView reports. Null for Chrome.
  };

  std::vector<Candidate> candidates(const std::string& package);
  Result<std::unique_ptr<RemotePage>> attach(const Candidate& candidate);
  void warn_once(const std::string& package, const std::string& cause);

  const Adb& m_adb;
  std::string m_package;
  std::vector<std::string> m_sockets;
  std::map<std::string, std::unique_ptr<RemotePage>> m_pages;  ///< By DevTools target id.
  /// Pages that show a dialog stay connected, since a new connection would not see the dialog.
  std::map<std::string, std::unique_ptr<RemotePage>> m_pages_with_dialog;
  std::vector<std::string> m_tab_order;
  std::string m_context;
  RemotePage* m_focused = nullptr;
  std::set<std::string> m_warnings;
  std::vector<Report> m_reports;
};

}  // namespace tapsight
