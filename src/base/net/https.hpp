#pragma once

#include "base/net/http.hpp"
#include "base/result.hpp"

// HTTPS uses libcurl. Loading libcurl takes longer than most commands do, so it is linked into a separate module,
// src/https_module, which the first request loads.

namespace tapsight {

/// Taken from the environment of the process that starts a session.
struct HttpsSettings {
  std::string ca_file;  ///< Replaces the system's certificate authorities.
  std::string proxy;
  std::string no_proxy;

  static HttpsSettings from_environment();
};

struct HttpsOutcome {
  enum class ErrorKind { none, bad_ca_file, refused_certificate, timed_out, cancelled, other };

  ErrorKind error_kind = ErrorKind::none;
  std::string cause;  ///< libcurl's error message.
  bool sent = false;  ///< Some of the request may have been sent.
  HttpResponse response;
};

/// Makes the request once, on a new connection. The result is an error only if the module cannot be loaded.
Result<HttpsOutcome> https_exchange(const HttpRequest& request, const HttpsSettings& settings, Millis max_wait,
                                    const Cancel& cancel);

/// The module's one function. It gives up when `cancel_fd` can be read.
extern "C" [[gnu::visibility("default")]] void tapsight_https_exchange(const HttpRequest& request,
                                                                       const HttpsSettings& settings, Millis max_wait,
                                                                       int cancel_fd, HttpsOutcome& outcome);

}  // namespace tapsight
