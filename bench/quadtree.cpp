#include "quadtree.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/recover/merge.hpp"

namespace tapsight {
namespace {

constexpr int k_budget = 300;
constexpr double k_floor = 14;
constexpr Point k_seed{160, 80};
constexpr int k_splits_when_empty = 16;
constexpr int k_splits_in_blind_zones = 6;

/// What the children leave of a frame, cut along their top and bottom edges. Only large parts count.
std::vector<Rect> blind_zones(const Rect& frame, std::vector<Rect> children) {
  std::set<double> edges{frame.y, frame.bottom()};
  std::erase_if(children, [&](const Rect& child) { return !child.overlaps(frame); });
  for (Rect& child : children) {
    child = child.intersect(frame);
    edges.insert({child.y, child.bottom()});
  }
  std::ranges::sort(children, {}, &Rect::x);
  std::vector<Rect> zones;
  for (auto top = edges.begin(), bottom = std::next(top); bottom != edges.end(); ++top, ++bottom) {
    double left = frame.x;
    const auto close_at = [&](double right) {
      const Rect part = Rect::from_edges(left, *top, right, *bottom);
      const auto above = std::ranges::find_if(zones, [&](const Rect& zone) {
        return std::abs(zone.x - part.x) + std::abs(zone.width - part.width) + std::abs(zone.bottom() - part.y) < 0.003;
      });
      if (above != zones.end()) {
        above->height += part.height;
      } else if (!part.empty()) {
        zones.push_back(part);
      }
    };
    for (const Rect& child : children) {
      if (child.y < *bottom && child.bottom() > *top) {
        close_at(child.x);
        left = std::max(left, child.right());
      }
    }
    close_at(frame.right());
  }
  std::erase_if(zones, [](const Rect& zone) { return zone.short_side() < 60 || zone.area() < 10'000; });
  return zones;
}

class Cells {
 public:
  void push(const Rect& cell) { m_by_size.emplace(-cell.area(), cell); }
  bool empty() const { return m_by_size.empty(); }
  Rect pop() { return m_by_size.extract(m_by_size.begin()).mapped(); }

  void seed(const Rect& zone) {
    for (int row = 0; row * k_seed.y < zone.height; ++row) {
      for (int column = 0; column * k_seed.x < zone.width; ++column) {
        push(zone.intersect({zone.x + column * k_seed.x, zone.y + row * k_seed.y, k_seed.x, k_seed.y}));
      }
    }
  }

  void quarter(const Rect& cell) {
    for (const Point corner : {Point{0, 0}, Point{0.5, 0}, Point{0, 0.5}, Point{0.5, 0.5}}) {
      push({cell.x + corner.x * cell.width, cell.y + corner.y * cell.height, cell.width / 2, cell.height / 2});
    }
  }

  void push_remainder(const Rect& cell, const Rect& hit) {
    const Rect part = cell.intersect(hit);
    for (const Rect& strip : {Rect::from_edges(cell.x, cell.y, cell.right(), part.y),
                              Rect::from_edges(cell.x, part.bottom(), cell.right(), cell.bottom()),
                              Rect::from_edges(cell.x, part.y, part.x, part.bottom()),
                              Rect::from_edges(part.right(), part.y, cell.right(), part.bottom())}) {
      if (!part.empty() && strip.area() > k_floor * k_floor) {
        push(strip);
      }
    }
  }

 private:
  std::multimap<double, Rect> m_by_size;
};

struct Walk {
  const Tree& tree;
  const std::function<bool(const Node&)>& is_group;
  const std::function<std::optional<Node>(Point)>& hit_test;
  std::vector<Node> found;
  int budget = k_budget;

  /// The original compares frames as text. Allowing for rounding spares it duplicates.
  bool seen(const Node& hit) const {
    const auto same = [&](const Node& node) {
      return node.role == hit.role && node.label == hit.label && frames_agree(node.frame, hit.frame);
    };
    return std::ranges::any_of(tree.nodes, same) || std::ranges::any_of(found, same);
  }

  /// Gives the frames of the children, the new ones included.
  std::vector<Rect> search(const Rect& parent, const std::vector<Rect>& zones, const std::vector<Rect>& children,
                           int splits) {
    Cells cells;
    std::ranges::for_each(zones, [&](const Rect& zone) { cells.seed(zone); });
    std::vector<Rect> covered = children;
    for (double gained = 0; !cells.empty() && budget > 0 && gained < parent.area() * 0.95;) {
      const Rect cell = cells.pop();
      if (std::ranges::any_of(covered, [&](const Rect& part) { return part.inset(-2).contains(cell.centre()); })) {
        continue;
      }
      --budget;
      std::optional<Node> hit = hit_test(cell.centre());
      if (!hit) {
        if (cell.short_side() > k_floor && splits-- > 0) {
          cells.quarter(cell);
        }
      } else if (!frames_agree(hit->frame, parent) && encloses(parent, hit->frame) && !seen(*hit) &&
                 std::ranges::none_of(children, [&](const Rect& child) { return encloses(child, hit->frame); })) {
        hit->recovered = true;
        found.push_back(*hit);
        covered.push_back(hit->frame);
        gained += hit->frame.intersect(parent).area();
        cells.push_remainder(cell, hit->frame);
      }
    }
    return covered;
  }

  void visit(int index) {
    const Node& node = tree.nodes[index];
    std::vector<Rect> children;
    for (const int child : tree.children(index)) {
      visit(child);
      children.push_back(tree.nodes[child].frame);
    }
    if (node.frame.width < 100 || node.frame.height < 30) {
      return;
    }
    if (children.empty() && is_group(node)) {
      children = search(node.frame, {node.frame}, {}, k_splits_when_empty);
    }
    if (!children.empty()) {
      search(node.frame, blind_zones(node.frame, children), children, k_splits_in_blind_zones);
    }
  }
};

}  // namespace

std::vector<Node> quadtree_search(const Tree& tree, const std::function<bool(const Node&)>& is_group,
                                  const std::function<std::optional<Node>(Point)>& hit_test) {
  Walk walk{tree, is_group, hit_test};
  for (const int root : tree.children(-1)) {
    walk.visit(root);
  }
  return std::move(walk.found);
}

}  // namespace tapsight
