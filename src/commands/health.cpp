#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/table.hpp"
#include "engine/text_entry.hpp"

namespace tapsight {
namespace {

const std::vector<std::string>& level_names() {
  static const std::vector<std::string> names = {"debug", "info", "warning", "error"};
  return names;
}

struct LogQuery {
  size_t least_level = 0;
  std::string pattern;
  size_t limit = 0;
  bool all = false;

  bool filters() const { return least_level > 0 || !pattern.empty(); }
};

Reply read_logs(Session& session, const LogQuery& query) {
  session.collect_reports();
  Journal& journal = session.memory().journal;
  uint64_t& read_up_to = journal.read_up_to[session.caller()];
  const uint64_t unread = journal.written - (query.all ? 0 : read_up_to);
  const RE2 pattern("(?i)" + query.pattern);
  std::vector<const Report*> found;
  for (auto line = journal.lines.end() - static_cast<ptrdiff_t>(std::min<uint64_t>(unread, journal.lines.size()));
       line != journal.lines.end(); ++line) {
    if (static_cast<size_t>(line->level) >= query.least_level && RE2::PartialMatch(line->text, pattern)) {
      found.push_back(&*line);
    }
  }
  const size_t left_out = found.size() - std::min(found.size(), query.limit);
  const uint64_t forgotten = unread - std::min<uint64_t>(unread, journal.lines.size());
  Reply reply{.data = {{"lines", Json::array()}, {"leftOut", left_out + forgotten}}};
  std::vector<std::string> lines;
  if (left_out + forgotten > 0) {
    lines.push_back(fmt::format("{} {} earlier lines left out: use --all with --grep or --limit, for the last {}",
                                k_ellipsis, left_out + forgotten, k_kept_log_lines));
  }
  for (const Report* report : std::span(found).subspan(left_out)) {
    const std::string& level = level_names()[static_cast<size_t>(report->level)];
    lines.push_back(level + " " + quote(cut(squash(report->text), 300)));
    reply.data["lines"].push_back({{"level", level}, {"text", report->text}});
  }
  // A filter must not use up the lines that it passed over.
  if (!query.filters()) {
    read_up_to = journal.written;
    std::erase_if(journal.notices, [](const Notice& notice) { return notice.kind == "error"; });
  }
  reply.text =
      lines.empty()
          ? (query.filters() ? (query.all ? "no line matches" : "no new line matches; --all takes in those read before")
                             : "no new lines")
          : fmt::format("{}", fmt::join(lines, "\n"));
  return reply;
}

Result<Work> plan_logs(Arguments& arguments) {
  LogQuery query{.pattern = arguments.text("--grep"), .all = arguments.has("--all")};
  query.limit = static_cast<size_t>(TRY(arguments.number("--limit", 30, 1, k_kept_log_lines)));
  if (arguments.has("--level")) {
    query.least_level = TRY(arguments.choice("--level", level_names()));
  }
  if (arguments.has("--grep")) {
    TRY(make_target(Target::Kind::label_regex, query.pattern));
  }
  return [query](Session& session) -> Result<Reply> {
    const auto* health = dynamic_cast<Health*>(&session.device());
    if (health == nullptr || !health->has_logs()) {
      return fail(Code::unsupported, "this device cannot give logs", "read them with the platform's own tools");
    }
    return read_logs(session, query);
  };
}

Result<Work> plan_app_state(Arguments& arguments) {
  return [asked = arguments.take_word(), reset = arguments.has("--reset")](Session& session) -> Result<Reply> {
    Health& health = *TRY(ability<Health>(session.device(), "say which app runs", "tapsight ui"));
    if (reset) {
      session.collect_reports();
      std::erase_if(session.memory().journal.notices, [](const Notice& notice) { return notice.kind == "crash"; });
      health.forget_crash();
    }
    if (asked) {
      const std::string state = TRY(health.is_running(*asked, session.cancel())) ? "running" : "not_running";
      return Reply{state + " " + quote(cut(*asked, 200)),
                   {{"app", *asked}, {"state", state}, {"query", {{"bundleId", *asked}, {"state", state}}}}};
    }
    const RunningApp app = TRY(health.foreground_app(session.cancel()));
    const std::string id = app.id;
    Reply reply{app.state + " " + quote(cut(id, 200)), {{"app", id}, {"state", app.state}}};
    if (!app.in_front.empty()) {
      reply.text += "\nin front is " + quote(app.in_front);
      reply.data["inFront"] = app.in_front;
    }
    return reply;
  };
}

Result<Work> plan_keyboard_state(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    const View view = TRY(session.look());
    const Screen& screen = view.screen;
    const auto keyboard = std::ranges::find(screen.tree.nodes, Role::keyboard, &Node::role);
    const bool visible = keyboard != screen.tree.nodes.end() && keyboard->frame.overlaps(screen.tree.screen);
    Reply reply{visible ? "soft" : "hidden", {{"platform", platform_name(screen.tree.platform)}, {"visible", visible}}};
    if (const Entry* field = focused_field(screen)) {
      reply.text += "\nthe focus is in " + entry_name(screen, *field);
      reply.data["focus"] = entry_name(screen, *field);
    }
    return reply;
  };
}

Result<Work> plan_orientation(Arguments& arguments) {
  static const std::vector<std::string> names = {"portrait", "landscape-left", "portrait-upside-down",
                                                 "landscape-right", "landscape"};
  const auto turnable = [](Session& session) {
    return ability<Turnable>(session.device(), "be turned", "turn it by hand");
  };
  if (arguments.words.empty()) {
    return [turnable](Session& session) -> Result<Reply> {
      Turnable& device = *TRY(turnable(session));
      const std::string& name = names[static_cast<size_t>(TRY(device.orientation()))];
      return Reply{name, {{"orientation", name}}};
    };
  }
  const size_t choice = TRY(arguments.need_choice("a NAME", names));
  const Orientation wanted =
      names[choice] == "landscape" ? Orientation::landscape_left : static_cast<Orientation>(choice);
  return action(arguments, [turnable, wanted](Session& session) -> Result<Reply> {
    Turnable& device = *TRY(turnable(session));
    session.abandon_held_finger("the screen was turned");
    TRY(device.turn(wanted, session.cancel()));
    return Reply{"", {{"orientation", names[static_cast<size_t>(wanted)]}}};
  });
}

}  // namespace

std::vector<Command> log_commands() {
  return {
      {.name = "logs",
       .summary = "Print what the app has logged since the last call",
       .details = "A call with a filter leaves the lines unread, for the next call.",
       .options = {{"--level", "LEVEL", "The least of debug, info, warning and error"},
                   {"--grep", "PATTERN", "Only lines that match, in any case"},
                   {"--limit", "COUNT", "Only the newest so many (30)"},
                   {"--all", "", "Also those that were read before"}},
       .plan = plan_logs,
       .diagnoses = true},
      {.name = "keyboard-state",
       .summary = "Say whether an on-screen keyboard shows, and which field has the focus",
       .details = "It prints soft or hidden. The built-in browser has no such keyboard.",
       .plan = plan_keyboard_state},
  };
}

std::vector<Command> health_commands() {
  return {
      {.name = "app-state",
       .synopsis = "[APP]",
       .summary = "Say whether the app is running, loading, not responding or crashed",
       .details = "With an APP, in front or not, it prints running or not_running.",
       .options = {{"--reset", "", "Forget a crash, and speak of the app that is in front now"}},
       .plan = plan_app_state,
       .diagnoses = true},
      {.name = "orientation",
       .synopsis = "[NAME]",
       .summary = "Print the orientation, or turn to portrait or landscape",
       .details = "Also landscape-left, landscape-right and portrait-upside-down. Refs stay, and points are always as "
                  "the user\nsees the screen.",
       .options = answer_options(),
       .plan = plan_orientation,
       .answers = [](const Arguments& arguments) { return !arguments.words.empty(); }},
  };
}

}  // namespace tapsight
