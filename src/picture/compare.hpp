#pragma once

#include <vector>

#include "picture/image.hpp"

namespace tapsight {

struct ImageDifference {
  double share = 0;           ///< The fraction of pixels that differ, from 0 to 1.
  std::vector<Rect> regions;  ///< In pixels, the largest first.
  Image picture;              ///< The new image, faded, with what differs in red.
};

/// The images must be the same size. A pixel differs if any channel differs by more than `tolerance`.
ImageDifference compare_images(const Image& before, const Image& current, int tolerance);

}  // namespace tapsight
