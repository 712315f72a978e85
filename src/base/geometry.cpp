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
  // Only the largest candidates are followed, which keeps the work linear in the number of holes.
  constexpr size_t k_candidates = 16;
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
    next.resize(std::min(next.size(), k_candidates));
    parts = std::move(next);
  }
  return parts.empty() ? Rect{} : parts.front();
}

std::string frame_text(const Rect& frame) {
  return fmt::format("({},{} {}x{})", rounded(frame.x), rounded(frame.y), rounded(frame.width), rounded(frame.height));
}

}  // namespace tapsight
