#pragma once

#include <string>
#include <vector>

#include "device/abilities.hpp"
#include "protocols/devtools/page_reader.hpp"
#include "protocols/devtools/requests.hpp"

namespace tapsight {

struct TabInfo {
  std::string target;
  std::string title;
  std::string url;
  bool in_front = false;
};

/// What the `web` commands do to the page in front, for the length of one command.
struct PageTools {
  Cdp& cdp;
  Tabs& tabs;
  PageReader& reader;
  const Requests& requests;
  std::vector<std::string>& tab_order;  ///< The targets, as they were first seen.
  const Cancel& cancel;

  /// An address with no scheme gets http.
  Result<> navigate(const std::string& address) const;
  /// Through the history: -1 is back, 1 forward, and 0 reloads.
  Result<> travel(int steps) const;

  Result<std::vector<TabInfo>> list_tabs() const;
  Result<> show_tab(const TabInfo& tab) const;
  Result<> open_tab(const std::string& address) const;
  Result<> close_tab(const TabInfo& tab) const;

  /// Moves a mouse there. The point is in the screen's units, from the corner of the page.
  Result<> hover(Point point) const;

  Result<ScriptDialog> dialog() const;
  Result<> answer_dialog(bool accept, const std::string& text) const;

  /// Runs `open`, and gives the files to the chooser that the page then opens. False if it opens none.
  Result<bool> give_to_chooser(const Json& files, const std::function<Result<>()>& open) const;

  /// Runs one of agents/web/tools.js, in the element's own frame. `acts` says that it changes the page.
  Result<Json> use(std::string_view tool, const PageElement& element, const Json& request, bool acts) const;
  /// An expression, or a function's body. Gives its result as JSON text, which is empty for none.
  Result<std::string> run_script(const std::string& script, const PageElement& element, Millis max_wait) const;
};

inline constexpr std::string_view k_native_context = "NATIVE_APP";

struct WebContexts {
  std::vector<std::string> names;  ///< As Appium names them.
  std::string chosen;
};

/// A device whose web content can be reached through DevTools.
class WebPages : public PageScripts, public Mocking {
 public:
  virtual Result<WebContexts> web_contexts(const Cancel& cancel) = 0;
  /// One of `web_contexts`. It picks the page for `page_tools`, and changes nothing else.
  virtual void choose_context(const std::string& name) = 0;
  virtual Result<PageTools> page_tools(const Cancel& cancel) = 0;

  Result<Json> use_page_tool(std::string_view tool, const PageElement& element, const Json& request, bool acts,
                             const Cancel& cancel) final {
    return TRY(page_tools(cancel)).use(tool, element, request, acts);
  }

  Json mocks(const Cancel& cancel) final {
    const Result<PageTools> page = last_page_tools(cancel);
    return page ? mocks_json(page->tabs.mocks().all()) : Json::array();
  }

  void restore_mocks(const Json& mocks, const Cancel& cancel) final {
    if (const Result<PageTools> page = last_page_tools(cancel)) {
      page->tabs.set_mocks(mocks_from(mocks));
    }
  }

 protected:
  /// For the page of the last read, without looking for another.
  virtual Result<PageTools> last_page_tools(const Cancel& cancel) { return page_tools(cancel); }
};

}  // namespace tapsight
