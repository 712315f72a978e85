#pragma once

#include "verbs/spec/procedure.hpp"

namespace tapsight {

struct SelectorQuery {
  Json selector;
  bool in_pixels = false;  ///< The selector's sizes are in device pixels, as Maestro's are on Android.
};

struct SelectorMatch {
  bool found = false;
  std::string description;  ///< The element's line in the outline, or the nearest labels if nothing was found.
  Rect screen;
  std::string target;  ///< A ref or a point, for a command that touches the element.
  Rect frame;
  std::string text;
  double visible_share = 0;

  bool operator==(const SelectorMatch&) const = default;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelectorQuery, selector, in_pixels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelectorMatch, found, description, screen, target, frame, text, visible_share)

/// Looks once for a Maestro selector. Finding nothing is not an error.
extern const Procedure<SelectorQuery, SelectorMatch> find_selector;

}  // namespace tapsight
