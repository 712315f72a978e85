#include "base/geometry.hpp"

#include <fmt/format.h>

#include <vector>

namespace tapsight {

Rect Rect::unite(const Rect& other) const {
  if (empty() || other.empty()) {
    return empty() ? other : *this;
  }
  return from_edges(std::min(x, other.x), std::min(y, other.y), std::max(right(), other.right()),
                    std::max(bottom(), other.bottom()));
}

Rect largest_free_part(const Rect& area, std::span<const Rect> holes) {
  // Each hole splits the free parts that it overlaps. Only the largest parts are kept, so that the time is linear.
  constexpr size_t k_max_parts = 16;
  std::vector<Rect> parts{area};
  for (const Rect& hole : holes) {
    if (!hole.overlaps(area)) {
      continue;
    }
    std::vector<Rect> next;
    for (const Rect& part : parts) {
      if (!part.overlaps(hole)) {
        next.push_back(part);
        continue;
      }
      next.push_back(Rect::from_edges(part.x, part.y, part.right(), hole.y));
      next.push_back(Rect::from_edges(part.x, hole.bottom(), part.right(), part.bottom()));
      next.push_back(Rect::from_edges(part.x, part.y, hole.x, part.bottom()));
      next.push_back(Rect::from_edges(hole.right(), part.y, part.right(), part.bottom()));
    }
    std::erase_if(next, [](const Rect& part) { return part.empty(); });
    std::ranges::stable_sort(next, std::greater{}, &Rect::area);
    next.resize(std::min(next.size(), k_max_parts));
    parts = std::move(next);
  }
  return parts.empty() ? Rect{} : parts.front();
}

std::string frame_text(const Rect& frame) {
  return fmt::format("({},{} {}x{})", rounded(frame.x), rounded(frame.y), rounded(frame.width), rounded(frame.height));
}

}  // namespace tapsight
