#include "picture/marks.hpp"

#include <string>

#include "picture/lettering.hpp"

namespace tapsight {
namespace {

/// Neighbours get different colours, which ties each number to its box.
constexpr auto k_mark_colours = std::to_array<Colour>({{214, 0, 90}, {0, 100, 210}, {0, 125, 60}, {180, 80, 0}});

/// Where to draw a mark's number: at the first corner of its box that no earlier tag overlaps.
Rect place_tag(const Rect& box, Point size, const Rect& bounds, const std::vector<Rect>& taken) {
  std::vector<Rect> candidates;
  for (const Point corner : {Point{box.right() - size.x, box.y}, box.origin(),
                             Point{box.right() - size.x, box.bottom() - size.y}, Point{box.x, box.bottom() - size.y}}) {
    candidates.push_back({std::round(std::max(0.0, std::min(corner.x, bounds.width - size.x))),
                          std::round(std::max(0.0, std::min(corner.y, bounds.height - size.y))), size.x, size.y});
  }
  const auto free = std::ranges::find_if(candidates, [&](const Rect& candidate) {
    return std::ranges::none_of(taken, [&](const Rect& tag) { return tag.overlaps(candidate); });
  });
  return free == candidates.end() ? candidates[0] : *free;
}

}  // namespace

void draw_marks(Image& image, const std::vector<Mark>& marks, int scale) {
  const auto colour_of = [](const Mark& mark) { return k_mark_colours.at(mark.number % k_mark_colours.size()); };
  for (const Mark& mark : marks) {
    draw_box(image, mark.box, scale, colour_of(mark));
  }
  const double dot_size = 2.0 * scale;
  std::vector<Rect> tags;
  for (const Mark& mark : marks) {
    const std::string digits = std::to_string(mark.number);
    const Point size = lettering_size(digits, dot_size) + Point{2, 2} * dot_size;
    const Rect tag = place_tag(mark.box, size, image.bounds(), tags);
    tags.push_back(tag);
    fill(image, tag, colour_of(mark));
    draw_lettering(image, digits, tag.origin() + Point{dot_size, dot_size}, dot_size);
  }
}

}  // namespace tapsight
