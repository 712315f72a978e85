#include "base/text.hpp"
#include "commands/pace.hpp"
#include "commands/table.hpp"
#include "commands/targets.hpp"
#include "engine/aim.hpp"
#include "engine/seek.hpp"
#include "gesture/paths.hpp"
#include "screen/scrollers.hpp"

namespace tapsight {
namespace {

/// A swipe keeps clear of the edges, where the system has gestures of its own.
constexpr double k_swipeable_share = 0.9;

struct Direction {
  Axis axis = Axis::y;
  int sign = 1;
  std::optional<Length> distance;
  bool percent = false;

  /// `extent` is that of what is scrolled or swiped.
  std::optional<double> length(const Tree& tree, double extent) const {
    return distance ? std::optional(percent ? distance->amount * extent / 100 : distance->in_units(tree))
                    : std::nullopt;
  }
};

Result<Direction> take_direction(Arguments& arguments) {
  const size_t index = TRY(arguments.need_choice("a DIRECTION", {"up", "down", "left", "right"}));
  Direction direction{index < 2 ? Axis::y : Axis::x, index % 2 == 0 ? -1 : 1};
  if (const std::optional<std::string> word = arguments.take_word()) {
    direction.percent = word->ends_with('%');
    direction.distance = parse_length(word->substr(0, word->size() - (direction.percent ? 1 : 0)));
    if (!direction.distance || direction.distance->amount <= 0) {
      return arguments.misuse(fmt::format("the DISTANCE must be a number above 0, not {}", quote(*word)));
    }
  }
  return direction;
}

struct ScrollOrder {
  Direction direction;
  std::optional<Target> inside;
  std::optional<Target> until;
  bool to_end = false;
  AnswerOptions options;
};

/// The screen before any scrolling, and the scroller that is meant; -1 if nothing scrolls that way.
Result<Scrolled> find_scroller(Session& session, const ScrollOrder& order) {
  const Axis axis = order.direction.axis;
  if (!order.inside) {
    View view = TRY(session.look({order.until ? request_for(*order.until, false) : ReadRequest{}, k_aiming_time}));
    const int scroller = likeliest_scroller(view.screen, axis);
    return Scrolled{.view = std::move(view), .scroller = scroller};
  }
  Found found = TRY(aim(session, *order.inside, {.may_be_disabled = true}));
  const Screen& screen = found.view.screen;
  int scroller =
      order.inside->kind == Target::Kind::point ? innermost_scroller_at(screen, found.entry.tap) : found.entry.node;
  if (scroller >= 0 && !scrolls_along(screen, scroller, axis)) {
    // A wrapper or a frame stands for the scroller inside it, and anything else for the one around it.
    const int inner = likeliest_scroller(screen, axis, scroller);
    scroller = inner >= 0 ? inner : screen.places[scroller].scroller;
  }
  while (scroller >= 0 && !scrolls_along(screen, scroller, axis)) {
    scroller = screen.places[scroller].scroller;
  }
  return Scrolled{.view = std::move(found.view), .scroller = scroller};
}

Result<Reply> do_scroll(Session& session, const ScrollOrder& order) {
  const Direction& way = order.direction;
  Scrolled done = TRY(find_scroller(session, order));
  const Screen& screen = done.view.screen;
  const bool scrolls = done.scroller >= 0;
  const double distance =
      !scrolls ? 1e9
               : way.length(screen.tree, screen.places[done.scroller].visible.extent(way.axis))
                     .value_or(order.until || order.to_end ? 1e9 : page_distance(screen, done.scroller, way.axis));
  if (scrolls) {
    done = TRY(order.until ? scroll_until(session, std::move(done.view), done.scroller, way.axis, way.sign,
                                          *order.until, distance)
                           : scroll_by(session, std::move(done.view), done.scroller, way.axis, way.sign * distance));
  } else if (order.until) {
    const std::vector<Entry> matches = match_in(session, screen, *order.until);
    if (matches.empty() || !screen.visible(matches[0])) {
      return fail(Code::not_found,
                  fmt::format("{} is not on screen, and nothing scrolls that way", order.until->name()), "tapsight ui");
    }
  }
  const int moved = rounded(done.moved * way.sign);
  const bool missed = !order.until && std::abs(moved - distance) > 1.5;
  const std::string why = !scrolls       ? ": nothing here scrolls that way (to turn pages, use swipe)"
                          : done.at_end  ? ", reached the end"
                          : order.to_end ? ", and has not reached the end: it may load more without one"
                          : missed       ? fmt::format(" of {}: the content did not follow exactly", rounded(distance))
                                         : "";
  const std::string lead = fmt::format("moved {}{}", moved, why);
  Reply reply =
      action_reply(answer_with(session, done.view, order.options), order.options, lead,
                   {{"moved", rounded_json(on_axis(way.axis, done.moved))}, {"end", done.at_end || !scrolls}});
  reply.text = order.options.quiet ? lead : reply.text;
  return reply;
}

Result<Work> plan_scroll(Arguments& arguments) {
  ScrollOrder order;
  order.direction = TRY(take_direction(arguments));
  order.inside = TRY(target_in_option(arguments, "--in"));
  order.until = TRY(target_in_option(arguments, "--until"));
  order.to_end = arguments.has("--to-end");
  if (order.to_end && (order.until || order.direction.distance)) {
    return arguments.misuse("--to-end takes no DISTANCE and no --until");
  }
  order.options = TRY(read_answer_options(arguments));
  return [order](Session& session) { return do_scroll(session, order); };
}

Result<Reply> swipe_between(Session& session, Point from, Point to, Millis usual, const Pace& pace) {
  const double length = (to - from).length();
  const Millis duration = pace.time_for(length).value_or(usual);
  TRY(session.touch(lines_path({{from, to}}, duration, pace.steps_for(length).value_or(smooth_steps(duration)))));
  return Reply{
      "",
      {{"coordinates",
        {{"startX", rounded(from.x)}, {"startY", rounded(from.y)}, {"endX", rounded(to.x)}, {"endY", rounded(to.y)}}}}};
}

Result<Work> plan_swipe(Arguments& arguments) {
  const Millis duration = std::max(16ms, TRY(arguments.duration("--duration", 300ms, k_longest_gesture)));
  const Pace pace = TRY(Pace::from(arguments));
  if (const std::optional<TypedPoint> from = arguments.words.empty() ? std::nullopt : parse_point(arguments.words[0])) {
    TRY(arguments.refuse({"--in"}, "to a swipe between two points"));
    arguments.take_word();
    const std::optional<TypedPoint> to = parse_point(arguments.take_word().value_or(""));
    if (!to || (to->x.amount == from->x.amount && to->y.amount == from->y.amount)) {
      return arguments.misuse("swipe needs a second, different point, such as 200,300");
    }
    return action(arguments, [from = *from, to = *to, duration, pace](Session& session) -> Result<Reply> {
      const Tree tree = TRY(session.look({.patience = k_aiming_time})).screen.tree;
      return swipe_between(session, from.in_units(tree), to.in_units(tree), duration, pace);
    });
  }
  const Direction way = TRY(take_direction(arguments));
  const std::optional<Target> inside = TRY(target_in_option(arguments, "--in"));
  return action(arguments, [way, inside, duration, pace](Session& session) -> Result<Reply> {
    const Stage stage = TRY(find_stage(session, inside));
    const Tree& tree = stage.view.screen.tree;
    const double extent = std::max(stage.area.extent(way.axis), tree.screen.short_side() / 2);
    const double distance = way.length(tree, extent * (way.percent ? k_swipeable_share : 1)).value_or(extent * 0.6);
    // It starts on the target even if it is longer than the target.
    const Point from =
        stage.centre -
        on_axis(way.axis, way.sign * std::min(distance / 2, stage.area.extent(way.axis) * k_swipeable_share / 2));
    return swipe_between(session, from, from + on_axis(way.axis, way.sign * distance), duration, pace);
  });
}

}  // namespace

std::vector<Command> scroll_commands() {
  return {
      {.name = "scroll",
       .synopsis = "DIRECTION [DISTANCE]",
       .summary = "Scroll exactly: scroll down 300 shows what is below",
       .details =
           "It drags without a fling, measures what moved, corrects the rest, and prints the true distance.\nWithout a "
           "DISTANCE it goes most of a screen. With --until, the DISTANCE is the most that it goes.\nA DISTANCE such "
           "as 50% is a share of the scroller.",
       .options = {{"--in", "TARGET", "The scroller, or anything inside it"},
                   {"--until", "TARGET", "Go on until this is in view"},
                   {"--to-end", "", "Go on to the end, for up to 30 s"},
                   answer_options()[1]},
       .plan = plan_scroll,
       .acts = true},
      {.name = "swipe",
       .synopsis = "DIRECTION [DISTANCE] | X,Y X,Y",
       .summary = "Flick a finger: swipe left shows the next page",
       .details = "The DIRECTION is the finger's. Content may coast on; a short --duration makes a hard fling.",
       .options = joined({{{"--in", "TARGET", "Swipe across this element"},
                           {"--duration", "TIME", "How long the finger travels (300ms)"},
                           k_speed_option,
                           unlisted("--delta", "LENGTH")},
                          answer_options()}),
       .plan = plan_swipe,
       .acts = true},
  };
}

}  // namespace tapsight
