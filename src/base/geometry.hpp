#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

namespace tapsight {

enum class Axis { x, y };

struct Point {
  double x = 0;
  double y = 0;

  double along(Axis axis) const { return axis == Axis::x ? x : y; }
  double length() const { return std::hypot(x, y); }
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  bool operator==(const Point&) const = default;
};

inline Point on_axis(Axis axis, double amount) {
  return axis == Axis::x ? Point{amount, 0} : Point{0, amount};
}

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  /// Edges in the wrong order give an empty rectangle.
  static Rect from_edges(double left, double top, double right, double bottom) {
    return {left, top, std::max(0.0, right - left), std::max(0.0, bottom - top)};
  }

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  double start(Axis axis) const { return axis == Axis::x ? x : y; }
  double end(Axis axis) const { return axis == Axis::x ? right() : bottom(); }
  double extent(Axis axis) const { return axis == Axis::x ? width : height; }
  double short_side() const { return std::min(width, height); }
  double area() const { return empty() ? 0 : width * height; }
  bool empty() const { return width <= 0 || height <= 0; }
  Point origin() const { return {x, y}; }
  Point centre() const { return {x + width / 2, y + height / 2}; }
  bool contains(Point p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
  bool overlaps(const Rect& other) const { return !intersect(other).empty(); }
  Rect inset(double by) const { return from_edges(x + by, y + by, right() - by, bottom() - by); }
  Rect intersect(const Rect& other) const {
    return from_edges(std::max(x, other.x), std::max(y, other.y), std::min(right(), other.right()),
                      std::min(bottom(), other.bottom()));
  }
  Rect scaled(double by) const { return {x * by, y * by, width * by, height * by}; }
  Rect moved(Point by) const { return {x + by.x, y + by.y, width, height}; }
  Rect unite(const Rect& other) const;
  bool operator==(const Rect&) const = default;
};

/// Whether two boxes are on the same line, which means that they share over half the height of the shorter box.
inline bool share_a_line(const Rect& a, const Rect& b) {
  return std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y) > std::min(a.height, b.height) / 2;
}

inline bool overlap_vertically(const Rect& a, const Rect& b) {
  return a.y < b.bottom() && b.y < a.bottom();
}

/// Whether two boxes share some of their height and none of their width.
inline bool side_by_side(const Rect& a, const Rect& b) {
  return !a.empty() && !b.empty() && overlap_vertically(a, b) && (a.right() <= b.x + 1 || b.right() <= a.x + 1);
}

/// The largest rectangle inside `area` that touches none of `holes`; empty if they cover it.
Rect largest_free_part(const Rect& area, std::span<const Rect> holes);

/// As the outline prints a frame: `(10,20 300x40)`.
std::string frame_text(const Rect& frame);

inline int rounded(double value) {
  return static_cast<int>(std::lround(std::clamp(value, -1e9, 1e9)));
}

}  // namespace tapsight
