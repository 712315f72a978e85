#include "explore/survey/addresses.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {

std::string origin_of(const std::string& address) {
  static const RE2 origin(R"(^([a-z][\w+.-]*://)(?:[^/?#]*@)?([^/?#]*))");
  std::string scheme;
  std::string host;
  return RE2::PartialMatch(address, origin, &scheme, &host) ? scheme + host : "";
}

std::string route_of(const std::string& address) {
  static const RE2 parts(R"(^[^/]*//[^/?#]*([^?#]*)[^#]*(#!?/[^?]*)?)");
  static const RE2 numbered_part(R"(/[^/#.]*\d[^/#.]*)");
  std::string path;
  std::string fragment;
  RE2::PartialMatch(address, parts, &path, &fragment);
  std::string route = path + fragment;
  RE2::GlobalReplace(&route, numbered_part, "/*");
  return route;
}

bool is_private_address(const std::string& address) {
  static const RE2 private_origin(
      R"(file://|https?://(?:localhost|[\w.-]+\.(?:localhost|local|test|internal|home\.arpa)|0\.0\.0\.0)"
      R"(|(?:(?:127|10)\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+|\[(?:::1|f[cd]\w\w:[\w:]*)\])(?::\d+)?)");
  return RE2::FullMatch(origin_of(address), private_origin);
}

}  // namespace tapsight
