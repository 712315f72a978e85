#pragma once

#include "base/net/http.hpp"
#include "base/result.hpp"

// HTTPS is libcurl's work. To load that takes longer than most commands do, so it is linked into a module of its own,
// src/https_module, which is loaded by the first request.

namespace tapsight {

/// From the variables of the process that starts a session.
struct HttpsSettings {
  std::string ca_file;  ///< In place of the system's authorities.
  std::string proxy;
  std::string no_proxy;

  static HttpsSettings from_environment();
};

struct HttpsOutcome {
  enum class Fault { none, bad_authorities, refused_certificate, timed_out, cancelled, other };

  Fault fault = Fault::none;
  std::string cause;  ///< In libcurl's words.
  bool sent = false;  ///< Some of the request may have left.
  HttpResponse response;
};

/// Makes the request once, on a connection of its own. It fails only if the module cannot be loaded.
Result<HttpsOutcome> https_exchange(const HttpRequest& request, const HttpsSettings& settings, Millis max_wait,
                                    const Cancel& cancel);

/// The module's one function. It gives up when `cancel_fd` can be read.
extern "C" [[gnu::visibility("default")]] void tapsight_https_exchange(const HttpRequest& request,
                                                                       const HttpsSettings& settings, Millis max_wait,
                                                                       int cancel_fd, HttpsOutcome& outcome);

}  // namespace tapsight
