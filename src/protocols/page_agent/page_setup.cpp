#include "protocols/page_agent/page_setup.hpp"

#include <array>

namespace tapsight {

std::string page_address(const std::string& address) {
  const bool has_scheme =
      address.find("://") != std::string::npos || address.starts_with("about:") || address.starts_with("data:");
  return has_scheme ? address : "http://" + address;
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
