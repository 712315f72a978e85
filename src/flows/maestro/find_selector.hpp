#pragma once

#include "verbs/spec/procedure.hpp"

namespace tapsight {

struct SelectorQuery {
  Json selector;
  bool in_pixels = false;     ///< The selector's sizes and points are in device pixels, as Maestro's are on Android.
  bool with_options = false;  ///< The options of a page's focused drop-down can match.
};

struct SelectorMatch {
  bool found = false;
  std::string description;  ///< The element's line in the outline, or the nearest labels if nothing was found.
  std::string target;       ///< A ref or a point, for a command that touches the element.
  std::string option;       ///< If an option has matched, its label. The target is then the drop-down.
  Rect frame;
  std::string text;            ///< What `copyTextFrom` gives.
  int field_length = -1;       ///< The number of characters in a text field; -1 for any other element.
  bool is_date_input = false;  ///< A page's `<input type=date>`.
  double visible_share = 0;    ///< The share that is neither clipped nor covered.
  double share_on_screen = 0;  ///< The share by Maestro's measure.

  // These describe the screen, and are set even if nothing was found.
  Rect screen;
  double scale = 1;  ///< The selector's units for each of the screen's.
  uint64_t instance = 0;
  bool asks_about_notifications = false;  ///< iOS's prompt for that permission is showing.

  bool operator==(const SelectorMatch&) const = default;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelectorQuery, selector, in_pixels, with_options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelectorMatch, found, description, target, option, frame, text, field_length,
                                   is_date_input, visible_share, share_on_screen, screen, scale, instance,
                                   asks_about_notifications)

/// Looks once for a Maestro selector. Finding nothing is not an error.
extern const Procedure<SelectorQuery, SelectorMatch> find_selector;

}  // namespace tapsight
