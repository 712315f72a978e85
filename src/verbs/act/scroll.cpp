#include "base/text.hpp"
#include "engine/act/aim.hpp"
#include "engine/act/read_list.hpp"
#include "engine/act/seek.hpp"
#include "screen/layout/scrollers.hpp"
#include "screen/render/outline.hpp"
#include "verbs/common/motion.hpp"

namespace tapsight {
namespace {

struct ScrollCommand {
  Direction direction;
  std::optional<Target> inside;
  std::optional<Target> until;
  bool to_end = false;
  bool reads = false;
  std::string filter;
  int budget = 0;
  AnswerOptions options;
};

/// Returns the screen before any scrolling, and the scroller to use, which is -1 if nothing scrolls along the axis.
Result<Scrolled> find_scroller(Session& session, const ScrollCommand& command) {
  const Axis axis = command.direction.axis;
  if (!command.inside) {
    View view = TRY(session.look({command.until ? request_for(*command.until, false) : ReadRequest{}, k_aim_timeout}));
    const int scroller = default_scroller(view.screen, axis);
    return Scrolled{.view = std::move(view), .scroller = scroller};
  }
  Found found = TRY(aim(session, *command.inside, {.may_be_disabled = true}));
  const Screen& screen = found.view.screen;
  int scroller =
      command.inside->kind == Target::Kind::point ? innermost_scroller_at(screen, found.entry.tap) : found.entry.node;
  if (scroller >= 0 && !scrolls_along(screen, scroller, axis)) {
    // The target itself does not scroll this way, so use a scroller inside it, or else the one around it.
    const int inner = default_scroller(screen, axis, scroller);
    scroller = inner >= 0 ? inner : screen.places[scroller].scroller;
  }
  while (scroller >= 0 && !scrolls_along(screen, scroller, axis)) {
    scroller = screen.places[scroller].scroller;
  }
  return Scrolled{.view = std::move(found.view), .scroller = scroller};
}

/// Why the content moved less than was asked, as a suffix for the reply. Empty if it moved as asked.
std::string describe_shortfall(const ScrollCommand& command, const Scrolled& scrolled, int moved, double distance) {
  if (scrolled.at_end) {
    return ", reached the end";
  }
  if (scrolled.is_loading) {
    return ", and the list is still loading";
  }
  if (command.to_end) {
    return ", and has not reached the end: the list may be endless";
  }
  const bool missed = !command.until && std::abs(moved - distance) > 1.5;
  return missed ? fmt::format(" of {}: the content did not follow exactly", rounded(distance)) : "";
}

/// The rows stand in place of the difference. They have no refs, so the caller's record of the screen is not changed.
Result<Reply> run_read(Session& session, const ScrollCommand& command) {
  Scrolled start = TRY(find_scroller(session, command));
  if (start.scroller < 0) {
    return fail(Code::not_found, "nothing here scrolls that way", "all of it is in view: tapsight ui");
  }
  const Direction& direction = command.direction;
  ReadList list = TRY(read_list(session, std::move(start.view), start.scroller, direction.axis, direction.sign));
  const size_t total = list.rows.size();
  const std::string filter = fold_case(escape(command.filter));
  std::erase_if(list.rows, [&](const std::string& row) { return fold_case(row).find(filter) == std::string::npos; });
  Reply reply{fmt::format("read {}{}{}", counted(total, "line"), describe_shortfall(command, list.scrolled, 0, 0),
                          filter.empty() ? "" : fmt::format("; {} with {}", list.rows.size(), quote(command.filter))),
              {{"rows", list.rows},
               {"end", list.scrolled.at_end},
               {"moved", rounded_json(on_axis(direction.axis, list.scrolled.moved))}}};
  int tokens = 0;
  for (size_t i = 0; i < list.rows.size(); ++i) {
    tokens += estimate_tokens(list.rows[i]);
    if (command.budget > 0 && tokens > command.budget) {
      append_line(reply.text,
                  fmt::format("{} {} more: add --matching TEXT, or --budget 0", k_ellipsis, list.rows.size() - i));
      break;
    }
    append_line(reply.text, list.rows[i]);
  }
  return reply;
}

Result<Reply> run_scroll(Session& session, const ScrollCommand& command) {
  const Direction& direction = command.direction;
  const Axis axis = direction.axis;
  Scrolled scrolled = TRY(find_scroller(session, command));
  const Screen& screen = scrolled.view.screen;
  const int scroller = scrolled.scroller;
  const bool scrolls = scroller >= 0;
  double distance = 1e9;
  if (scrolls) {
    const double default_distance = command.until || command.to_end ? distance : page_distance(screen, scroller, axis);
    distance = direction.length_or(default_distance, screen.tree, screen.places[scroller].visible.extent(axis));
    View before = std::move(scrolled.view);
    if (command.until) {
      scrolled =
          TRY(scroll_until(session, std::move(before), scroller, axis, direction.sign, *command.until, distance));
    } else if (command.to_end) {
      scrolled = TRY(scroll_to_end(session, std::move(before), scroller, axis, direction.sign));
    } else {
      scrolled = TRY(scroll_by(session, std::move(before), scroller, axis, direction.sign * distance));
    }
  } else if (command.until) {
    const std::vector<Entry> matches = matching_entries(session, screen, *command.until);
    if (matches.empty() || !screen.visible(matches[0])) {
      return fail(Code::not_found,
                  fmt::format("{} is not on screen, and nothing scrolls that way", command.until->name()),
                  "tapsight ui");
    }
  }
  const int moved = rounded(scrolled.moved * direction.sign);
  const char* qualifier = scrolled.at_end ? "at most " : "about ";
  qualifier = scrolled.has_flung ? "more than " : qualifier;
  std::string summary = fmt::format("moved {}{}", scrolled.measured ? "" : qualifier, moved);
  summary += scrolls ? describe_shortfall(command, scrolled, moved, distance)
                     : ": nothing here scrolls that way (to turn pages, use swipe)";
  Reply reply = action_reply(answer_with(session, scrolled.view, command.options), command.options, summary,
                             {{"moved", rounded_json(on_axis(axis, scrolled.moved))},
                              {"end", scrolled.at_end || !scrolls},
                              {"measured", scrolled.measured}});
  // A rest of under half the device's shortest drag is left, since correcting it would overshoot by more.
  reply.data["precision"] = std::max(1.0, session.device().traits().min_travel / 2);
  if (command.options.quiet) {
    reply.text = reply.text.empty() ? summary : summary + "\n" + reply.text;
  }
  return reply;
}

Result<Work> plan_scroll(Arguments& arguments) {
  ScrollCommand command;
  command.direction = TRY(take_direction(arguments));
  command.inside = TRY(target_in_option(arguments, "--in"));
  command.until = TRY(target_in_option(arguments, "--until"));
  command.reads = arguments.has("--read") || arguments.has("--matching");
  command.to_end = arguments.has("--to-end") || command.reads;
  command.filter = arguments.text("--matching");
  command.budget = arguments.integer("--budget");
  if (!command.reads) {
    TRY(arguments.refuse({"--budget"}, "without --read"));
  }
  if (command.to_end && (command.until || command.direction.distance)) {
    return arguments.misuse("--to-end and --read take no DISTANCE and no --until");
  }
  command.options = read_answer_options(arguments);
  return
      [command](Session& session) { return command.reads ? run_read(session, command) : run_scroll(session, command); };
}

const RegisterVerb scroll_verb([] {
  return Verb{
      .name = "scroll",
      .family = Family::act,
      .help_order = 6,
      .words = {{"DIRECTION"}, {"[DISTANCE]"}},
      .summary = "Scroll exactly: scroll down 300 shows what is below",
      .details =
          "It drags without a fling, measures what moved, corrects the rest, and prints the true distance.\nWithout a "
          "DISTANCE it goes most of a screen. With --until, the DISTANCE is the most that it goes.\nA DISTANCE such "
          "as 50% is a share of the scroller.",
      .examples = {"scroll down 300", "scroll down --until 'Delete account'"},
      .options = {target_option("--in", "The scroller, or anything inside it"),
                  target_option("--until", "Go on until this is in view"),
                  {"--to-end", "", "Go on to the end, for up to 30 s"},
                  {"--read", "", "Go on to the end, and print every row that passes, recycled ones too"},
                  {"--matching", "TEXT", "As --read, but print only the rows with this text"},
                  number_option("--budget", "TOKENS", "For --read, print at most this much ({}); 0 for all",
                                {k_default_budget, 0, 1e7}),
                  quiet_option(),
                  strip_option()},
      .traits = {Trait::sends_input},
      .plan = plan_scroll};
});

}  // namespace
}  // namespace tapsight
