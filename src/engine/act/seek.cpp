#include "engine/act/seek.hpp"

#include "base/text.hpp"
#include "screen/layout/scrollers.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

/// A target nearer than this many pages is reached just as fast by scrolling page by page.
constexpr double k_min_pages_to_skip = 3;
constexpr Millis k_skip_timeout = 60s;

/// Estimates the distance to a label such as "Row 5000", if the similar labels in view are numbered in even steps.
std::optional<double> distance_by_numbers(const Screen& screen, int scroller, Axis axis, const Target& target) {
  const std::optional<double> wanted_number = sole_number(target.text);
  if (!wanted_number || (target.kind != Target::Kind::label && target.kind != Target::Kind::label_contains)) {
    return std::nullopt;
  }
  const std::string letters = alphanumerics(without_digits(target.text));
  std::vector<std::pair<double, double>> rows;  // Each row's position and number.
  for (const Entry& entry : screen.entries) {
    if (!screen.visible(entry) || !screen.tree.contains(scroller, entry.node)) {
      continue;
    }
    std::vector<std::string> texts = entry.texts;
    texts.push_back(entry.label);
    for (const std::string& text : texts) {
      if (const auto number = alphanumerics(without_digits(text)) == letters ? sole_number(text) : std::nullopt) {
        rows.emplace_back(screen.node(entry).frame.centre().along(axis), *number);
      }
    }
  }
  std::ranges::sort(rows);
  if (rows.size() < 3 || rows.back().first - rows.front().first < 1) {
    return std::nullopt;
  }
  const double step = rows[1].second - rows[0].second;
  const auto uneven = [&](const auto& one, const auto& next) { return next.second - one.second != step; };
  if (step == 0 || std::ranges::adjacent_find(rows, uneven) != rows.end()) {
    return std::nullopt;
  }
  const double distance_per_number =
      (rows.back().first - rows.front().first) / (rows.back().second - rows.front().second);
  return rows.front().first + (*wanted_number - rows.front().second) * distance_per_number -
         screen.places[scroller].visible.centre().along(axis);
}

/// Measures the distance to the target in the whole tree, which has it unless the page's list is virtualized.
Result<std::optional<double>> distance_in_tree(Session& session, const Scrolled& scrolled, Axis axis,
                                               const Target& target) {
  const Node& scroller = scrolled.view.screen.tree.nodes[scrolled.scroller];
  if (!scroller.origin.web || !scroller.position ||
      scroller.position->limit.along(axis) < 10 * scroller.frame.extent(axis)) {
    return std::nullopt;
  }
  const Screen whole = TRY(session.look({request_for(target, true), 0ms})).screen;
  const std::vector<Entry> matches = matching_entries(session, whole, target);
  const int container = matches.size() == 1 ? whole.places[matches[0].node].scroller : -1;
  if (container < 0 || whole.tree.nodes[container].handle != scroller.handle) {
    return std::nullopt;
  }
  return whole.node(matches[0]).frame.centre().along(axis) - whole.places[container].visible.centre().along(axis);
}

/// A hint for the error if some label contains the target's text; otherwise empty.
std::string partial_match_hint(const Screen& screen, const Target& target) {
  const auto container = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    return target.kind == Target::Kind::label &&
           fold_case(entry.label).find(fold_case(target.spelling)) != std::string::npos;
  });
  return container == screen.entries.end()
             ? ""
             : fmt::format("a label must match in full, as {} would", quote(cut(container->label, 60)));
}

/// Scrolls quickly to within a page of the target, if its distance can be determined.
Result<Scrolled> skip_towards(Session& session, Scrolled scrolled, Axis axis, int sign, const Target& target,
                              double limit) {
  const ReadRequest request = request_for(target, false);
  std::optional<double> distance = distance_by_numbers(scrolled.view.screen, scrolled.scroller, axis, target);
  const bool has_numbered_rows = distance.has_value();
  if (!has_numbered_rows) {
    distance = TRY(distance_in_tree(session, scrolled, axis, target));
  }
  const double page = page_distance(scrolled.view.screen, scrolled.scroller, axis);
  double fling_length = 0;
  const Instant deadline = after(k_skip_timeout);
  for (int skips = 0; distance && !passed(deadline); ++skips) {
    // Stop a page short, so that the remaining scroll is in the requested direction.
    const double ahead = std::min(*distance * sign - page, limit - std::abs(scrolled.moved));
    const bool overshot = skips > 0 && *distance * sign < -page / 2;
    if (!overshot && (ahead < page * (skips == 0 ? k_min_pages_to_skip : 1) || scrolled.at_end)) {
      break;
    }
    const bool measured = scrolled.view.screen.tree.nodes[scrolled.scroller].position.has_value();
    int flings = 0;
    if (!measured && std::abs(ahead) >= std::max(fling_length, page * 8)) {
      // The first fling measures how far one fling goes.
      flings = fling_length == 0 ? 1 : std::min(40, static_cast<int>(std::abs(ahead) / fling_length));
    }
    Scrolled step = TRY(
        flings > 0 ? fling(session, std::move(scrolled.view), scrolled.scroller, axis, ahead * sign, flings, request)
                   : scroll_by(session, std::move(scrolled.view), scrolled.scroller, axis, ahead * sign, request));
    const std::optional<double> remaining =
        has_numbered_rows ? distance_by_numbers(step.view.screen, step.scroller, axis, target) : std::nullopt;
    if (flings > 0) {
      step.moved = *distance - remaining.value_or(*distance);
      fling_length = std::abs(step.moved) / flings;
    }
    step.at_end = !overshot && (step.at_end || std::abs(step.moved) < 1);
    step.moved += scrolled.moved;
    step.measured = step.measured && scrolled.measured;
    scrolled = std::move(step);
    distance = remaining;
  }
  return scrolled;
}

}  // namespace

Result<Scrolled> scroll_until(Session& session, View view, int scroller, Axis axis, int sign, const Target& target,
                              double limit, const EntryFinder& find) {
  const ReadRequest request = request_for(target, false);
  Scrolled scrolled{.view = std::move(view), .scroller = scroller};
  std::string label_hint;
  bool has_skipped = false;
  for (Instant deadline = after(k_scroll_timeout);;) {
    const Screen& screen = scrolled.view.screen;
    if (label_hint.empty()) {
      label_hint = partial_match_hint(screen, target);
    }
    const std::vector<Entry> matches = find ? find(screen) : matching_entries(session, screen, target);
    record_durable_target(session, screen, target);
    const bool is_visible = !matches.empty() && screen.visible(matches[0]);
    if (!is_visible && !has_skipped) {
      has_skipped = true;
      scrolled = TRY(skip_towards(session, std::move(scrolled), axis, sign, target, limit));
      deadline = after(k_scroll_timeout);
      continue;
    }
    double distance = sign * std::min(page_distance(screen, scrolled.scroller, axis), limit - std::abs(scrolled.moved));
    if (is_visible) {
      // A partly visible target is scrolled fully into view.
      const Rect& frame = screen.node(matches[0]).frame;
      const Rect area = uncovered_area(screen, scrolled.scroller);
      distance = sign > 0 ? frame.end(axis) - area.end(axis) : frame.start(axis) - area.start(axis);
      if (distance * sign < 1 || scrolled.at_end || frame.extent(axis) > area.extent(axis) ||
          !screen.tree.contains(scrolled.scroller, matches[0].node)) {
        return scrolled;
      }
    }
    const std::string message =
        fmt::format("{} did not appear in {} of scrolling", target.name(), rounded(std::abs(scrolled.moved)));
    if (scrolled.is_loading) {
      return fail(Code::timeout, message + ", and the list is still loading", "run the command again to go on");
    }
    if (scrolled.at_end || std::abs(distance) < 1) {
      const char* ending = scrolled.at_end ? ", which reached the end" : "";
      return fail(Code::not_found, message + ending,
                  label_hint.empty() ? "try the other direction, or: tapsight find TEXT" : label_hint);
    }
    if (passed(deadline)) {
      return fail(Code::timeout, message, label_hint.empty() ? "run the command again to go on" : label_hint);
    }
    Scrolled step = TRY(scroll_by(session, std::move(scrolled.view), scrolled.scroller, axis, distance, request));
    step.at_end = step.at_end || (!is_visible && std::abs(step.moved) < 1 && !step.is_loading && !step.has_grown);
    step.moved += scrolled.moved;
    step.measured = step.measured && scrolled.measured;
    scrolled = std::move(step);
    if (is_visible) {
      return scrolled;
    }
  }
}

}  // namespace tapsight
