#pragma once

#include <map>
#include <memory>
#include <set>

#include "device/device.hpp"
#include "protocols/webview/merge_page.hpp"
#include "protocols/webview/page_source.hpp"
#include "protocols/webview/remote_page.hpp"

namespace tapsight {

/// Joins the pages behind an app's WebViews or Chrome's tab to the native tree.
class WebViews {
 public:
  explicit WebViews(PageSource& source) : m_source(source) {}

  /// Puts each WebView's page into `reading`. A WebView whose page cannot be read keeps its native children.
  Result<> merge_into_tree(Reading& reading, const ReadRequest& request, bool after_input, Instant deadline,
                           const Cancel& cancel);

  /// As of the last read: the page with the focused field, and the first page. Null if there is none.
  RemotePage* focused() const { return m_focused; }
  RemotePage* first() const { return m_pages.empty() ? nullptr : m_pages.begin()->second.get(); }

  std::vector<Report> take_reports();
  void forget_requests();
  void disconnect();

  WebContexts contexts() const;
  void choose(std::string context) { m_context = std::move(context); }
  /// Returns the tools of the page that shows a dialog, or else of the chosen page, or else of the first.
  Result<PageTools> tools(const Cancel& cancel);

 private:
  using Pages = std::map<std::string, std::unique_ptr<RemotePage>>;  ///< By DevTools target id.

  Pages take_pages_without_dialog();
  Result<std::unique_ptr<RemotePage>> attach(const PageCandidate& candidate);
  void warn_once(const std::string& package, const std::string& cause);

  PageSource& m_source;
  std::string m_package;
  Pages m_pages;
  /// Pages that show a dialog stay connected, since a new connection would not see the dialog.
  Pages m_pages_with_dialog;
  std::vector<std::string> m_tab_order;
  std::string m_context;
  RemotePage* m_focused = nullptr;
  std::set<std::string> m_warnings;
  std::vector<Report> m_reports;
};

/// What the devices with WebViews share.
class WebViewDevice : public Device, public WebContentAccess {
 public:
  Result<bool> insert_text(std::string_view text, const Cancel& cancel) override;
  Result<WebContexts> web_contexts(const Cancel& cancel) override;
  void choose_context(const std::string& name) override { web_views().choose(name); }
  Result<PageTools> page_tools(const Cancel& cancel) override;

 protected:
  virtual WebViews& web_views() = 0;
  Result<PageTools> last_page_tools(const Cancel& cancel) override { return web_views().tools(cancel); }
};

}  // namespace tapsight
