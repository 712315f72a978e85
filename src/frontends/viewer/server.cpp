#include "frontends/viewer/server.hpp"

#include <unistd.h>

#include <list>
#include <random>

#include "base/net/http.hpp"
#include "base/net/tcp.hpp"
#include "base/net/unix_socket.hpp"
#include "base/os/thread.hpp"
#include "base/text.hpp"
#include "daemon/protocol.hpp"
#include "frontends/viewer/api.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_connections = 32;

constexpr std::string_view k_viewer_page =
#include "viewer_page.inc"
    ;
constexpr std::string_view k_viewer_style =
#include "viewer_style.inc"
    ;
constexpr std::string_view k_viewer_script =
#include "viewer_script.inc"
    ;

struct ViewerResponse {
  int status = 200;
  std::string body;
  const char* type = "text/plain";
};

std::string new_token() {
  std::random_device entropy;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

/// Compares in constant time.
bool matches_token(std::string_view candidate, std::string_view token) {
  unsigned difference = candidate.size() == token.size() ? 0 : 1;
  for (size_t i = 0; i < std::min(candidate.size(), token.size()); ++i) {
    difference |= static_cast<unsigned char>(candidate[i] ^ token[i]);
  }
  return difference == 0;
}

std::map<std::string, std::string> parse_query(const std::string& target) {
  std::map<std::string, std::string> query;
  for (const std::string& pair : split(target.substr(std::min(target.find('?'), target.size() - 1) + 1), '&')) {
    query[pair.substr(0, pair.find('='))] = percent_decoded(pair.substr(std::min(pair.find('='), pair.size() - 1) + 1));
  }
  return query;
}

struct Viewer {
  ViewerApi api;
  int port = 0;
  std::string token = new_token();

  ViewerResponse respond(const IncomingRequest& request) const {
    // Another site's page can reach this port, directly or through DNS rebinding.
    const std::string host = value_in(request.headers, "host");
    const bool is_local = host == fmt::format("127.0.0.1:{}", port) || host == fmt::format("localhost:{}", port);
    if (!is_local || (request.headers.contains("origin") && request.headers.at("origin") != "http://" + host)) {
      return {403, "This page is only for the address that tapsight printed."};
    }
    const std::map<std::string, std::string> query = parse_query(request.target);
    if (!matches_token(value_in(query, "token"), token) &&
        !matches_token(value_in(request.headers, "authorization"), "Bearer " + token)) {
      return {401, "Use the whole address that tapsight printed, with its token."};
    }
    const std::string route = request.method + " " + split(request.target, '?')[0];
    if (route == "GET /") {
      return {200,
              fmt::format("{}<style>{}</style><script type=module nonce={}>{}</script>", k_viewer_page, k_viewer_style,
                          token, k_viewer_script),
              "text/html"};
    }
    using Handler = Result<Reply> (ViewerApi::*)(const ViewerRequest&) const;
    static const std::map<std::string, Handler> handlers = {
        {"GET /api/devices", &ViewerApi::devices},   {"GET /api/snapshot", &ViewerApi::snapshot},
        {"GET /api/faults", &ViewerApi::faults},     {"GET /api/conditions", &ViewerApi::conditions},
        {"GET /api/timeline", &ViewerApi::timeline}, {"POST /api/tap", &ViewerApi::tap},
        {"POST /api/act", &ViewerApi::act},          {"GET /api/flow", &ViewerApi::flow}};
    if (!handlers.contains(route)) {
      return {404, "There is no such page."};
    }
    const Json body = parse_shallow_json(request.body, 4);
    const ViewerRequest call{request.method == "POST" ? text_at(body, "device") : value_in(query, "device"), body,
                             value_in(query, "search")};
    return {200, json_line(envelope(catch_exceptions([&] { return (api.*handlers.at(route))(call); }))),
            "application/json"};
  }

  void serve_connection(const Fd& socket) const {
    IncomingRequest request;
    if (read_http_request(socket, request, after(10s), api.cancel) != Io::done) {
      return;
    }
    const ViewerResponse response = respond(request);
    write_all(
        socket.get(),
        fmt::format("HTTP/1.1 {} \r\nContent-Type: {}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n"
                    "Cache-Control: no-store\r\nReferrer-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\n"
                    "Content-Security-Policy: default-src 'none'; connect-src 'self'; img-src data:; style-src "
                    "'unsafe-inline'; "
                    "frame-ancestors 'none'{}\r\n\r\n{}",
                    response.status, response.type, response.body.size(),
                    response.status == 200 ? fmt::format("; script-src 'nonce-{}'", token) : "", response.body),
        after(10s));
  }
};

void open_in_browser(const std::string& url) {
  for (const char* name : {"xdg-open", "open"}) {
    if (const std::optional<Path> program = find_program(name, environment_value("PATH"))) {
      std::ignore = spawn({{*program, url}, {-1, -1, -1}});
      return;
    }
  }
}

}  // namespace

Result<Reply> serve_viewer(const Arguments& arguments, Host& host) {
  std::optional<ViewerDump> dump;
  if (!arguments.words.empty()) {
    TRY(arguments.refuse({"--device"}, "to a dump file"));
    dump = TRY(read_viewer_dump(arguments.words[0]));
  }
  const std::string device = arguments.has("--device") ? TRY(host.chosen_device(arguments)) : "";
  const Listener listener = TRY(listen_on_loopback(arguments.integer("--port")));
  const Viewer viewer{{host, host.cancel(), device, std::move(dump)}, listener.port};
  const std::string url = fmt::format("http://127.0.0.1:{}/?token={}", viewer.port, viewer.token);
  write_all(STDOUT_FILENO, (arguments.has("--json") ? json_line(envelope(Reply{"", {{"url", url}}})) : url) + "\n",
            after(10s));
  if (!arguments.has("--no-open") && isatty(STDOUT_FILENO) != 0) {
    open_in_browser(url);
  }
  std::list<Thread> connections;
  while (wait_readable(listener.socket.get(), after(1h), &viewer.api.cancel) != Io::cancelled) {
    connections.remove_if([](const Thread& thread) { return thread.has_finished(); });
    if (Fd socket = accept_from(listener.socket); socket && connections.size() < k_max_connections) {
      connections.emplace_back([&viewer, accepted = socket.release()] { viewer.serve_connection(Fd(accepted)); });
    }
  }
  return Reply{.raw = true};
}

}  // namespace tapsight
