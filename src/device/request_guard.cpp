#include "device/request_guard.hpp"

#include <re2/re2.h>

namespace tapsight {

std::string guarded_requests(bool allows_writes) {
  const std::string words =
      fmt::format("(?:Log|Sign)[_-]?(?:[Oo]ut|[Oo]ff){}",
                  allows_writes ? "" : "|Delete|Remove|Destroy|Purge|Unsubscribe|Revoke|Deactivate|Toggle");
  // A word begins after a separator, or with a capital, as in userDelete.
  const std::string address = fmt::format(
      R"(\w+ \w+://[^/]*(?:(?:/[^#]*)?[/?&=_-](?:{0})|/[^#]*(?-i:{0}))[\w-]*(?:\.(?:php|aspx?|do))?(?:[/?&=#].*)?)",
      words);
  return fmt::format("(?is){}{}", address, allows_writes ? "" : R"(|(?:P\w+|DELETE|MKCOL|MOVE|COPY|LOCK|UNLOCK) .*)");
}

std::string describe_request(std::string_view method, std::string url) {
  RE2::Replace(&url, R"(^\w+://(?:[^/@]*@)?([^?#]*).*)", R"(\1)");  // A query may hold a token.
  return fmt::format("{} {}", method, url);
}

}  // namespace tapsight
