#include "protocols/w3c/server_url.hpp"

#include <re2/re2.h>

namespace tapsight {

std::optional<ServerUrl> ServerUrl::parse(const std::string& url) {
  static const RE2 format(
      R"(http(s?)://(?:([^/?#\s]*)@)?([\w.-]+|\[[\da-fA-F:.]+\])(?::(\d{1,5}))?((?:/[\w.~%:-]+)*)/?)");
  ServerUrl parts;
  std::string secure;
  if (!RE2::FullMatch(url, format, &secure, &parts.credentials, &parts.host, &parts.port, &parts.prefix)) {
    return std::nullopt;
  }
  parts.secure = !secure.empty();
  if (parts.port.empty()) {
    parts.port = parts.secure ? "443" : "80";
  }
  return std::stoi(parts.port) <= 65535 ? std::optional(parts) : std::nullopt;
}

}  // namespace tapsight
