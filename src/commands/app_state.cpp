#include <fmt/ranges.h>

#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/table.hpp"
#include "engine/app_values.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_state_lines = 60;

Reply state_reply(Session& session, View& view, const std::string& prefix) {
  const AppState& app = view.app;
  Reply reply{
      .data = {{"values", Json::object()}, {"offsets", Json::object()}, {"busy", app.busy}, {"held", app.held}}};
  std::vector<std::string> lines;
  for (const ScrollOffset& offset : scroll_offsets(session, view)) {
    if (offset.name.starts_with(prefix)) {
      lines.push_back(fmt::format("{}={} of {}", offset.name, offset.offset, offset.limit));
      reply.data["offsets"][offset.name] = {{"offset", offset.offset}, {"limit", offset.limit}};
    }
  }
  for (const auto& [name, value] : flatten_values(app.values)) {
    if (name.starts_with(prefix)) {
      lines.push_back(value_line(name, value));
      reply.data["values"][name] = value;
    }
  }
  if (const size_t count = lines.size(); count > k_most_state_lines) {
    lines.resize(k_most_state_lines);
    lines.push_back(
        fmt::format("{} {} more: give the start of a name, or use --json", k_ellipsis, count - k_most_state_lines));
  }
  if (!app.fault.empty()) {
    lines.push_back("! the app's values could not be read: " + quote(cut(app.fault, 200)));
    reply.data["fault"] = app.fault;
  } else if (app.values.is_null() && prefix.empty()) {
    const bool loadable = dynamic_cast<KitLoader*>(&session.device()) != nullptr && lines.empty();
    lines.emplace_back(loadable
                           ? "(no values; this restarts the app with the state kit: tapsight app launch APP --state)"
                           : "(the app publishes no values: tapsight help app-protocol)");
  } else if (lines.empty()) {
    lines.push_back(prefix.empty() ? "(no values)" : "(no name starts with " + quote(prefix) + ")");
  }
  reply.text =
      fmt::format("{}{}{}", fmt::join(lines, "\n"), app.held ? "\n! updates are held" : "", unsettled_line(view));
  return reply;
}

Result<Work> plan_state(Arguments& arguments) {
  const std::string prefix = arguments.take_word().value_or("");
  const AnswerOptions options = TRY(read_answer_options(arguments));
  return [prefix, options](Session& session) -> Result<Reply> {
    View view = TRY(session.look({.patience = options.wait ? options.patience : 0ms}));
    return state_reply(session, view, prefix);
  };
}

Result<Work> plan_updates(Arguments& arguments) {
  const bool hold = TRY(arguments.need_choice("a verb", {"hold", "release"})) == 0;
  TRY(hold ? Result<>() : arguments.refuse({"--expire"}, "to a release"));
  const Millis expiry = TRY(arguments.duration("--expire", 120s, 1h));
  if (expiry == 0ms) {
    return arguments.misuse("--expire takes a time above 0; to end a hold, use updates release");
  }
  return action(arguments, [hold, expiry](Session& session) -> Result<Reply> {
    UpdateControl& control =
        *TRY(ability<UpdateControl>(session.device(), "hold an app's updates", "tapsight help app-protocol"));
    TRY(session.look({.patience = 0ms}));  // So that `changed` has something to go by.
    TRY(hold ? control.hold_updates(expiry, session.cancel()) : control.release_updates(session.cancel()));
    return Reply{hold ? fmt::format("updates are held for up to {:g} s", seconds(expiry)) : "", {{"held", hold}}};
  });
}

}  // namespace

std::vector<Command> state_commands() {
  return {{.name = "state",
           .synopsis = "[NAME]",
           .summary = "Print scroll offsets, and the values that the app publishes",
           .details = "With a NAME, only those that start with it. Test one with: tapsight assert state=NAME --value "
                      "3\nFor what an app adds, see tapsight help app-protocol.",
           .options = {answer_options()[0], answer_options()[2]},
           .plan = plan_state}};
}

std::vector<Command> update_commands() {
  return {
      {.name = "updates",
       .synopsis = "hold|release",
       .summary = "Pause the app's live updates, so that rows stay put",
       .details = "The app has to offer this: tapsight help app-protocol.",
       .options = joined({{{"--expire", "TIME", "A hold ends by itself after this long (120s)"}}, answer_options()}),
       .plan = plan_updates,
       .acts = true}};
}

}  // namespace tapsight
