#include "engine/recovery.hpp"

#include <algorithm>

#include "engine/graft.hpp"
#include "screen/visibility.hpp"

namespace tapsight {
namespace {

using Find = Recovery::Find;

/// How many old blanks a read asks about again, so that nothing stays unseen for good.
constexpr size_t k_rechecks = 2;
constexpr size_t k_rechecks_waiting = 16;

/// A change can push or reveal things this far above and below itself.
constexpr double k_reach_of_change = 24;

Node cleaned(Node hit) {
  Tree alone;
  hit.end = 0;
  hit.recovered = true;
  alone.add(std::move(hit), -1);
  alone.finish();
  return std::move(alone.nodes[0]);
}

/// A bare container is what a hit test gives where there is nothing else.
bool is_worth_a_line(const Node& hit) {
  const bool container = hit.role >= Role::list && hit.role < Role::group;
  return !hit.frame.empty() && !container && (hit.touchable() || hit.role == Role::progress || !hit.label.empty());
}

/// The hit tests of one read.
class Survey {
 public:
  Survey(const Tree& tree, const std::vector<Place>& places, const HitTest& hit_test, int budget)
      : m_tree(tree), m_places(places), m_hit_test(hit_test), m_budget(budget) {}

  std::vector<Find> finds;
  std::vector<Point> blanks;
  int probes = 0;

  bool spent() const { return probes >= m_budget; }

  Result<> ask(Point point) {
    ++probes;
    std::optional<Node> answer = TRY(m_hit_test(point));
    Node hit = answer ? cleaned(*std::move(answer)) : Node{};
    if (!is_worth_a_line(hit) || !hit.frame.overlaps(m_tree.screen) || has(hit) || tree_has(hit)) {
      blanks.push_back(point);
    } else {
      finds.push_back({std::move(hit), point});
    }
    return {};
  }

  bool has(const Node& element) const {
    return std::ranges::any_of(finds, [&](const Find& find) { return is_same_element(find.element, element); });
  }

  /// With the same name, in the same place.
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

/// Where a scroll has taken a point; nothing if out of view.
std::optional<Point> carried(Point point, const Drift& drift, const Fixtures& fixtures) {
  const auto in_content = [&](Point one) { return drift.scroller.contains(one) && !fixtures.in_bar(one); };
  const Point there = in_content(point) ? point + drift.shift : point;
  return in_content(point) == in_content(there) ? std::optional(there) : std::nullopt;
}

/// The old blanks that the change in the tree gives no cause to doubt.
std::vector<Point> trusted_blanks(const std::vector<Point>& blanks, const Drift& drift, const Fixtures& fixtures,
                                  Doubt doubt) {
  // Input that changed nothing in the tree has most likely changed something outside it.
  if (doubt == Doubt::all || drift.other_screen || (doubt == Doubt::after_input && drift.none())) {
    return {};
  }
  const bool doubt_bars = doubt == Doubt::after_input && drift.scroller.empty();
  std::vector<Point> trusted;
  for (const Point blank : blanks) {
    const std::optional<Point> point = carried(blank, drift, fixtures);
    const auto near = [&](const Rect& change) { return change.inset(-k_reach_of_change).contains(*point); };
    if (point && !(doubt_bars && fixtures.in_bar(*point)) && std::ranges::none_of(drift.changed, near)) {
      trusted.push_back(*point);
    }
  }
  return trusted;
}

/// Looks for an old find at its middle, which is where a tap would go, and failing that where it was hit before.
/// After a scroll it may have been carried along, or float above the content. False if it is not as it was.
Result<bool> confirm(Survey& survey, const Find& old, const Drift& drift, const Fixtures& fixtures) {
  const bool rides = drift.scroller.contains(old.at) && !fixtures.in_bar(old.at);
  std::vector<Point> shifts{Point{}};
  if (rides) {
    shifts.insert(shifts.begin(), drift.shift);
  }
  bool in_view = true;
  for (const Point shift : shifts) {
    Node expected = old.element;
    expected.frame = expected.frame.moved(shift);
    const Rect part = fixtures.clear_part(rides ? expected.frame.intersect(drift.scroller) : expected.frame);
    const bool gone = part.empty() || (rides && fixtures.in_bar(part.centre()));
    in_view = in_view && !gone;
    for (const Point point : {part.centre(), old.at + shift}) {
      const bool asked =
          std::ranges::count(survey.blanks, point) + std::ranges::count(survey.finds, point, &Find::at) > 0;
      if (!gone && !asked && part.contains(point) && !fixtures.in_keyboard(point) && !survey.has(expected) &&
          !survey.spent()) {
        TRY(survey.ask(point));
      }
    }
    if (survey.has(expected)) {
      return survey.has_unchanged(expected);
    }
  }
  return !in_view;
}

/// Follows the plan to its end. False if the budget ends first.
Result<bool> explore(Survey& survey, ProbePlan& plan) {
  for (size_t found = 0;;) {
    for (; found < survey.finds.size(); ++found) {
      plan.learn(survey.finds[found].element);
    }
    const std::optional<Point> point = plan.next();
    if (!point || survey.spent()) {
      return !point;
    }
    TRY(survey.ask(*point));
  }
}

}  // namespace

Result<Probed> Recovery::recover(Tree& tree, const HitTest& hit_test, const ProbeTuning& tuning, Doubt doubt) {
  if (tuning.max_probes == 0 || tree.nodes.empty()) {
    return Probed{};
  }
  const std::vector<Place> places = locate_nodes(tree);
  const Fixtures fixtures(tree, places);
  std::vector<Landmark> landmarks = landmarks_of(tree, places);
  const Drift drift = drift_between(m_landmarks, landmarks);
  std::vector<Point> blanks = trusted_blanks(m_blanks, drift, fixtures, doubt);

  Survey survey(tree, places, hit_test, tuning.max_probes);
  for (const Find& old : m_finds) {
    if (!TRY(confirm(survey, old, drift, fixtures))) {  // Then the rest of its container may have changed too.
      const int host = host_of(tree, places, old.element.frame);
      std::erase_if(blanks, [&](Point blank) { return host < 0 || tree.nodes[host].frame.contains(blank); });
    }
  }
  // Blanks that are forgotten are asked about again if the plan still wants them.
  const size_t rechecks = m_cut_short || !drift.none() ? 0 : doubt == Doubt::waiting ? k_rechecks_waiting : k_rechecks;
  blanks.erase(blanks.begin(), blanks.begin() + std::min(rechecks, blanks.size()));

  std::vector<Point> asked = blanks;
  std::ranges::copy(survey.blanks, std::back_inserter(asked));
  const auto confirming_blanks = std::ssize(survey.blanks);
  ProbePlan plan(tree, places, fixtures, tuning, std::move(asked));
  const bool finished = TRY(explore(survey, plan));
  blanks.insert(blanks.end(), survey.blanks.begin() + confirming_blanks, survey.blanks.end());

  Probed probed{survey.probes, !finished};
  std::vector<Node> elements;
  for (const Find& find : survey.finds) {
    elements.push_back(find.element);
    probed.news = probed.news || std::ranges::none_of(m_finds, [&](const Find& old) {
                    return frames_agree(old.element.frame, find.element.frame);
                  });
  }
  graft(tree, places, std::move(elements));
  m_landmarks = std::move(landmarks);
  m_finds = std::move(survey.finds);
  m_blanks = std::move(blanks);
  m_cut_short = !finished;
  return probed;
}

}  // namespace tapsight
