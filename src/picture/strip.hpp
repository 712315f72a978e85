#pragma once

#include <vector>

#include "base/time.hpp"
#include "picture/image.hpp"

namespace tapsight {

struct StripFrame {
  Millis time;
  Image image;
};

/// Scales a picture of the screen to its size in a strip.
Image shrunk_for_strip(const Image& screen);

/// Draws at least one frame in reading order, each under its time. They are in one row if they fit.
Image draw_strip(const std::vector<StripFrame>& frames);

}  // namespace tapsight
