#include "inspect/patch.hpp"

#include <map>

#include "base/text.hpp"

namespace tapsight {
namespace {

double luminance(const Colour& colour) {
  static const std::array<double, 256> linear = [] {
    std::array<double, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) {
      const double value = static_cast<double>(i) / 255;
      table[i] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return table;
  }();
  return 0.2126 * linear[colour[0]] + 0.7152 * linear[colour[1]] + 0.0722 * linear[colour[2]];
}

}  // namespace

double contrast(const Colour& a, const Colour& b) {
  const auto [dark, light] = std::minmax({luminance(a), luminance(b)});
  return (light + 0.05) / (dark + 0.05);
}

std::string hex(const Colour& colour) {
  return fmt::format("#{:02x}", fmt::join(colour, ""));
}

Colour blend(const Colour& colour, double opacity, const Colour& behind) {
  Colour mixed{};
  for (size_t i = 0; i < mixed.size(); ++i) {
    mixed.at(i) = static_cast<uint8_t>(rounded(colour.at(i) * opacity + behind.at(i) * (1 - opacity)));
  }
  return mixed;
}

Patch::Patch(const Image& picture, const Rect& screen, const Rect& part) : image(picture) {
  const Rect box = part.scaled(image.size.width / screen.width).intersect(image.bounds());
  std::tie(left, top, right, bottom) =
      std::tuple(rounded(box.x), rounded(box.y), rounded(box.right()), rounded(box.bottom()));
  std::map<Colour, int> counts;
  for (int y = top; y < bottom; ++y) {
    for (int x = left, run_start = left; x < right; ++x) {
      if (x + 1 == right || image.at(x + 1, y) != image.at(x, y)) {
        counts[image.at(x, y)] += x + 1 - run_start;
        run_start = x + 1;
      }
    }
  }
  for (const auto& [colour, count] : counts) {
    colours.emplace_back(count, colour);
  }
  std::ranges::sort(colours, std::greater());
}

Colour Patch::ink() const {
  std::vector<std::pair<double, size_t>> ranked;
  for (size_t i = 1; i < colours.size(); ++i) {
    ranked.emplace_back(contrast(colours[i].second, background()), i);
  }
  std::ranges::sort(ranked, std::greater());
  int counted = 0;
  for (const auto& [ratio, i] : ranked) {
    if (counted += colours[i].first; counted * 50 >= area() - colours[0].first) {
      return colours[i].second;
    }
  }
  return background();
}

}  // namespace tapsight
