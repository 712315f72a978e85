#include "frontends/mcp/server.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/os/thread.hpp"
#include "frontends/mcp/tools.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_mcp_message_bytes = size_t{4} << 20U;
constexpr const char* k_stateless_protocol = "2026-07-28";
constexpr auto k_handshake_protocols = std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2024-11-05"});
/// This revision obliges a server to take batches, so a client that asks for it is offered the one before.
constexpr std::string_view k_batching_protocol = "2025-03-26";
constexpr Millis k_progress_interval = 2s;
constexpr const char* k_version_key = "io.modelcontextprotocol/protocolVersion";
constexpr const char* k_instructions =
    "Start with act open (an app's id or a URL), then act on the refs or labels that it returns. Every action returns "
    "what changed.";

enum RpcCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  unsupported_version = -32022
};

Json server_info() {
  return {{"name", "tapsight"}, {"version", TAPSIGHT_VERSION}};
}

/// Calls run in order on a worker thread, so that the reading thread can receive a cancel.
class McpServer {
 public:
  McpServer(Host& host, int output) : m_host(host), m_output(output) {}

  ~McpServer() {
    {
      const std::scoped_lock lock(m_mutex);
      m_stopping = true;
    }
    m_wake.notify_one();
  }

  void handle_message(const std::string& line) {
    const Json message = parse_shallow_json(line, 64);
    const Json& id = member(message, "id");
    const std::string method = text_at(message, "method");
    if (!message.is_object() || (method.empty() && !message.contains("result") && !message.contains("error"))) {
      send_error(id, message.is_discarded() ? parse_error : invalid_request, "that is not a JSON-RPC request");
    } else if (const Json& call_id = member(member(message, "params"), "requestId");
               method == "notifications/cancelled" && !call_id.is_null()) {
      cancel(call_id);
    } else if (!id.is_null() && !method.empty()) {
      handle_request(id, method, member(message, "params"));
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

  /// Tells the client that the calls are still going, so that it does not time them out.
  void send_progress() {
    const std::scoped_lock lock(m_mutex);
    for (const Call& call : m_calls) {
      if (!call.progress_token.is_null() && !call.cancelled) {
        send({{"jsonrpc", "2.0"},
              {"method", "notifications/progress"},
              {"params", {{"progressToken", call.progress_token}, {"progress", ++m_progress}}}});
      }
    }
  }

  bool is_busy() {
    const std::scoped_lock lock(m_mutex);
    return !m_calls.empty();
  }

  void send_error(const Json& id, RpcCode code, const std::string& message, const Json& data = nullptr) {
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
    bool is_stateless = false;  ///< The request carried its own protocol version, and needed no `initialize`.
    Json progress_token;
    bool cancelled = false;
  };

  void send(const Json& message) {
    const std::scoped_lock lock(m_output_mutex);
    write_all(m_output, json_line(message) + "\n", after(1h));
  }

  void reply(const Json& id, Json result, bool is_stateless) {
    if (is_stateless) {
      result.update({{"resultType", "complete"}, {"_meta", {{"io.modelcontextprotocol/serverInfo", server_info()}}}});
    }
    send({{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}});
  }

  void handle_request(const Json& id, const std::string& method, const Json& params) {
    const Json& meta = member(params, "_meta");
    const bool is_stateless = method != "initialize" && (meta.contains(k_version_key) || method == "server/discover" ||
                                                         (!m_initialized && method != "ping"));
    const Json capabilities = {{"tools", Json::object()}};
    const auto with_cache_hints = [&](Json result) {
      if (is_stateless) {
        result.update({{"ttlMs", 3'600'000}, {"cacheScope", "public"}});
      }
      return result;
    };
    if (is_stateless &&
        (!meta.contains(k_version_key) || !meta.contains("io.modelcontextprotocol/clientCapabilities"))) {
      send_error(id, invalid_params,
                 "send initialize first, or give the protocol's version and the client's capabilities in _meta");
    } else if (is_stateless && meta[k_version_key] != k_stateless_protocol) {
      send_error(id, unsupported_version, "Unsupported protocol version",
                 {{"supported", {k_stateless_protocol}}, {"requested", meta[k_version_key]}});
    } else if (method == "initialize") {
      m_initialized = true;
      const std::string wanted = text_at(params, "protocolVersion");
      const auto* version = std::ranges::find(k_handshake_protocols,
                                              wanted == k_batching_protocol ? k_handshake_protocols.back() : wanted);
      reply(id,
            {{"protocolVersion", version == k_handshake_protocols.end() ? k_handshake_protocols[0] : *version},
             {"capabilities", capabilities},
             {"serverInfo", server_info()},
             {"instructions", k_instructions}},
            false);
    } else if (method == "server/discover") {
      reply(id,
            with_cache_hints({{"supportedVersions", {k_stateless_protocol}},
                              {"capabilities", capabilities},
                              {"instructions", k_instructions}}),
            true);
    } else if (method == "ping" && !is_stateless) {
      reply(id, Json::object(), false);
    } else if (method == "tools/list") {
      reply(id, with_cache_hints({{"tools", mcp_tools()}}), is_stateless);
    } else if (method != "tools/call") {
      send_error(id, method_not_found, "Method not found");
    } else if (const Json& arguments = member(params, "arguments");
               find_mcp_tool(text_at(params, "name")) == nullptr || !(arguments.is_null() || arguments.is_object())) {
      send_error(id, invalid_params, "Unknown tool, or arguments that are not an object");
    } else {
      const std::scoped_lock lock(m_mutex);
      m_calls.push_back({id, text_at(params, "name"), arguments, is_stateless, member(meta, "progressToken")});
      m_wake.notify_one();
    }
  }

  void run_calls() {
    std::unique_lock lock(m_mutex);
    while (true) {
      m_wake.wait(lock, [&] { return m_stopping || !m_calls.empty(); });
      if (m_calls.empty()) {
        return;
      }
      const Call call = m_calls.front();
      m_cancel.reset();
      lock.unlock();
      Json result = call.cancelled ? Json() : call_mcp_tool(call.tool, call.arguments, m_host, m_cancel);
      lock.lock();
      m_calls.front().progress_token = nullptr;  // No progress may follow the reply.
      lock.unlock();
      if (!call.cancelled && !m_cancel.raised()) {
        reply(call.id, std::move(result), call.is_stateless);
      }
      lock.lock();
      m_calls.pop_front();
    }
  }

  Host& m_host;
  int m_output;
  bool m_initialized = false;
  std::mutex m_output_mutex;
  std::mutex m_mutex;  ///< Guards the calls, of which the first is running, and `m_stopping`.
  std::deque<Call> m_calls;
  int m_progress = 0;
  bool m_stopping = false;
  std::condition_variable m_wake;
  Cancel m_cancel;
  Thread m_worker{[this] { run_calls(); }};
};

/// Moves a standard stream to a private descriptor and leaves /dev/null in its place. Commands run in this process, and
/// one that is given `-` for a file must not read or corrupt MCP's messages.
Fd take_stream(int descriptor) {
  Fd stream(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  dup2(open_file("/dev/null", O_RDWR).get(), descriptor);
  return stream;
}

}  // namespace

Result<Reply> serve_mcp(Host& host) {
  const Cancel& signalled = host.cancel();
  const Fd input = take_stream(STDIN_FILENO);
  const Fd output = take_stream(STDOUT_FILENO);
  McpServer server(host, output.get());
  MessageReader reader('\n', k_max_mcp_message_bytes);
  std::string line;
  Io io = Io::done;
  while (io == Io::done || io == Io::timed_out) {
    io = reader.read(input.get(), line, after(k_progress_interval), &signalled);
    if (io == Io::timed_out) {
      server.send_progress();
    }
    if (io == Io::done && line.find_first_not_of(" \t\r") != std::string::npos) {
      server.handle_message(line);
    }
  }
  if (io == Io::too_large) {
    server.send_error(nullptr, invalid_request, "a message is at most 4 MiB");
  }
  // A script may close the input and still read its answers, so the calls go on until the output is closed too.
  // macOS reports a hang-up only if `events` asks for it.
  pollfd hang_up{output.get(), POLLHUP, 0};
  while (server.is_busy() && poll(&hang_up, 1, 10) <= 0 && !signalled.raised()) {
  }
  server.cancel(nullptr);
  return Reply{.raw = true};
}

}  // namespace tapsight
