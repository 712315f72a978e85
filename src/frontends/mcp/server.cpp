#include "frontends/mcp/server.hpp"

#include <poll.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/os/process.hpp"
#include "frontends/mcp/tools.hpp"

namespace tapsight {
namespace {

constexpr size_t k_largest_mcp_message = size_t{4} << 20U;
constexpr const char* k_modern_protocol = "2026-07-28";
constexpr auto k_handshake_protocols =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"});
constexpr const char* k_version_key = "io.modelcontextprotocol/protocolVersion";
constexpr const char* k_instructions =
    "Start with act open (an app's id or a URL), then act on the refs or labels that it returns. Every action returns "
    "what changed.";

enum RpcCode {
  parse_error = -32700,
  invalid_request = -32600,
  no_method = -32601,
  invalid_params = -32602,
  no_version = -32022
};

Json server_info() {
  return {{"name", "tapsight"}, {"version", TAPSIGHT_VERSION}};
}

/// Calls run in order on a worker thread, so that the reading thread can receive a cancel.
class McpServer {
 public:
  explicit McpServer(Host& host) : m_host(host), m_worker([this] { work(); }) {}

  ~McpServer() {
    {
      const std::scoped_lock lock(m_mutex);
      m_ending = true;
    }
    m_wake.notify_one();
    m_worker.join();
  }

  void take(const std::string& line) {
    const Json message = parse_shallow_json(line, 64);
    const Json& id = member(message, "id");
    const std::string method = text_at(message, "method");
    if (!message.is_object() || (method.empty() && !message.contains("result") && !message.contains("error"))) {
      refuse(id, message.is_discarded() ? parse_error : invalid_request, "that is not a JSON-RPC request");
    } else if (const Json& call = member(member(message, "params"), "requestId");
               method == "notifications/cancelled" && !call.is_null()) {
      cancel(call);
    } else if (!id.is_null() && !method.empty()) {
      take_request(id, method, member(message, "params"));
    }
  }

  /// A null id cancels every call.
  void cancel(const Json& id) {
    const std::scoped_lock lock(m_mutex);
    for (Call& call : m_calls) {
      call.cancelled = call.cancelled || id.is_null() || call.id == id;
    }
    if (!m_calls.empty() && m_calls.front().cancelled) {
      m_cancel.raise();
    }
  }

  bool is_busy() {
    const std::scoped_lock lock(m_mutex);
    return !m_calls.empty();
  }

  void refuse(const Json& id, RpcCode code, const std::string& message, const Json& data = nullptr) {
    Json error = {{"code", code}, {"message", message}};
    if (!data.is_null()) {
      error["data"] = data;
    }
    Json answer = {{"jsonrpc", "2.0"}, {"error", std::move(error)}};
    if (!id.is_null()) {  // Unlike JSON-RPC, MCP has no null id.
      answer["id"] = id;
    }
    send(answer);
  }

 private:
  struct Call {
    Json id;
    std::string tool;
    Json arguments;
    bool modern = false;
    bool cancelled = false;
  };

  void send(const Json& message) {
    const std::scoped_lock lock(m_output);
    write_all(STDOUT_FILENO, json_line(message) + "\n", after(1h));
  }

  void reply(const Json& id, Json result, bool modern) {
    if (modern) {
      result.update({{"resultType", "complete"}, {"_meta", {{"io.modelcontextprotocol/serverInfo", server_info()}}}});
    }
    send({{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}});
  }

  void take_request(const Json& id, const std::string& method, const Json& params) {
    const Json& meta = member(params, "_meta");
    const bool modern = method != "initialize" && (meta.contains(k_version_key) || method == "server/discover" ||
                                                   (!m_initialized && method != "ping"));
    const Json capabilities = {{"tools", Json::object()}};
    const auto cacheable = [&](Json result) {
      result.update(modern ? Json{{"ttlMs", 3'600'000}, {"cacheScope", "public"}} : Json::object());
      return result;
    };
    if (modern && (!meta.contains(k_version_key) || !meta.contains("io.modelcontextprotocol/clientCapabilities"))) {
      refuse(id, invalid_params,
             "send initialize first, or give the protocol's version and the client's capabilities in _meta");
    } else if (modern && meta[k_version_key] != k_modern_protocol) {
      refuse(id, no_version, "Unsupported protocol version",
             {{"supported", {k_modern_protocol}}, {"requested", meta[k_version_key]}});
    } else if (method == "initialize") {
      m_initialized = true;
      const auto* known = std::ranges::find(k_handshake_protocols, text_at(params, "protocolVersion"));
      reply(id,
            {{"protocolVersion", known == k_handshake_protocols.end() ? k_handshake_protocols[0] : *known},
             {"capabilities", capabilities},
             {"serverInfo", server_info()},
             {"instructions", k_instructions}},
            false);
    } else if (method == "server/discover") {
      reply(id,
            cacheable({{"supportedVersions", {k_modern_protocol}},
                       {"capabilities", capabilities},
                       {"instructions", k_instructions}}),
            true);
    } else if (method == "ping" && !modern) {
      reply(id, Json::object(), false);
    } else if (method == "tools/list") {
      reply(id, cacheable({{"tools", mcp_tools()}}), modern);
    } else if (method != "tools/call") {
      refuse(id, no_method, "Method not found");
    } else if (const Json& arguments = member(params, "arguments");
               !is_mcp_tool(text_at(params, "name")) || !(arguments.is_null() || arguments.is_object())) {
      refuse(id, invalid_params, "Unknown tool, or arguments that are not an object");
    } else {
      const std::scoped_lock lock(m_mutex);
      m_calls.push_back({id, text_at(params, "name"), arguments, modern});
      m_wake.notify_one();
    }
  }

  void work() {
    std::unique_lock lock(m_mutex);
    while (true) {
      m_wake.wait(lock, [&] { return m_ending || !m_calls.empty(); });
      if (m_calls.empty()) {
        return;
      }
      const Call call = m_calls.front();
      m_cancel.reset();
      lock.unlock();
      Json result = call.cancelled ? Json() : call_mcp_tool(call.tool, call.arguments, m_host, m_cancel);
      if (!call.cancelled && !m_cancel.raised()) {
        reply(call.id, std::move(result), call.modern);
      }
      lock.lock();
      m_calls.pop_front();
    }
  }

  Host& m_host;
  bool m_initialized = false;
  std::mutex m_output;
  std::mutex m_mutex;  ///< Guards the calls, of which the first is running, and `m_ending`.
  std::deque<Call> m_calls;
  bool m_ending = false;
  std::condition_variable m_wake;
  Cancel m_cancel;
  std::thread m_worker;
};

}  // namespace

Result<Reply> serve_mcp(Host& host) {
  const Cancel& signalled = cancel_on_signals();
  McpServer server(host);
  MessageReader reader('\n', k_largest_mcp_message);
  std::string line;
  Io io = Io::done;
  while (io == Io::done || io == Io::timed_out) {
    io = reader.read(STDIN_FILENO, line, after(1h), &signalled);
    if (io == Io::done && line.find_first_not_of(" \t\r") != std::string::npos) {
      server.take(line);
    }
  }
  if (io == Io::too_large) {
    server.refuse(nullptr, invalid_request, "a message is at most 4 MiB");
  }
  // A script may close the input and still read its answers. A client that has gone closes the output too.
  // macOS reports a hang-up only if it is asked to.
  for (pollfd output{STDOUT_FILENO, POLLHUP, 0};
       server.is_busy() && poll(&output, 1, 10) <= 0 && !signalled.raised();) {
  }
  server.cancel(nullptr);
  return Reply{.raw = true};
}

}  // namespace tapsight
