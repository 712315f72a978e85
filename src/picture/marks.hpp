#pragma once

#include <vector>

#include "picture/image.hpp"

namespace tapsight {

struct Mark {
  int number = 0;
  Rect box;  ///< In the image's pixels.
};

/// Boxes each element and writes its number at a corner. `scale` is the image's pixels to a screen unit.
void draw_marks(Image& image, const std::vector<Mark>& marks, int scale);

}  // namespace tapsight
