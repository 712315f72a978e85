#include "picture/image.hpp"

namespace tapsight {
namespace {

struct Share {
  int index = 0;
  double weight = 0;
};

/// For each output pixel along one axis, the source pixels that it covers and their weights.
std::vector<std::vector<Share>> shares_along(double start, double extent, int count, int limit) {
  std::vector<std::vector<Share>> shares(count);
  const double step = extent / count;
  for (int i = 0; i < count; ++i) {
    const double from = start + i * step;
    for (int old = static_cast<int>(std::floor(from)); old < from + step; ++old) {
      shares[i].push_back(
          {std::clamp(old, 0, limit - 1), (std::min(old + 1.0, from + step) - std::max<double>(old, from)) / step});
    }
  }
  return shares;
}

}  // namespace

Image resample(const Image& image, const Rect& part, Size size) {
  const auto columns = shares_along(part.x, part.width, size.width, image.size.width);
  const auto rows = shares_along(part.y, part.height, size.height, image.size.height);
  Image made(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      std::array<double, 3> sum{};
      for (const Share& row : rows[y]) {
        for (const Share& column : columns[x]) {
          std::ranges::transform(sum, image.at(column.index, row.index), sum.begin(), [&](double total, uint8_t value) {
            return total + value * row.weight * column.weight;
          });
        }
      }
      std::ranges::transform(sum, made.at(x, y).begin(),
                             [](double total) { return static_cast<uint8_t>(rounded(total)); });
    }
  }
  return made;
}

Image turned(const Image& image, int quarters) {
  const auto [width, height] = image.size;
  Image out(quarters % 2 == 0 ? Size{width, height} : Size{height, width});
  for (int y = 0; y < out.size.height; ++y) {
    for (int x = 0; x < out.size.width; ++x) {
      out.at(x, y) = quarters == 1   ? image.at(width - 1 - y, x)
                     : quarters == 2 ? image.at(width - 1 - x, height - 1 - y)
                     : quarters == 3 ? image.at(y, height - 1 - x)
                                     : image.at(x, y);
    }
  }
  return out;
}

void fill(Image& image, const Rect& area, Colour colour) {
  const Rect inside = area.intersect(image.bounds());
  for (int y = rounded(inside.y); y < rounded(inside.bottom()); ++y) {
    for (int x = rounded(inside.x); x < rounded(inside.right()); ++x) {
      image.at(x, y) = colour;
    }
  }
}

void draw_box(Image& image, const Rect& box, int thickness, Colour colour) {
  const double line = thickness;
  for (const Rect& side : {Rect{box.x, box.y, box.width, line}, Rect{box.x, box.bottom() - line, box.width, line},
                           Rect{box.x, box.y, line, box.height}, Rect{box.right() - line, box.y, line, box.height}}) {
    fill(image, side, colour);
  }
}

}  // namespace tapsight
