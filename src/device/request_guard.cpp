#include "device/request_guard.hpp"

#include <re2/re2.h>

namespace tapsight {

std::string guarded_requests(bool allows_writes) {
  const std::string sign_out = "(?:log|sign)[_-]?(?:out|off)";
  const std::string changes = "delete|remove|destroy|purge|unsubscribe|revoke|deactivate|toggle";
  const std::string address =
      fmt::format(R"(\w+ \w+://[^/]*(?:/[^#]*)?[/?&=_-](?:{}{})[\w-]*(?:\.(?:php|aspx?|do))?(?:[/?&=#].*)?)", sign_out,
                  allows_writes ? "" : "|" + changes);
  return fmt::format("(?is){}{}", address, allows_writes ? "" : R"(|(?:P\w+|DELETE|MKCOL|MOVE|COPY|LOCK|UNLOCK) .*)");
}

std::string describe_request(std::string_view method, std::string url) {
  RE2::Replace(&url, R"(^\w+://(?:[^/@]*@)?([^?#]*).*)", R"(\1)");  // A query may hold a token.
  return fmt::format("{} {}", method, url);
}

}  // namespace tapsight
