#pragma once

#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "protocols/devtools/network_access.hpp"
#include "protocols/devtools/page_reader.hpp"
#include "protocols/devtools/requests.hpp"

namespace tapsight {

struct TabInfo {
  std::string target;
  std::string title;
  std::string url;
  bool in_front = false;
};

/// The operations of the `web` commands on the foreground page. An instance lives for one command.
struct PageTools {
  Cdp& cdp;
  Tabs& tabs;
  PageReader& reader;
  const Requests& requests;
  std::vector<std::string>& tab_order;  ///< The tabs' target ids, in the order in which they were first seen.
  const Cancel& cancel;

  /// Loads an address in the current tab. An address with no scheme gets http.
  Result<> navigate(const std::string& address) const;
  /// Moves through the history: -1 is back, 1 is forward, and 0 reloads.
  Result<> step_history(int steps) const;

  Result<std::vector<TabInfo>> list_tabs() const;
  Result<> show_tab(const TabInfo& tab) const;
  Result<> open_tab(const std::string& address) const;
  Result<> close_tab(const TabInfo& tab) const;

  /// Moves the mouse to a point, in screen units from the page's corner.
  Result<> hover(Point point) const;

  Result<ScriptDialog> dialog() const;
  Result<> answer_dialog(bool accept, const std::string& text) const;

  /// Runs `open`, and gives the files to the chooser that the page then opens. False if it opens none.
  Result<bool> give_to_chooser(const Json& files, const std::function<Result<>()>& open) const;

  /// Runs one of the tools in agents/web/tools.js, in the element's frame.
  Result<Json> run_tool(std::string_view tool, const PageElement& element, const Json& request, bool changes_page,
                        Millis max_wait = 10s) const;
  /// Runs an expression or a function's body. Returns the result as JSON text, which is empty if there is no result.
  Result<std::string> run_script(const std::string& script, const PageElement& element, Millis max_wait) const;
};

inline constexpr std::string_view k_native_context = "NATIVE_APP";

struct WebContexts {
  std::vector<std::string> names;  ///< As Appium names them.
  std::string chosen;
};

/// A device whose web content can be reached through DevTools.
class WebContentAccess : public PageAccess, public NetworkAccess {
 public:
  virtual Result<WebContexts> web_contexts(const Cancel& cancel) = 0;
  /// Selects the page for `page_tools`, by a name from `web_contexts`.
  virtual void choose_context(const std::string& name) = 0;
  virtual Result<PageTools> page_tools(const Cancel& cancel) = 0;

  Result<Json> use_page_tool(std::string_view tool, const PageElement& element, const Json& request, bool changes_page,
                             const Cancel& cancel) final {
    return TRY(page_tools(cancel)).run_tool(tool, element, request, changes_page);
  }

  Json mocks(const Cancel& cancel) override {
    const Result<PageTools> page = last_page_tools(cancel);
    return page ? mocks_json(page->tabs.mocks().all()) : Json::array();
  }

  void restore_mocks(const Json& mocks, const Cancel& cancel) override {
    if (const Result<PageTools> page = last_page_tools(cancel)) {
      page->tabs.set_mocks(mocks_from(mocks));
    }
  }

  Result<std::vector<PageRequest>> requests(const Cancel& cancel) override;
  Result<Bodies> bodies_of(const PageRequest& request, const Cancel& cancel) override;
  Result<std::vector<Mock>> edit_mocks(const MockEdit& edit, const Cancel& cancel) override;

 protected:
  /// Like `page_tools`, but uses the page of the last read and does not read again.
  virtual Result<PageTools> last_page_tools(const Cancel& cancel) { return page_tools(cancel); }
};

}  // namespace tapsight
