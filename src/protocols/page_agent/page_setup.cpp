#include "protocols/page_agent/page_setup.hpp"

#include <array>

namespace tapsight {

std::string page_address(const std::string& typed) {
  const bool complete =
      typed.find("://") != std::string::npos || typed.starts_with("about:") || typed.starts_with("data:");
  return complete ? typed : "http://" + typed;
}

Json phone_metrics(const Rect& upright, double pixels_per_unit, Orientation orientation) {
  constexpr std::array k_names{"portraitPrimary", "landscapePrimary", "portraitSecondary", "landscapeSecondary"};
  const int turns = static_cast<int>(orientation);
  const int width = rounded(turns % 2 == 0 ? upright.width : upright.height);
  const int height = rounded(turns % 2 == 0 ? upright.height : upright.width);
  return {{"width", width},
          {"height", height},
          {"screenWidth", width},
          {"screenHeight", height},
          {"deviceScaleFactor", pixels_per_unit},
          {"mobile", true},
          {"screenOrientation", {{"type", k_names.at(turns)}, {"angle", turns * 90}}}};
}

}  // namespace tapsight
