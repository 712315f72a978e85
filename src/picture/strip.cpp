#include "picture/strip.hpp"

#include <algorithm>
#include <string>

#include "picture/lettering.hpp"
#include "picture/tokens.hpp"

namespace tapsight {
namespace {

/// Six frames of an upright phone then fit in a row that no model shrinks.
constexpr double k_strip_frame_edge = 540;
constexpr int k_strip_gap = 8;
constexpr int k_caption_height = 31;
constexpr double k_caption_dot_size = 3;
constexpr Colour k_strip_background{60, 60, 70};

void paste_image(Image& image, const Image& part, int left, int top) {
  for (int y = 0; y < part.size.height; ++y) {
    std::copy_n(&part.at(0, y), part.size.width, &image.at(left, top + y));
  }
}

}  // namespace

Image shrunk_for_strip(const Image& screen) {
  const Rect all = screen.bounds();
  const double scale = k_strip_frame_edge / std::max(all.width, all.height);
  return resample(screen, all, {std::max(1, rounded(all.width * scale)), std::max(1, rounded(all.height * scale))});
}

Image draw_strip(const std::vector<StripFrame>& frames) {
  Size cell;
  for (const StripFrame& frame : frames) {  // Frames differ in size if the screen has turned.
    cell.width = std::max(cell.width, frame.image.size.width + k_strip_gap);
    cell.height = std::max(cell.height, frame.image.size.height + k_caption_height);
  }
  const int count = static_cast<int>(frames.size());
  const int max_columns = std::max(1, (k_claude_pricing.max_edge - k_strip_gap) / std::max(1, cell.width));
  const int rows = (count + max_columns - 1) / max_columns;
  const int columns = (count + rows - 1) / rows;
  Image strip({columns * cell.width + k_strip_gap, rows * cell.height + k_strip_gap});
  fill(strip, strip.bounds(), k_strip_background);
  for (int i = 0; i < count; ++i) {
    const int left = k_strip_gap + i % columns * cell.width;
    const int top = i / columns * cell.height;
    draw_lettering(strip, std::to_string(frames[i].time.count()) + " ms",
                   {static_cast<double>(left), static_cast<double>(top + k_strip_gap)}, k_caption_dot_size);
    paste_image(strip, frames[i].image, left, top + k_caption_height);
  }
  return strip;
}

}  // namespace tapsight
