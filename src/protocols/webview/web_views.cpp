#include "protocols/webview/web_views.hpp"

namespace tapsight {
namespace {

/// Returns how far a page's top left is from `corner`. `view` is its position as DevTools reports it, or null.
double distance_to(const Json& view, Point corner) {
  return view.is_null() ? 0 : (Point{number_at(view, "screenX"), number_at(view, "screenY")} - corner).length();
}

void merge_page_state(Reading& screen, const Reading& page) {
  screen.pending.insert(screen.pending.end(), page.pending.begin(), page.pending.end());
  screen.toast = screen.toast.empty() ? page.toast : screen.toast;
  screen.brief_texts.insert(screen.brief_texts.end(), page.brief_texts.begin(), page.brief_texts.end());
  screen.missed_tap += page.missed_tap;
  screen.restyled = screen.restyled || page.restyled;
  screen.cut_short = screen.cut_short || page.cut_short;
  screen.app = screen.app.values.is_null() ? page.app : screen.app;
}

}  // namespace

Result<std::unique_ptr<RemotePage>> WebViews::attach(const PageCandidate& candidate) {
  return std::make_unique<RemotePage>(TRY(m_source.connect(candidate)), candidate.target);
}

void WebViews::warn_once(const std::string& package, const std::string& cause) {
  if (m_warnings.insert(package + cause).second) {
    m_reports.push_back(
        Report::note("a WebView cannot be inspected, so only its accessibility tree is read: " + cause));
  }
}

Result<> WebViews::merge_into_tree(Reading& reading, const ReadRequest& request, bool after_input, Instant deadline,
                                   const Cancel& cancel) {
  Tree& tree = reading.tree;
  m_reports = take_reports();
  m_package = tree.page;
  m_focused = nullptr;
  Pages previous_pages = take_pages_without_dialog();
  const std::vector<WebArea> areas = web_areas(tree);
  std::vector<PageCandidate> unmatched = areas.empty() ? std::vector<PageCandidate>() : m_source.candidates(tree.page);
  for (const WebArea& view : areas) {
    std::string cause = m_source.why_none();
    const Point corner = view.area.origin() * tree.pixels_per_unit;
    std::ranges::stable_sort(unmatched, {}, [&](const PageCandidate& page) { return distance_to(page.view, corner); });
    // Try the nearest page first, and stop at the first page that fits the WebView or shows a dialog.
    const auto matched = std::ranges::find_if(unmatched, [&](const PageCandidate& candidate) {
      if (m_pages_with_dialog.contains(candidate.target)) {
        return true;
      }
      auto known = previous_pages.extract(candidate.target);
      Result<std::unique_ptr<RemotePage>> page = known ? std::move(known.mapped()) : attach(candidate);
      Result<Reading> page_reading =
          page ? (*page)->read(request, after_input, deadline, cancel) : Failure(page.error());
      const bool focused = page_reading && std::ranges::any_of(page_reading->tree.nodes, [](const Node& node) {
                             return node.focused && node.role == Role::text_field;
                           });
      if (page && (*page)->shows_dialog()) {
        m_pages_with_dialog[candidate.target] = *std::move(page);
        return true;
      }
      if (page_reading && m_source.shows_selects_as_dialogs()) {
        std::ranges::for_each(page_reading->tree.nodes, [](Node& node) { node.options.clear(); });
      }
      if (!page_reading || !merge_page(tree, view, std::move(page_reading->tree))) {
        cause = page_reading ? "its page does not line up with it" : page_reading.error().message;
        return false;
      }
      merge_page_state(reading, *page_reading);
      m_focused = focused ? page->get() : m_focused;
      m_pages[candidate.target] = *std::move(page);
      return true;
    });
    if (cancel.raised()) {
      return fail(Code::cancelled, "cancelled");
    }
    if (matched == unmatched.end()) {
      warn_once(tree.page, cause);
    } else {
      unmatched.erase(matched);
    }
  }
  if (std::ranges::any_of(tree.nodes, [](const Node& node) {
        return node.focused && node.role == Role::text_field && !node.measured;
      })) {
    m_focused = nullptr;
  }
  if (!request.css.empty() && !request.css_is_guess && first() == nullptr) {
    return fail(Code::not_found, "css= needs a WebView that can be inspected, and none is on screen", "tapsight ui");
  }
  return {};
}

WebViews::Pages WebViews::take_pages_without_dialog() {
  Pages pages = std::exchange(m_pages, {});
  pages.merge(m_pages_with_dialog);
  for (auto& [target, page] : pages) {
    if (page->shows_dialog()) {
      m_pages_with_dialog[target] = std::move(page);
    }
  }
  std::erase_if(pages, [](const auto& entry) { return entry.second == nullptr; });
  return pages;
}

void WebViews::disconnect() {
  m_reports = take_reports();
  m_focused = nullptr;
  m_pages.clear();
  m_pages_with_dialog.clear();
}

void WebViews::forget_requests() {
  for (const auto& [target, page] : m_pages) {
    page->connection().requests.clear();
  }
}

WebContexts WebViews::contexts() const {
  WebContexts found{{std::string(k_native_context)}, std::string(k_native_context)};
  const std::string name = m_package == "com.android.chrome" ? "CHROMIUM" : "WEBVIEW_" + m_package;
  for (size_t number = 1; number <= m_pages.size(); ++number) {
    found.names.push_back(number == 1 ? name : fmt::format("{}_{}", name, number));
    found.chosen = found.names.back() == m_context ? m_context : found.chosen;
  }
  return found;
}

Result<PageTools> WebViews::tools(const Cancel& cancel) {
  if (!m_pages_with_dialog.empty()) {
    return m_pages_with_dialog.begin()->second->connection().tools(m_tab_order, cancel);
  }
  if (m_pages.empty()) {
    return fail(Code::unsupported, "no web page that can be inspected is on screen",
                "open one; a WebView needs WebView.setWebContentsDebuggingEnabled(true)");
  }
  const WebContexts all = contexts();
  const ptrdiff_t chosen = std::ranges::find(all.names, all.chosen) - all.names.begin();
  RemotePage& page = *std::next(m_pages.begin(), std::max<ptrdiff_t>(chosen - 1, 0))->second;
  return page.connection().tools(m_tab_order, cancel);
}

std::vector<Report> WebViews::take_reports() {
  for (const auto* pages : {&m_pages, &m_pages_with_dialog}) {
    for (const auto& [target, page] : *pages) {
      std::ranges::move(page->take_reports(), std::back_inserter(m_reports));
    }
  }
  return std::exchange(m_reports, {});
}

Result<bool> WebViewDevice::insert_text(std::string_view text, const Cancel& cancel) {
  if (web_views().focused() == nullptr) {
    return false;
  }
  TRY(TRY(web_views().focused()->input(cancel)).insert(text));
  return true;
}

Result<WebContexts> WebViewDevice::web_contexts(const Cancel& cancel) {
  TRY(read({}, cancel));
  return web_views().contexts();
}

Result<PageTools> WebViewDevice::page_tools(const Cancel& cancel) {
  TRY(read({}, cancel));
  return web_views().tools(cancel);
}

}  // namespace tapsight
