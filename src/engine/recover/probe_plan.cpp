#include "engine/recover/probe_plan.hpp"

#include <algorithm>
#include <tuple>

#include "engine/recover/merge.hpp"

namespace tapsight {
namespace {

/// The side of a typical touch target.
constexpr double k_touch_size = 44;

/// Controls do not fit between the screen's edge and the content's margin.
constexpr double k_screen_edge_margin = 8;

/// A long gap narrower than this many `min_cell`s only separates rows or columns. A bar's items are wider.
constexpr double k_gutter_cells = 2.5;

/// A bar's items are within this distance of its top, whatever a large title or the home indicator adds below.
constexpr double k_bar_items_height = 56;

/// The distance from a row's trailing edge at which both a switch and a field's own button are hit.
constexpr double k_accessory_inset = 28;

Rect centred_rect(Point centre, double width, double height) {
  return {centre.x - width / 2, centre.y - height / 2, width, height};
}

int cells_in(double length, double cell) {
  return std::max(1, static_cast<int>(std::ceil(length / cell)));
}

/// A childless group of this size may be a container that lost its children, even if it has a name.
bool may_be_container(const Node& node) {
  return is_container_role(node.role) && (node.label.empty() || (node.frame.width >= 100 && node.frame.height >= 30));
}

bool fills_space(const Node& node, bool leaf) {
  return node.touchable() || (leaf && !may_be_container(node));
}

}  // namespace

bool ProbePlan::Cell::operator<(const Cell& other) const {
  const auto key = [](const Cell& cell) { return std::tuple(cell.tier, -cell.area.area(), cell.area.y, cell.area.x); };
  return key(*this) > key(other);
}

ProbePlan::ProbePlan(const Tree& tree, const std::vector<Place>& places, Overlays overlays, const ProbeTuning& tuning,
                     std::vector<Point> tested)
    : m_tuning(tuning),
      m_screen(tree.screen),
      m_overlays(std::move(overlays)),
      m_gaps{tree.screen.inset(k_screen_edge_margin)},
      m_tested(std::move(tested)) {
  for (const Rect& keyboard : m_overlays.keyboards) {
    cover(keyboard);
  }
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    if (places[i].is_visible() && fills_space(node, node.end == i + 1) && !is_backdrop(places[i].visible)) {
      cover(m_overlays.uncovered_part(places[i].visible));
      propose_around(node);
    }
  }
  for (const Rect& gap : m_gaps) {
    propose_in_gap(gap);
  }
  // Back and close buttons float in the top corners of screens that declare no bar, below a short or a tall status bar.
  for (const double x : {m_screen.x + k_accessory_inset, m_screen.right() - k_accessory_inset}) {
    for (const double y : {k_touch_size, 82.0}) {
      propose(Tier::bar, centred_rect({x, m_screen.y + y}, 20, 20));
    }
  }
}

std::optional<Point> ProbePlan::next() {
  while (!m_cells.empty()) {
    const Cell cell = m_cells.top();
    m_cells.pop();
    if (is_untested(cell)) {
      return m_tested.emplace_back(cell.area.centre());
    }
  }
  return std::nullopt;
}

void ProbePlan::learn(const Node& element) {
  const Rect part = m_overlays.uncovered_part(element.frame);
  if (fills_space(element, true) && !is_backdrop(part)) {
    for (const Rect& strip : cover(part)) {
      propose_in_gap(strip);
    }
    propose_around(element);
  }
}

bool ProbePlan::is_backdrop(const Rect& part) const {
  return part.area() > m_screen.area() / 4;
}

/// Marks the area as covered, and returns the strips that remain of the gaps that it overlaps.
std::vector<Rect> ProbePlan::cover(const Rect& part) {
  if (part.short_side() < 4) {  // A separator line between rows, or through a row, does not split a gap.
    return {};
  }
  m_covered.push_back(part);
  std::vector<Rect> strips;
  std::erase_if(m_gaps, [&](const Rect& gap) {
    if (gap.overlaps(part)) {
      strips.insert(strips.end(), {Rect::from_edges(gap.x, gap.y, gap.right(), part.y),
                                   Rect::from_edges(gap.x, part.bottom(), gap.right(), gap.bottom()),
                                   Rect::from_edges(gap.x, gap.y, part.x, gap.bottom()),
                                   Rect::from_edges(part.right(), gap.y, gap.right(), gap.bottom())});
    }
    return gap.overlaps(part);
  });
  std::ranges::stable_sort(strips, std::greater{}, &Rect::area);
  const auto kept = std::ssize(m_gaps);
  for (const Rect& strip : strips) {
    if (strip.short_side() >= m_tuning.min_cell &&
        std::ranges::none_of(m_gaps, [&](const Rect& gap) { return encloses(gap, strip); })) {
      m_gaps.push_back(strip);
    }
  }
  return {m_gaps.begin() + kept, m_gaps.end()};
}

bool ProbePlan::is_untested(const Cell& cell) const {
  const Point centre = cell.area.centre();
  if (!m_screen.inset(k_screen_edge_margin).contains(centre) || m_overlays.in_keyboard(centre) ||
      std::ranges::any_of(m_tested, [&](Point tested) { return cell.area.contains(tested); })) {
    return false;
  }
  if (cell.control) {
    return !m_overlays.in_bar(centre) && std::ranges::none_of(m_controls, [&](const Rect& other) {
      return other.contains(centre) && other.area() < cell.control->area() / 2;
    });
  }
  const Rect core = cell.area.inset(0.5);
  return std::ranges::none_of(m_covered, [&](const Rect& part) { return part.overlaps(core); });
}

void ProbePlan::propose(Tier tier, const Rect& area, std::optional<Rect> control) {
  if (const Cell cell{tier, area, control}; is_untested(cell)) {
    m_cells.push(cell);
  }
}

void ProbePlan::propose_in_gap(const Rect& gap) {
  for (const Rect& bar : m_overlays.bars) {
    propose_in_bar(bar, gap.intersect(bar));
  }
  const bool small = gap.width <= 2 * k_touch_size && gap.height <= 2 * k_touch_size;
  if (!small &&
      gap.short_side() < std::min({m_tuning.min_cell * k_gutter_cells, m_tuning.seed_width, m_tuning.seed_height})) {
    return;
  }
  if (!small) {  // Content usually continues at the start of the next line.
    const Point start{std::min(k_touch_size, gap.width / 2), std::min(k_touch_size, gap.height) / 2};
    propose(Tier::hole, centred_rect(gap.origin() + start, 60, 20));
  }
  const int columns = cells_in(gap.width, m_tuning.seed_width);
  const int rows = cells_in(gap.height, m_tuning.seed_height);
  const double width = gap.width / columns;
  const double height = gap.height / rows;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      // Adjacent seed points are staggered, so that a low, wide control cannot fall between two rows of them.
      const double stagger = columns > 1 && height > k_touch_size ? (column % 3 - 1) * height / 4 : 0;
      const Point centre = gap.origin() + Point{(column + 0.5) * width, (row + 0.5) * height + stagger};
      propose(small ? Tier::hole : Tier::seed, centred_rect(centre, width, std::min(height, m_tuning.seed_height / 2)));
    }
  }
}

void ProbePlan::propose_in_bar(const Rect& bar, const Rect& gap) {
  const Rect lane = gap.intersect({bar.x, bar.y, bar.width, k_bar_items_height});
  if (lane.width < m_tuning.min_cell ||
      lane.height < std::max(m_tuning.min_cell, std::min(bar.height, k_bar_items_height) / 2) || bar.height < 30) {
    return;
  }
  const int count = cells_in(lane.width, m_tuning.min_cell * k_gutter_cells);
  const double width = lane.width / count;
  for (int i = 0; i < count; ++i) {
    propose(Tier::bar, centred_rect({lane.x + (i + 0.5) * width, lane.centre().y}, width, lane.height / 2));
  }
}

/// Proposes the places beside, above, below and opposite an element, since controls come in rows, columns and pairs.
void ProbePlan::propose_around(const Node& element) {
  const Rect& frame = element.frame;
  if (!(element.touchable() || element.recovered) || frame.short_side() < m_tuning.min_cell) {
    return;
  }
  const Point centre = frame.centre();
  const double across = frame.width + std::min(frame.width * 0.2, 12.0);
  const double down = frame.height / 2 + std::min(frame.height * 0.7, k_touch_size * 0.8);
  std::vector<Point> guesses{
      centre + Point{across, 0}, centre - Point{across, 0}, {m_screen.x + m_screen.right() - centre.x, centre.y}};
  if (!m_overlays.in_bar(centre)) {
    guesses.insert(guesses.end(), {centre + Point{0, down}, centre - Point{0, down}});
  }
  for (const Point guess : guesses) {
    propose(Tier::neighbour, centred_rect(guess, frame.width * 0.8, std::min(frame.height, k_touch_size) * 0.8));
  }
  if (!element.touchable()) {
    return;
  }
  m_controls.push_back(frame);
  if (frame.width >= m_screen.width / 2 && (element.role != Role::button || element.label.empty())) {
    const Rect part = m_overlays.uncovered_part(frame);
    propose(Tier::inside, centred_rect({part.right() - k_accessory_inset, part.centre().y}, 16, 16), frame);
  }
}

}  // namespace tapsight
