#include "platforms/android/webview/web_views.hpp"

#include <re2/re2.h>

#include "platforms/android/routes/agent_process.hpp"
#include "platforms/android/system.hpp"

namespace tapsight {
namespace {

/// Chrome lists its tabs by their last use, and may have hundreds.
constexpr size_t k_max_tabs_tried = 3;
constexpr Millis k_devtools_timeout = 3s;

Result<Fd> connect_devtools(const Adb& adb, const std::string& socket) {
  AdbStream stream = TRY(adb.open("localabstract:" + socket));
  if (!stream.socket()) {
    return fail(Code::device_unavailable, "its DevTools socket has closed");
  }
  return std::move(stream.socket());
}

Result<Json> ask_devtools(const Adb& adb, const std::string& socket, const std::string& path) {
  return http_get(TRY(connect_devtools(adb, socket)), path, after(k_devtools_timeout)).map(parse_json);
}

/// A WebView's socket has the process id in its name. A browser's does not, so the browser is asked for its package.
Result<std::vector<std::string>> devtools_sockets(const Adb& adb, const std::string& package) {
  std::vector<std::string> names = TRY(listening_sockets(adb));
  const std::vector<int> processes = TRY(processes_of(adb, package));
  std::erase_if(names, [&](const std::string& name) {
    if (int process = 0; RE2::FullMatch(name, R"(.*_devtools_remote_(\d+))", &process)) {
      return std::ranges::find(processes, process) == processes.end();
    }
    return !name.ends_with("_devtools_remote") ||
           text_at(ask_devtools(adb, name, "/json/version").value_or(Json()), "Android-Package") != package;
  });
  return names;
}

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

std::vector<WebViews::Candidate> WebViews::candidates(const std::string& package) {
  std::vector<Candidate> found;
  for (const bool rescan : {false, true}) {
    if (rescan) {
      m_package = package;
      m_sockets = devtools_sockets(m_adb, package).value_or(std::vector<std::string>());
    }
    for (const std::string& socket : m_package == package ? m_sockets : std::vector<std::string>()) {
      size_t tabs = 0;
      for (const Json& target : ask_devtools(m_adb, socket, "/json/list").value_or(Json())) {
        const Json view = parse_json(text_at(target, "description"));
        if (text_at(target, "type") != "page") {
          continue;
        }
        if (!view.is_object() && ++tabs <= k_max_tabs_tried) {
          found.push_back({socket, text_at(target, "id")});
        } else if (flag_at(view, "visible") && flag_at(view, "attached")) {
          found.push_back({socket, text_at(target, "id"), view});
        }
      }
    }
    if (!found.empty()) {
      break;
    }
  }
  return found;
}

Result<std::unique_ptr<RemotePage>> WebViews::attach(const Candidate& candidate) {
  std::string path = "/devtools/browser";
  RE2::PartialMatch(text_at(TRY(ask_devtools(m_adb, candidate.socket, "/json/version")), "webSocketDebuggerUrl"),
                    R"(^ws://[^/]*(/[!-~]*))", &path);
  Fd socket = TRY(connect_devtools(m_adb, candidate.socket));
  return std::make_unique<RemotePage>(TRY(WebSocket::open(std::move(socket), path, after(k_devtools_timeout))),
                                      candidate.target);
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
  m_focused = nullptr;
  auto previous_pages = std::exchange(m_pages, {});
  previous_pages.merge(m_pages_with_dialog);
  for (auto& [target, page] : previous_pages) {
    if (page->shows_dialog()) {
      m_pages_with_dialog[target] = std::move(page);
    }
  }
  std::erase_if(previous_pages, [](const auto& entry) { return entry.second == nullptr; });
  const std::vector<WebArea> areas = web_areas(tree);
  std::vector<Candidate> unmatched = areas.empty() ? std::vector<Candidate>() : candidates(tree.page);
  for (const WebArea& view : areas) {
    std::string cause = "the app must call WebView.setWebContentsDebuggingEnabled(true)";
    const Point corner = view.area.origin() * tree.pixels_per_unit;
    std::ranges::stable_sort(unmatched, {}, [&](const Candidate& page) { return distance_to(page.view, corner); });
    // Try the nearest page first, and stop at the first page that fits the WebView or shows a dialog.
    const auto matched = std::ranges::find_if(unmatched, [&](const Candidate& candidate) {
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
  return {};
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

}  // namespace tapsight
