#pragma once

#include <vector>

#include "picture/image.hpp"

namespace tapsight {

struct Mark {
  int number = 0;
  Rect box;  ///< In the image's pixels.
};

/// Draws a box around each mark, with its number at a corner. `scale` is the number of image pixels per screen unit.
void draw_marks(Image& image, const std::vector<Mark>& marks, int scale);

}  // namespace tapsight
