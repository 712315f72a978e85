#include "picture/compare.hpp"

#include <map>

namespace tapsight {
namespace {

/// Differences in neighbouring squares of this size are one region.
constexpr int k_square_size = 12;

using Square = std::pair<int, int>;

/// Removes one square and all squares connected to it, and returns the bounds of their differences.
Rect take_region(std::map<Square, Rect>& squares) {
  Rect region;
  for (std::vector<Square> pending{squares.begin()->first}; !pending.empty();) {
    const auto taken = squares.extract(pending.back());
    pending.pop_back();
    for (int neighbour = 0; neighbour < 9 && !taken.empty(); ++neighbour) {
      region = region.unite(taken.mapped());
      pending.emplace_back(taken.key().first + neighbour % 3 - 1, taken.key().second + neighbour / 3 - 1);
    }
  }
  return region;
}

}  // namespace

ImageDifference compare_images(const Image& before, const Image& current, int tolerance) {
  ImageDifference difference{.picture = current};
  std::map<Square, Rect> squares;
  double count = 0;
  for (int y = 0; y < current.size.height; ++y) {
    for (int x = 0; x < current.size.width; ++x) {
      Colour& pixel = difference.picture.at(x, y);
      if (std::ranges::equal(before.at(x, y), pixel, [&](int a, int b) { return std::abs(a - b) <= tolerance; })) {
        std::ranges::transform(pixel, pixel.begin(), [](int value) { return static_cast<uint8_t>(170 + value / 3); });
      } else {
        pixel = {230, 0, 0};
        Rect& bounds = squares[{x / k_square_size, y / k_square_size}];
        bounds = bounds.unite({static_cast<double>(x), static_cast<double>(y), 1, 1});
        ++count;
      }
    }
  }
  while (!squares.empty()) {
    difference.regions.push_back(take_region(squares));
    draw_box(difference.picture, difference.regions.back().inset(-3), 1, {0, 80, 220});
  }
  std::ranges::stable_sort(difference.regions, std::greater(), &Rect::area);
  difference.share = count / current.bounds().area();
  return difference;
}

}  // namespace tapsight
