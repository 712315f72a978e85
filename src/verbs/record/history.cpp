#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/session.hpp"
#include "flows/flow_text.hpp"

namespace tapsight {
namespace {

Result<Reply> history_reply(const History& history, Secrets& secrets, bool all) {
  const std::deque<PastStep>& steps = history.steps;
  const auto opening = std::find_if(steps.rbegin(), steps.rend(), [](const PastStep& step) { return step.opens; });
  if (steps.empty()) {
    return fail(Code::not_found, "nothing has been done on this device yet",
                "tapsight open URL|APP, act, and check the result with assert");
  }
  Reply reply{flow_heading(), {{"steps", Json::array()}}};
  reply.text += opening == steps.rend() ? "\n# It starts on whatever screen is there. Put an open first." : "";
  for (auto step = all || opening == steps.rend() ? steps.begin() : opening.base() - 1; step != steps.end(); ++step) {
    const std::string line = with_variables(secrets, step->line);  // A later step may have made a part of it a secret.
    const bool left_out = step->caveat.starts_with("left out");
    reply.text +=
        fmt::format("\n{}{}{}", left_out ? "# " : "", line, step->caveat.empty() ? "" : "  # " + step->caveat);
    if (!left_out) {
      reply.data["steps"].push_back(line);
    }
  }
  reply.data["flow"] = reply.text;
  return reply;
}

Result<Work> plan_history(Arguments& arguments) {
  return [all = arguments.has("--all")](Session& session) {
    return history_reply(session.memory().history, session.memory().secrets, all);
  };
}

/// A device that was released while idle has left its history behind.
Result<Reply> fetch_history(const Arguments& arguments, Host& host) {
  Result<Reply> reply = host.on_device(arguments);
  if (reply || reply.error().code != Code::no_device) {
    return reply;
  }
  const History history = saved_history(TRY(host.device_folder(TRY(host.chosen_device(arguments)))));
  Secrets none;
  return history.steps.empty() ? reply : history_reply(history, none, arguments.has("--all"));
}

Result<Reply> run_history(Arguments& arguments, Host& host) {
  if (!arguments.has("--save")) {
    TRY(arguments.refuse({"--force"}, "without --save"));
    return fetch_history(arguments, host);
  }
  const Path path = arguments.text("--save");
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored) && !arguments.has("--force")) {
    return fail(Code::usage, file_label(path) + " exists", "choose another name, or add --force");
  }
  Reply reply = TRY(fetch_history(arguments, host));
  const std::string flow = text_at(reply.data, "flow");
  TRY(write_file(path, flow + "\n"));
  reply.data["path"] = path;
  static const RE2 variable(R"((\$\{(?:PASSWORD|TOKEN)[_\d]*\}))");
  std::set<std::string> variables;
  re2::StringPiece rest(flow);
  for (std::string name; RE2::FindAndConsume(&rest, variable, &name);) {
    variables.insert(name);
  }
  reply.text = fmt::format(
      "saved {} steps; repeat them with: tapsight run {}{}{}", reply.data["steps"].size(), shell_word(path.string()),
      variables.empty()
          ? ""
          : fmt::format("\nits {} variables come from the environment or --var", fmt::join(variables, " and ")),
      flow.find("  # left out") != std::string::npos
          ? "\nsome steps were left out, so the flow is incomplete: see its comments"
      : flow.find("  # by its place") != std::string::npos
          ? "\nsome steps go by a place on the screen: see its comments"
          : "");
  return reply;
}

const RegisterVerb history_verb([] {
  return Verb{.name = "history",
              .family = Family::record,
              .summary = "Print or save what was just done, as a flow for run",
              .details =
                  "It has the actions, waits and asserts since the last open or app launch. Refs become labels, "
                  "and passwords\nbecome variables.",
              .examples = {"history --save sign-in.flow"},
              .options = {{"--save", "FILE", "Write it there"},
                          {"--force", "", "Replace a file that exists"},
                          {"--all", "", "From before the last open too"}},
              .traits = {Trait::only_watches},
              .plan = plan_history,
              .local = run_history};
});

}  // namespace
}  // namespace tapsight
