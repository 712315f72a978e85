#pragma once

#include <optional>
#include <string>

namespace tapsight {

/// The parts of an http or https URL with no query.
struct ServerUrl {
  bool secure = false;
  std::string credentials;  ///< `user:password`, still percent-encoded.
  std::string host;         ///< An IPv6 address has its brackets.
  std::string port;
  std::string prefix;  ///< The path, with no slash at its end.

  static std::optional<ServerUrl> parse(const std::string& url);

  std::string bare_host() const { return host.starts_with('[') ? host.substr(1, host.size() - 2) : host; }
  std::string host_and_port() const { return host + ":" + port; }

  /// The part that may be printed. Some clouds put a token in the path.
  std::string origin() const { return (secure ? "https://" : "http://") + host_and_port(); }
};

}  // namespace tapsight
