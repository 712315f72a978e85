#include "engine/recover/recovery.hpp"

#include <algorithm>
#include <set>

#include "engine/recover/merge.hpp"
#include "screen/layout/visibility.hpp"

namespace tapsight {
namespace {

using Hit = Recovery::Hit;

/// How many cached blank points a read hit-tests again, so that nothing is missed for ever.
constexpr size_t k_rechecks = 1;
constexpr size_t k_rechecks_waiting = 16;

/// A read may spend this long for each hit test that it is allowed: 2 s by default.
constexpr std::chrono::microseconds k_time_per_probe{6667};
constexpr int k_max_failures = 3;
constexpr size_t k_screens_remembered = 12;

/// A bar's buttons begin within this distance of one of its ends.
constexpr double k_bar_end_width = 44;

/// A change can push or reveal things this far above and below itself.
constexpr double k_change_margin = 24;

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

  std::vector<Hit> hits;
  std::vector<Point> blanks;
  int probes = 0;
  int failures = 0;
  std::string failure;

  bool out_of_budget() const { return probes >= m_budget || failures >= k_max_failures; }

  Result<> probe(Point point) {
    ++probes;
    Result<std::optional<Node>> result = m_hit_test(point);
    if (!result && result.error().code == Code::device_unavailable) {  // The point is tried again on the next read.
      ++failures;
      failure = result.error().message;
      return {};
    }
    std::optional<Node> answer = TRY(std::move(result));
    Node hit = answer ? normalized_hit(*std::move(answer)) : Node{};
    if (!is_outline_element(hit) || !hit.frame.overlaps(m_tree.screen) || has(hit) || tree_has(hit)) {
      blanks.push_back(point);
    } else {
      hits.push_back({std::move(hit), point});
    }
    return {};
  }

  bool has(const Node& element) const {
    return std::ranges::any_of(hits, [&](const Hit& hit) { return is_same_element(hit.element, element); });
  }

  /// Whether the element was found with the same label and the same frame.
  bool has_unchanged(const Node& element) const {
    return std::ranges::any_of(hits, [&](const Hit& hit) {
      return hit.element.label == element.label && frames_agree(hit.element.frame, element.frame);
    });
  }

 private:
  bool tree_has(const Node& hit) const {
    for (int i = 0; i < m_tree.size(); ++i) {
      if (m_places[i].visibility != Visibility::hidden && is_same_element(m_tree.nodes[i], hit)) {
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

/// Where a scroll has moved a point; nullopt if that is out of view.
std::optional<Point> scrolled_point(Point point, const TreeChange& change, const Overlays& overlays) {
  const auto in_content = [&](Point one) { return change.scroller.contains(one) && !overlays.in_bar(one); };
  const Point there = in_content(point) ? point + change.shift : point;
  return in_content(point) == in_content(there) ? std::optional(there) : std::nullopt;
}

/// The cached blank points that are still valid after the change in the tree.
std::vector<Point> trusted_blanks(const std::vector<Point>& blanks, const TreeChange& change, const Overlays& overlays,
                                  Recheck recheck) {
  std::vector<Point> trusted;
  for (const Point blank : blanks) {
    const std::optional<Point> point = scrolled_point(blank, change, overlays);
    const auto near = [&](const Rect& frame) { return frame.inset(-k_change_margin).contains(*point); };
    if (point && std::ranges::none_of(change.changed, near)) {
      trusted.push_back(*point);
    }
  }
  // Input may have added a button to a bar, so one point at each end of a bar is tested again.
  const Rect& screen = overlays.screen;
  std::set<std::pair<bool, bool>> corners;
  std::erase_if(trusted, [&](Point blank) {
    return recheck == Recheck::after_input && change.scroller.empty() && overlays.in_bar(blank) &&
           std::min(blank.x - screen.x, screen.right() - blank.x) < k_bar_end_width &&
           corners.emplace(blank.x < screen.centre().x, blank.y < screen.centre().y).second;
  });
  return trusted;
}

/// Hit-tests a cached element at its centre, where a tap would go, and failing that where it was hit before. After a
/// scroll it may have moved with the content, or float above it. False if the element has changed or gone.
Result<bool> confirm(HitTestRun& run, const Hit& old, const TreeChange& change, const Overlays& overlays) {
  const bool in_scroller = change.scroller.contains(old.at) && !overlays.in_bar(old.at);
  std::vector<Point> shifts{Point{}};
  if (in_scroller) {
    shifts.insert(shifts.begin(), change.shift);
  }
  bool in_view = true;
  for (const Point shift : shifts) {
    Node expected = old.element;
    expected.frame = expected.frame.moved(shift);
    const Rect part = overlays.uncovered_part(in_scroller ? expected.frame.intersect(change.scroller) : expected.frame);
    const bool gone = part.empty() || (in_scroller && overlays.in_bar(part.centre()));
    in_view = in_view && !gone;
    for (const Point point : {part.centre(), old.at + shift}) {
      const bool tested = std::ranges::count(run.blanks, point) + std::ranges::count(run.hits, point, &Hit::at) > 0;
      if (!gone && !tested && part.contains(point) && !overlays.in_keyboard(point) && !run.has(expected) &&
          !run.out_of_budget()) {
        TRY(run.probe(point));
      }
    }
    if (run.has(expected)) {
      return run.has_unchanged(expected);
    }
  }
  return !in_view;
}

/// Hit-tests every point of the plan. False if the budget runs out first.
Result<bool> explore(HitTestRun& run, ProbePlan& plan, Instant deadline) {
  for (size_t found = 0;;) {
    for (; found < run.hits.size(); ++found) {
      plan.learn(run.hits[found].element);
    }
    const std::optional<Point> point = plan.next();
    if (!point || run.out_of_budget() || passed(deadline)) {
      return !point;
    }
    TRY(run.probe(*point));
  }
}

}  // namespace

/// If the tree is of a screen that was searched earlier, loads that screen's cache into `cache`. Returns how the tree
/// differs from `cache`.
TreeChange Recovery::recall_screen(const std::vector<Landmark>& landmarks, ScreenCache& cache) {
  TreeChange change = tree_change_between(cache.landmarks, landmarks);
  if (!change.other_screen) {
    return change;
  }
  m_earlier.insert(m_earlier.begin(), cache);
  m_earlier.resize(std::min(m_earlier.size(), k_screens_remembered));
  for (auto earlier = m_earlier.begin(); earlier != m_earlier.end(); ++earlier) {
    if (TreeChange since = tree_change_between(earlier->landmarks, landmarks); !since.other_screen) {
      cache = std::move(*earlier);
      m_earlier.erase(earlier);
      return since;
    }
  }
  return change;
}

Result<ProbeStats> Recovery::recover(Tree& tree, const HitTest& hit_test, const ProbeTuning& tuning, Recheck recheck) {
  if (tuning.max_probes == 0 || tree.nodes.empty()) {
    return ProbeStats{};
  }
  const Instant deadline = Clock::now() + k_time_per_probe * tuning.max_probes;
  const std::vector<Place> places = compute_places(tree);
  const Overlays overlays(tree, places);
  std::vector<Landmark> landmarks = landmarks_of(tree, places);
  const bool unchanged = tree_change_between(m_last.landmarks, landmarks).none();
  ScreenCache cache = m_last;
  const TreeChange change = recall_screen(landmarks, cache);
  // Input that changed nothing in the tree has most likely changed something outside it. A search that ran out of
  // time goes on, since it could never end if it began again.
  const bool start_over = recheck == Recheck::all ? !m_was_cut_short : recheck == Recheck::after_input && unchanged;
  std::vector<Point> blanks = start_over || change.other_screen
                                  ? std::vector<Point>()
                                  : trusted_blanks(cache.blanks, change, overlays, recheck);

  HitTestRun run(tree, places, hit_test, tuning.max_probes);
  // With no input and no change, only one cached element is confirmed: a different one on each read.
  bool trusts_hits = unchanged && recheck <= Recheck::sample;
  size_t confirmed = 0;
  for (; confirmed < cache.hits.size() && !(trusts_hits && (confirmed > 0 || recheck == Recheck::none)); ++confirmed) {
    const Hit& old = cache.hits[confirmed];
    if (!TRY(confirm(run, old, change, overlays))) {  // The rest of its container may have changed too.
      trusts_hits = false;
      const int parent = find_parent(tree, places, old.element.frame);
      std::erase_if(blanks, [&](Point blank) { return parent < 0 || tree.nodes[parent].frame.contains(blank); });
    }
  }
  cache.hits.erase(cache.hits.begin(), cache.hits.begin() + static_cast<ptrdiff_t>(confirmed));
  std::erase_if(cache.hits, [&](const Hit& old) { return run.has(old.element); });
  run.hits.insert(run.hits.begin(), cache.hits.begin(), cache.hits.end());
  // Blank points that are dropped here are hit-tested again if the plan still proposes them.
  if (!m_was_cut_short && unchanged && recheck != Recheck::none) {
    const size_t rechecks = recheck == Recheck::waiting ? k_rechecks_waiting : k_rechecks;
    blanks.erase(blanks.begin(), blanks.begin() + std::min(rechecks, blanks.size()));
  }

  std::vector<Point> tested = blanks;
  std::ranges::copy(run.blanks, std::back_inserter(tested));
  const auto blanks_before_search = std::ssize(run.blanks);
  ProbePlan plan(tree, places, overlays, tuning, std::move(tested));
  const bool finished = TRY(explore(run, plan, deadline)) && run.failures == 0;
  blanks.insert(blanks.end(), run.blanks.begin() + blanks_before_search, run.blanks.end());

  ProbeStats probed{.probes = run.probes, .cut_short = !finished, .failure = run.failure};
  std::vector<Node> elements;
  for (const Hit& hit : run.hits) {
    elements.push_back(hit.element);
    probed.may_be_moving = probed.may_be_moving || std::ranges::none_of(m_last.hits, [&](const Hit& old) {
                             return frames_agree(old.element.frame, hit.element.frame);
                           });
  }
  merge_into_tree(tree, places, std::move(elements));
  m_last = {std::move(landmarks), std::move(blanks), std::move(run.hits)};
  m_was_cut_short = !finished;
  return probed;
}

}  // namespace tapsight
