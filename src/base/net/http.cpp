#include "base/net/http.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include <optional>

#include "base/text.hpp"

namespace tapsight {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// DevTools accepts only this name or an IP address in the Host header.
constexpr const char* k_host = "localhost";

/// An asynchronous operation's result; empty while it is pending.
using Outcome = std::optional<beast::error_code>;

struct StoreOutcome {
  Outcome* outcome;

  void operator()(beast::error_code error, size_t /*bytes*/ = 0) const { *outcome = error; }
};

Io run_until_done(asio::io_context& loop, const Outcome& outcome, Instant deadline) {
  loop.restart();
  while (!outcome && loop.run_one_until(deadline) > 0) {
  }
  if (!outcome) {
    return Io::timed_out;
  }
  return *outcome ? Io::closed : Io::done;
}

Failure http_failure(const std::string& path, const Outcome& outcome) {
  return fail(Code::device_unavailable, fmt::format("{} failed: {}", path, outcome ? outcome->message() : "no answer"));
}

class BeastSocket final : public WebSocket {
 public:
  explicit BeastSocket(Fd stream) : m_stream(m_loop.get_executor(), asio::ip::tcp::v4(), stream.release()) {
    m_stream.read_message_max(k_max_http_message_bytes);
    m_stream.auto_fragment(false);  // DevTools rejects fragmented messages.
  }

  Result<> handshake(const std::string& path, Instant deadline) {
    m_stream.async_handshake(k_host, path, StoreOutcome{&m_write_outcome});
    return run_until_done(m_loop, m_write_outcome, deadline) == Io::done ? Result<>()
                                                                         : http_failure(path, m_write_outcome);
  }

  Io send(const std::string& text, Instant deadline) override {
    if (!m_write_outcome) {
      return Io::closed;  // An earlier write timed out and is still pending.
    }
    m_outgoing = text;
    m_write_outcome.reset();
    m_stream.write_buffer_bytes(std::max<size_t>(text.size(), 8));
    m_stream.async_write(asio::buffer(m_outgoing), StoreOutcome{&m_write_outcome});
    return run_until_done(m_loop, m_write_outcome, deadline);
  }

  Io receive(std::string& text, Instant deadline, const Cancel* cancel) override {
    if (!m_reading) {
      m_reading = true;
      m_read_outcome.reset();
      m_stream.async_read(m_incoming, StoreOutcome{&m_read_outcome});
    }
    while (true) {
      m_loop.restart();
      m_loop.poll();
      if (m_read_outcome) {
        break;
      }
      if (const Io io = wait_readable(m_stream.next_layer().native_handle(), deadline, cancel); io != Io::done) {
        return io;
      }
    }
    m_reading = false;
    text.assign(static_cast<const char*>(m_incoming.data().data()), m_incoming.size());
    m_incoming.clear();
    return *m_read_outcome ? Io::closed : Io::done;
  }

 private:
  asio::io_context m_loop;
  beast::websocket::stream<Socket, false> m_stream;
  beast::flat_buffer m_incoming;
  std::string m_outgoing;
  Outcome m_write_outcome;
  Outcome m_read_outcome;
  bool m_reading = false;
};

template <bool IsRequest>
Io read_message(const Fd& stream, beast::http::basic_parser<IsRequest>& parser, Instant deadline,
                const Cancel* cancel) {
  parser.header_limit(65536);
  parser.eager(true);
  beast::flat_buffer buffer;
  while (!parser.is_done()) {
    size_t count = 0;
    const Io io =
        read_some(stream.get(), {static_cast<char*>(buffer.prepare(65536).data()), 65536}, count, deadline, cancel);
    beast::error_code error;
    if (io == Io::done) {
      buffer.commit(count);
      buffer.consume(parser.put(buffer.data(), error));
    } else if (io == Io::closed && parser.is_header_done()) {
      parser.put_eof(error);
    } else {
      return io;
    }
    if (error && error != beast::http::error::need_more) {
      return error == beast::http::error::body_limit ? Io::too_large : Io::closed;
    }
  }
  return Io::done;
}

}  // namespace

Io http_exchange(const Fd& stream, const HttpRequest& request, HttpResponse& response, Instant deadline,
                 const Cancel* cancel) {
  std::string head = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", request.method, request.path, request.host);
  head += request.authorization.empty() ? "" : fmt::format("Authorization: {}\r\n", request.authorization);
  if (!request.json.empty()) {
    head += fmt::format("Content-Type: application/json; charset=utf-8\r\nContent-Length: {}\r\n", request.json.size());
  }
  if (const Io io = write_all(stream.get(), head + "\r\n" + request.json, deadline); io != Io::done) {
    return io;
  }
  beast::http::response_parser<beast::http::string_body> parser;
  parser.body_limit(k_max_http_message_bytes);
  if (const Io io = read_message(stream, parser, deadline, cancel); io != Io::done) {
    return io;
  }
  response = {parser.get().result_int(), std::move(parser.get().body())};
  return Io::done;
}

Io read_http_request(const Fd& stream, IncomingRequest& request, Instant deadline, const Cancel& cancel) {
  beast::http::request_parser<beast::http::string_body> parser;
  parser.body_limit(65536);
  const Io io = read_message(stream, parser, deadline, &cancel);
  auto& message = parser.get();
  request = {std::string(message.method_string()), std::string(message.target()), {}, std::move(message.body())};
  for (const auto& field : message) {
    request.headers[fold_case(std::string(field.name_string()))] += std::string(field.value());
  }
  return io;
}

Result<std::string> http_get(const Fd& stream, const std::string& path, Instant deadline) {
  HttpResponse response;
  if (http_exchange(stream, {"GET", k_host, path}, response, deadline) != Io::done) {
    return http_failure(path, std::nullopt);
  }
  if (response.status != 200) {
    return fail(Code::device_unavailable, fmt::format("{} gave status {}", path, response.status));
  }
  return std::move(response.body);
}

Result<std::unique_ptr<WebSocket>> WebSocket::open(Fd stream, const std::string& path, Instant deadline) {
  auto socket = std::make_unique<BeastSocket>(std::move(stream));
  TRY(socket->handshake(path, deadline));
  return socket;
}

}  // namespace tapsight
