#pragma once

#include "device/device.hpp"

// Code that all drivers of an Android screen share: our agent, the stock commands and Appium.

namespace tapsight {

struct AndroidDisplay {
  Point size;          ///< In pixels, as the user sees it.
  double density = 1;  ///< Pixels to a dp.
  int rotation = 0;
  int slop = 0;  ///< How many pixels a finger moves before a drag begins, or 0 if that is not known.

  /// Returns the slop in dp. Half a pixel is added, since only some views scroll by the first pixel past the slop.
  double touch_slop() const { return ((slop > 0 ? slop : std::round(8 * density)) + 0.55) / density; }

  /// Android counts rotation from the display's natural orientation. Returns 1 if that is landscape, or else 0.
  int natural_turns() const { return (size.x > size.y) == (rotation % 2 == 0) ? 1 : 0; }

  /// Converts a path in dp to whole pixels.
  TouchPath in_pixels(TouchPath path) const;
};

/// Parses a dump of the whole display into a tree in dp.
Result<Tree> live_tree(std::string_view xml, const AndroidDisplay& display);

/// The KeyEvent code of any key but `select_all`.
int key_code(Key key);

/// Expands a short name such as "camera" to "android.permission.CAMERA".
std::string full_permission_name(std::string name);

}  // namespace tapsight
