#include "platforms/jvm/browser_relay.hpp"

#include <re2/re2.h>

#include <deque>

namespace tapsight {
namespace {

constexpr Millis k_no_timeout = 24h * 3650;
constexpr size_t k_max_app_message = size_t{128} << 20U;
/// A page that logs without pause must not fill the memory while nobody reads its events.
constexpr size_t k_max_queued_events = 20'000;

/// None of these reaches a file, another profile or the browser's own pages.
bool may_app_call(const Json& message) {
  static const RE2 methods(
      R"(Target\.(createTarget|attachToTarget|closeTarget)|Emulation\.set\w+|Input\.dispatchTouchEvent|)"
      R"(Fetch\.(enable|(continue|fail|fulfill)Request)|Network\.(enable|getCookies|setCookie)|)"
      R"(Runtime\.(enable|evaluate|addBinding)|Page\.(enable|navigate|navigateToHistoryEntry|getNavigationHistory|reload|)"
      R"(stopLoading|captureScreenshot|handleJavaScriptDialog|(add|remove)ScriptToEvaluateOnNewDocument))");
  static const RE2 addresses(R"((?s)(https?://|data:).*|about:blank)");
  const Json& params = member(message, "params");
  return RE2::FullMatch(text_at(message, "method"), methods) &&
         (!params.contains("url") || RE2::FullMatch(text_at(params, "url"), addresses));
}

}  // namespace

/// One of tapsight's own connections.
class BrowserRelay::Link final : public CdpLink {
 public:
  explicit Link(BrowserRelay& relay) : m_relay(relay) {}
  ~Link() override { m_relay.close_link(this); }

  Io send(std::string message) override { return m_relay.forward(this, parse_json(message)); }

  Io receive(std::string& message, Instant deadline, const Cancel* cancel) override {
    const Io io = wait_readable(m_has_messages.fd(), deadline, cancel);
    const std::scoped_lock lock(m_relay.m_mutex);
    if (io != Io::done || m_queue.empty()) {
      return io == Io::done ? Io::closed : io;
    }
    message = std::move(m_queue.front());
    m_queue.pop_front();
    if (m_queue.empty()) {
      m_has_messages.reset();
    }
    return Io::done;
  }

  void deliver(std::string message, bool is_event) {
    if (m_queue.empty()) {
      m_has_messages.raise();
    }
    if (!is_event || m_queue.size() < k_max_queued_events) {
      m_queue.push_back(std::move(message));
    }
  }

 private:
  BrowserRelay& m_relay;
  std::deque<std::string> m_queue;
  Cancel m_has_messages;
};

void BrowserRelay::start(Path folder, BrowserSettings settings) {
  stop();
  m_stop.reset();
  m_app_socket = m_app.new_browser_link();
  m_app_reader.emplace(
      [this, folder = std::move(folder), settings = std::move(settings)] { serve_app(folder, settings); });
}

void BrowserRelay::stop() {
  m_stop.raise();
  m_app_reader.reset();
  m_browser_reader.reset();
  m_app_socket.close();
  if (m_browser) {
    m_browser->send(R"({"id":0,"method":"Browser.close"})");
    m_browser->close();
    m_browser.reset();
  }
  m_sessions.clear();
  m_calls.clear();
}

std::vector<PageCandidate> BrowserRelay::candidates(const std::string& /*package*/) {
  const Json pages = member(m_app.query({{"op", "pages"}}, 0ms, Cancel()).value_or(AgentReply()).header, "pages");
  std::vector<PageCandidate> found;
  for (const Json& page : pages) {
    found.push_back({"", text_at(page, "target"), page});
  }
  m_has_focus = std::ranges::any_of(found, [](const PageCandidate& page) { return flag_at(page.view, "focused"); });
  return found;
}

Result<std::unique_ptr<CdpLink>> BrowserRelay::connect(const PageCandidate& /*candidate*/) {
  return std::make_unique<Link>(*this);
}

void BrowserRelay::serve_app(const Path& folder, const BrowserSettings& settings) {
  MessageReader reader('\n', k_max_app_message);
  std::optional<Result<>> launched;
  for (std::string line; reader.read(m_app_socket.get(), line, after(k_no_timeout), &m_stop) == Io::done;) {
    const Json message = parse_json(line);
    const auto refuse = [&](const std::string& cause) {
      send_to_app({{"id", member(message, "id")}, {"error", {{"message", cause}}}});
    };
    if (!launched) {
      launched = launch_browser(folder, settings);
    }
    if (!*launched) {
      refuse(launched->error().message + "; " + launched->error().hint);
    } else if (!may_app_call(message)) {
      refuse("the built-in device does not allow that");
    } else if (forward(nullptr, message) != Io::done) {
      refuse("the browser has gone");
    }
  }
}

Result<> BrowserRelay::launch_browser(const Path& folder, BrowserSettings settings) {
  std::error_code ignored;
  std::filesystem::create_directories(folder / k_profiles_folder, ignored);
  settings.extra_flags = {"--block-new-web-contents"};  // The app opens such links in the same WebView.
  std::unique_ptr<Browser> browser = TRY(Browser::launch(folder, settings, &m_stop));
  if (!Cdp(*browser).call("", "Browser.setDownloadBehavior", {{"behavior", "deny"}}, {after(30s), &m_stop}).ok()) {
    browser->close();
    return browser->launch_failure();
  }
  browser->keep_profile();
  const std::scoped_lock lock(m_mutex);
  m_browser = std::move(browser);
  m_browser_reader.emplace([this] { serve_browser(); });
  return {};
}

void BrowserRelay::serve_browser() {
  for (std::string text; m_browser->receive(text, after(k_no_timeout), &m_stop) == Io::done;) {
    Json message = parse_json(text);
    std::unique_lock lock(m_mutex);
    std::optional<Link*> receiver;
    if (const auto session = m_sessions.find(text_at(message, "sessionId")); session != m_sessions.end()) {
      receiver = session->second;
    } else if (const auto call =
                   m_calls.extract(message.contains("sessionId") ? 0 : rounded(number_at(message, "id")))) {
      receiver = call.mapped().link;
      message["id"] = call.mapped().id;
      text = json_line(message);
    }
    if (!receiver) {
      continue;
    }
    const bool announces_frame = member(message, "method") == "Target.attachedToTarget";
    if (const std::string opened = text_at(member(message, announces_frame ? "params" : "result"), "sessionId");
        !opened.empty()) {
      m_sessions[opened] = *receiver;
    }
    if (*receiver == nullptr) {
      lock.unlock();
      send_to_app(message);
    } else {
      (*receiver)->deliver(std::move(text), message.contains("method"));
    }
  }
}

Io BrowserRelay::forward(Link* link, Json message) {
  const std::scoped_lock lock(m_mutex);
  const auto session = m_sessions.find(text_at(message, "sessionId"));
  if (!message.contains("sessionId")) {
    m_calls[++m_last_id] = {link, member(message, "id")};
    message["id"] = m_last_id;
  } else if (link == nullptr && (session == m_sessions.end() || session->second != nullptr)) {
    return Io::closed;
  }
  return m_browser ? m_browser->send(json_line(message)) : Io::closed;
}

void BrowserRelay::send_to_app(const Json& message) {
  const std::scoped_lock lock(m_app_mutex);
  write_all(m_app_socket.get(), json_line(message) + "\n", after(5s));
}

void BrowserRelay::close_link(Link* link) {
  const std::scoped_lock lock(m_mutex);
  std::erase_if(m_calls, [&](const auto& call) { return call.second.link == link; });
  std::erase_if(m_sessions, [&](const auto& session) {
    if (session.second == link) {
      m_browser->send(
          json_line({{"id", 0}, {"method", "Target.detachFromTarget"}, {"params", {{"sessionId", session.first}}}}));
    }
    return session.second == link;
  });
}

}  // namespace tapsight
