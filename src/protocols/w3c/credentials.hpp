#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "protocols/w3c/server_url.hpp"

namespace tapsight {

/// The secrets in a server's URL and in the capabilities that it is given. A server may repeat any of them.
class Credentials {
 public:
  Credentials() = default;
  Credentials(const ServerUrl& url, const Json& capabilities);

  /// The value of the Authorization header. Empty if the URL has no user.
  const std::string& authorization() const { return m_authorization; }

  std::string redacted(const std::string& text) const;

 private:
  void add(const std::string& secret);
  void add_userinfo(const std::string& credentials);
  void collect(const Json& value, bool secret, int depth);

  std::string m_authorization;
  std::vector<std::string> m_secrets;
};

}  // namespace tapsight
