#include "protocols/page_agent/page_setup.hpp"

#include <re2/re2.h>

#include <array>

namespace tapsight {

std::string page_address(const std::string& address) {
  const bool has_scheme =
      address.find("://") != std::string::npos || address.starts_with("about:") || address.starts_with("data:");
  return has_scheme ? address : "http://" + address;
}

bool is_served_locally(const std::string& url) {
  return RE2::PartialMatch(
      url,
      R"(^https?://(?:[^/@]*@)?(?:(?:[\w.-]+\.)?localhost|\[::1\]|(?:127|10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+)(?:[:/]|$))");
}

Json phone_metrics(const Rect& portrait, double pixels_per_unit, Orientation orientation) {
  constexpr std::array k_names{"portraitPrimary", "landscapePrimary", "portraitSecondary", "landscapeSecondary"};
  const int turns = static_cast<int>(orientation);
  const int width = rounded(turns % 2 == 0 ? portrait.width : portrait.height);
  const int height = rounded(turns % 2 == 0 ? portrait.height : portrait.width);
  return {{"width", width},
          {"height", height},
          {"screenWidth", width},
          {"screenHeight", height},
          {"deviceScaleFactor", pixels_per_unit},
          {"mobile", true},
          {"screenOrientation", {{"type", k_names.at(turns)}, {"angle", turns * 90}}}};
}

}  // namespace tapsight
