#include "engine/recover/recovery.hpp"

#include <algorithm>

#include "engine/recover/merge.hpp"
#include "screen/layout/visibility.hpp"

namespace tapsight {
namespace {

using Find = Recovery::Find;

/// How many cached blank points a read hit-tests again, so that nothing is missed for ever.
constexpr size_t k_rechecks = 2;
constexpr size_t k_rechecks_waiting = 16;

/// A change can push or reveal things this far above and below itself.
constexpr double k_change_margin = 24;

Node cleaned(Node hit) {
  Tree alone;
  hit.end = 0;
  hit.recovered = true;
  alone.add(std::move(hit), -1);
  alone.finish();
  return std::move(alone.nodes[0]);
}

/// A hit test returns a bare container where there is no element, so containers are ignored.
bool is_outline_element(const Node& hit) {
  const bool container = hit.role >= Role::list && hit.role < Role::group;
  return !hit.frame.empty() && !container && (hit.touchable() || hit.role == Role::progress || !hit.label.empty());
}

/// The hit tests of one read.
class HitTestRun {
 public:
  HitTestRun(const Tree& tree, const std::vector<Place>& places, const HitTest& hit_test, int budget)
      : m_tree(tree), m_places(places), m_hit_test(hit_test), m_budget(budget) {}

  std::vector<Find> finds;
  std::vector<Point> blanks;
  int probes = 0;

  bool out_of_budget() const { return probes >= m_budget; }

  Result<> ask(Point point) {
    ++probes;
    std::optional<Node> answer = TRY(m_hit_test(point));
    Node hit = answer ? cleaned(*std::move(answer)) : Node{};
    if (!is_outline_element(hit) || !hit.frame.overlaps(m_tree.screen) || has(hit) || tree_has(hit)) {
      blanks.push_back(point);
    } else {
      finds.push_back({std::move(hit), point});
    }
    return {};
  }

  bool has(const Node& element) const {
    return std::ranges::any_of(finds, [&](const Find& find) { return is_same_element(find.element, element); });
  }

  /// Whether the element was found with the same label and the same frame.
  bool has_unchanged(const Node& element) const {
    return std::ranges::any_of(finds, [&](const Find& find) {
      return find.element.label == element.label && frames_agree(find.element.frame, element.frame);
    });
  }

 private:
  bool tree_has(const Node& hit) const {
    for (int i = 0; i < m_tree.size(); ++i) {
      if (m_places[i].sight != Sight::hidden && is_same_element(m_tree.nodes[i], hit)) {
        return true;
      }
    }
    return false;
  }

  const Tree& m_tree;
  const std::vector<Place>& m_places;
  const HitTest& m_hit_test;
  int m_budget;
};

/// Where a scroll has moved a point; nothing if that is out of view.
std::optional<Point> scrolled_point(Point point, const TreeChange& drift, const Overlays& overlays) {
  const auto in_content = [&](Point one) { return drift.scroller.contains(one) && !overlays.in_bar(one); };
  const Point there = in_content(point) ? point + drift.shift : point;
  return in_content(point) == in_content(there) ? std::optional(there) : std::nullopt;
}

/// The cached blank points that are still valid after the change in the tree.
std::vector<Point> trusted_blanks(const std::vector<Point>& blanks, const TreeChange& drift, const Overlays& overlays,
                                  Recheck doubt) {
  // Input that changed nothing in the tree has most likely changed something outside it.
  if (doubt == Recheck::all || drift.other_screen || (doubt == Recheck::after_input && drift.none())) {
    return {};
  }
  const bool doubt_bars = doubt == Recheck::after_input && drift.scroller.empty();
  std::vector<Point> trusted;
  for (const Point blank : blanks) {
    const std::optional<Point> point = scrolled_point(blank, drift, overlays);
    const auto near = [&](const Rect& change) { return change.inset(-k_change_margin).contains(*point); };
    if (point && !(doubt_bars && overlays.in_bar(*point)) && std::ranges::none_of(drift.changed, near)) {
      trusted.push_back(*point);
    }
  }
  return trusted;
}

/// Hit-tests a cached element at its centre, where a tap would go, and failing that where it was hit before. After a
/// scroll it may have moved with the content, or float above it. False if the element has changed or gone.
Result<bool> confirm(HitTestRun& run, const Find& old, const TreeChange& drift, const Overlays& overlays) {
  const bool in_scroller = drift.scroller.contains(old.at) && !overlays.in_bar(old.at);
  std::vector<Point> shifts{Point{}};
  if (in_scroller) {
    shifts.insert(shifts.begin(), drift.shift);
  }
  bool in_view = true;
  for (const Point shift : shifts) {
    Node expected = old.element;
    expected.frame = expected.frame.moved(shift);
    const Rect part = overlays.clear_part(in_scroller ? expected.frame.intersect(drift.scroller) : expected.frame);
    const bool gone = part.empty() || (in_scroller && overlays.in_bar(part.centre()));
    in_view = in_view && !gone;
    for (const Point point : {part.centre(), old.at + shift}) {
      const bool asked = std::ranges::count(run.blanks, point) + std::ranges::count(run.finds, point, &Find::at) > 0;
      if (!gone && !asked && part.contains(point) && !overlays.in_keyboard(point) && !run.has(expected) &&
          !run.out_of_budget()) {
        TRY(run.ask(point));
      }
    }
    if (run.has(expected)) {
      return run.has_unchanged(expected);
    }
  }
  return !in_view;
}

/// Hit-tests every point of the plan. False if the budget runs out first.
Result<bool> explore(HitTestRun& run, ProbePlan& plan) {
  for (size_t found = 0;;) {
    for (; found < run.finds.size(); ++found) {
      plan.learn(run.finds[found].element);
    }
    const std::optional<Point> point = plan.next();
    if (!point || run.out_of_budget()) {
      return !point;
    }
    TRY(run.ask(*point));
  }
}

}  // namespace

Result<ProbeStats> Recovery::recover(Tree& tree, const HitTest& hit_test, const ProbeTuning& tuning, Recheck doubt) {
  if (tuning.max_probes == 0 || tree.nodes.empty()) {
    return ProbeStats{};
  }
  const std::vector<Place> places = locate_nodes(tree);
  const Overlays overlays(tree, places);
  std::vector<Landmark> landmarks = landmarks_of(tree, places);
  const TreeChange drift = tree_change_between(m_landmarks, landmarks);
  std::vector<Point> blanks = trusted_blanks(m_blanks, drift, overlays, doubt);

  HitTestRun run(tree, places, hit_test, tuning.max_probes);
  for (const Find& old : m_finds) {
    if (!TRY(confirm(run, old, drift, overlays))) {  // Then the rest of its container may have changed too.
      const int host = host_of(tree, places, old.element.frame);
      std::erase_if(blanks, [&](Point blank) { return host < 0 || tree.nodes[host].frame.contains(blank); });
    }
  }
  // Blank points that are dropped here are hit-tested again if the plan still proposes them.
  const size_t rechecks = m_cut_short || !drift.none() ? 0
                          : doubt == Recheck::waiting  ? k_rechecks_waiting
                                                       : k_rechecks;
  blanks.erase(blanks.begin(), blanks.begin() + std::min(rechecks, blanks.size()));

  std::vector<Point> asked = blanks;
  std::ranges::copy(run.blanks, std::back_inserter(asked));
  const auto confirming_blanks = std::ssize(run.blanks);
  ProbePlan plan(tree, places, overlays, tuning, std::move(asked));
  const bool finished = TRY(explore(run, plan));
  blanks.insert(blanks.end(), run.blanks.begin() + confirming_blanks, run.blanks.end());

  ProbeStats probed{run.probes, !finished};
  std::vector<Node> elements;
  for (const Find& find : run.finds) {
    elements.push_back(find.element);
    probed.may_be_moving = probed.may_be_moving || std::ranges::none_of(m_finds, [&](const Find& old) {
                             return frames_agree(old.element.frame, find.element.frame);
                           });
  }
  merge_into_tree(tree, places, std::move(elements));
  m_landmarks = std::move(landmarks);
  m_finds = std::move(run.finds);
  m_blanks = std::move(blanks);
  m_cut_short = !finished;
  return probed;
}

}  // namespace tapsight
