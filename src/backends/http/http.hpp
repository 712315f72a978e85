#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "base/fd.hpp"

namespace tapsight {

// HTTP and WebSocket clients over a stream that is already connected, such as one that adb carries to a device.

struct HttpRequest {
  std::string method;
  std::string host;
  std::string path;
  std::string json;  ///< The body.
  std::string authorization;
};

struct HttpResponse {
  unsigned status = 0;
  std::string body;
};

/// A connection, with or without TLS.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  virtual Io write(std::string_view bytes, Instant deadline) = 0;

  /// Waits for at least one byte.
  virtual Io read(std::span<char> room, size_t& count, Instant deadline, const Cancel* cancel) = 0;
};

/// What is not HTTP counts as a closed stream.
Io http_exchange(ByteStream& stream, const HttpRequest& request, HttpResponse& response, Instant deadline,
                 const Cancel* cancel = nullptr);
Io http_exchange(const Fd& stream, const HttpRequest& request, HttpResponse& response, Instant deadline,
                 const Cancel* cancel = nullptr);

/// A request as a server gets it.
struct IncomingRequest {
  std::string method;
  std::string target;
  std::map<std::string, std::string> headers;  ///< By name, in lower case.
  std::string body;                            ///< At most 64 KiB.
};

Io read_http_request(const Fd& stream, IncomingRequest& request, Instant deadline, const Cancel& cancel);

/// The body of a successful GET.
Result<std::string> http_get(const Fd& stream, const std::string& path, Instant deadline);

class WebSocket {
 public:
  static Result<std::unique_ptr<WebSocket>> open(Fd stream, const std::string& path, Instant deadline);

  WebSocket() = default;
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  virtual ~WebSocket() = default;

  virtual Io send(const std::string& text, Instant deadline) = 0;

  /// After a time-out, the next call goes on with the same message.
  virtual Io receive(std::string& text, Instant deadline, const Cancel* cancel) = 0;
};

}  // namespace tapsight
