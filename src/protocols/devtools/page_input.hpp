#pragma once

#include "protocols/devtools/tabs.hpp"

namespace tapsight {

struct KeyStroke;

/// Sends touches and keys to a page through the browser's own input pipeline.
class PageInput {
 public:
  PageInput(Cdp& cdp, const Tabs& tabs, Tab& tab, const Cancel& cancel)
      : m_cdp(cdp), m_tabs(tabs), m_tab(tab), m_cancel(cancel) {}

  Result<> touch(const TouchPath& path);
  Result<> type(std::string_view text);
  Result<> press(Key key);
  /// Inserts the text in one piece, between an input method's keydown and keyup.
  Result<> insert(std::string_view text, bool is_composed = false);
  Result<> paste_clipboard();

 private:
  /// Evaluates a boolean call on the page agent. Empty if the page does not respond.
  std::optional<bool> ask_agent(std::string_view expression);
  Json agent_answer(std::string_view expression);
  Result<> drag_and_drop(const Stroke& stroke, Instant start);
  Result<Point> drag_to_target(const Stroke& stroke, Instant start);
  std::optional<Point> drop_point();
  Result<> send_mouse(const char* type, Point point);
  int post_key(const KeyStroke& stroke);
  Result<> await_delivery(int id, std::string_view action);

  Cdp& m_cdp;
  const Tabs& m_tabs;
  Tab& m_tab;
  const Cancel& m_cancel;
};

/// Whether a page takes the key, which is then not one of the phone's buttons.
bool is_page_key(Key key);

void cancel_touches(Cdp& cdp, const Tab& tab);

}  // namespace tapsight
