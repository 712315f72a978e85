#include "picture/image.hpp"

namespace tapsight {
namespace {

struct Sample {
  int index = 0;
  double weight = 0;
};

/// For each output pixel along one axis, the source pixels that it covers and their weights.
std::vector<std::vector<Sample>> samples_along(double start, double extent, int count, int limit) {
  std::vector<std::vector<Sample>> samples(count);
  const double step = extent / count;
  for (int i = 0; i < count; ++i) {
    const double from = start + i * step;
    for (int source = static_cast<int>(std::floor(from)); source < from + step; ++source) {
      samples[i].push_back({std::clamp(source, 0, limit - 1),
                            (std::min(source + 1.0, from + step) - std::max<double>(source, from)) / step});
    }
  }
  return samples;
}

}  // namespace

Image resample(const Image& image, const Rect& part, Size size) {
  const auto columns = samples_along(part.x, part.width, size.width, image.size.width);
  const auto rows = samples_along(part.y, part.height, size.height, image.size.height);
  Image result(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      std::array<double, 3> sum{};
      for (const Sample& row : rows[y]) {
        for (const Sample& column : columns[x]) {
          std::ranges::transform(sum, image.at(column.index, row.index), sum.begin(), [&](double total, uint8_t value) {
            return total + value * row.weight * column.weight;
          });
        }
      }
      std::ranges::transform(sum, result.at(x, y).begin(),
                             [](double total) { return static_cast<uint8_t>(rounded(total)); });
    }
  }
  return result;
}

Image rotated(const Image& image, int quarters) {
  const auto [width, height] = image.size;
  Image out(quarters % 2 == 0 ? Size{width, height} : Size{height, width});
  for (int y = 0; y < out.size.height; ++y) {
    for (int x = 0; x < out.size.width; ++x) {
      const std::array<std::pair<int, int>, 4> sources = {
          {{x, y}, {width - 1 - y, x}, {width - 1 - x, height - 1 - y}, {y, height - 1 - x}}};
      const auto [source_x, source_y] = sources.at(quarters);
      out.at(x, y) = image.at(source_x, source_y);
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
