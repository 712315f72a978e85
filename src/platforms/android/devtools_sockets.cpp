#include "platforms/android/devtools_sockets.hpp"

#include <re2/re2.h>

#include "base/net/http.hpp"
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

class WebSocketLink final : public CdpLink {
 public:
  explicit WebSocketLink(std::unique_ptr<WebSocket> socket) : m_socket(std::move(socket)) {}

  Io send(std::string message) override { return m_socket->send(message, after(5s)); }
  Io receive(std::string& message, Instant deadline, const Cancel* cancel) override {
    return m_socket->receive(message, deadline, cancel);
  }

 private:
  std::unique_ptr<WebSocket> m_socket;
};

}  // namespace

std::vector<PageCandidate> DevToolsSockets::candidates(const std::string& package) {
  std::vector<PageCandidate> found;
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

Result<std::unique_ptr<CdpLink>> DevToolsSockets::connect(const PageCandidate& candidate) {
  std::string path = "/devtools/browser";
  RE2::PartialMatch(text_at(TRY(ask_devtools(m_adb, candidate.socket, "/json/version")), "webSocketDebuggerUrl"),
                    R"(^ws://[^/]*(/[!-~]*))", &path);
  Fd socket = TRY(connect_devtools(m_adb, candidate.socket));
  return std::make_unique<WebSocketLink>(TRY(WebSocket::open(std::move(socket), path, after(k_devtools_timeout))));
}

}  // namespace tapsight
