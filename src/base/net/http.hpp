#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/os/fd.hpp"

namespace tapsight {

// HTTP and WebSocket clients over a stream that is already connected, such as one that adb carries to a device.

inline constexpr size_t k_max_http_message_bytes = size_t{128} << 20U;

struct HttpRequest {
  std::string method;
  std::string host;
  std::string path;
  std::string json;  ///< The body.
  std::string authorization;
  std::vector<std::string> headers;  ///< Extra headers, as whole lines. Only `https_exchange` sends these.
  bool plain = false;                ///< Makes `https_exchange` use HTTP without TLS.
};

struct HttpResponse {
  unsigned status = 0;
  std::string body;
};

/// A response that is not valid HTTP is reported as `Io::closed`.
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

class WebSocket : public Interface {
 public:
  static Result<std::unique_ptr<WebSocket>> open(Fd stream, const std::string& path, Instant deadline);

  virtual Io send(const std::string& text, Instant deadline) = 0;

  /// After a timeout, the next call resumes reading the same message.
  virtual Io receive(std::string& text, Instant deadline, const Cancel* cancel) = 0;
};

}  // namespace tapsight
