#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/session.hpp"
#include "flows/flow_text.hpp"
#include "flows/history.hpp"

namespace tapsight {
namespace {

std::string saved_flow_summary(const std::string& flow, size_t step_count, const std::string& path, Caveat worst) {
  std::string text = fmt::format("saved {} steps; repeat them with: tapsight run {}", step_count, shell_quote(path));
  static const RE2 variable(R"((\$\{(?:PASSWORD|TOKEN)[_\d]*\}))");
  std::set<std::string> variables;
  re2::StringPiece rest(flow);
  for (std::string name; RE2::FindAndConsume(&rest, variable, &name);) {
    variables.insert(name);
  }
  if (!variables.empty()) {
    text += fmt::format("\nits {} variables come from the environment or --var", fmt::join(variables, " and "));
  }
  if (PastStep{.caveat = worst}.is_omitted()) {
    text += "\nsome steps were left out, so the flow is incomplete: see its comments";
  } else if (worst != Caveat::none) {
    text += "\nsome steps use a position on the screen: see its comments";
  }
  return text;
}

Result<Reply> history_reply(const History& history, Secrets& secrets, const Arguments& arguments) {
  const std::deque<PastStep>& steps = history.steps;
  if (steps.empty()) {
    return fail(Code::not_found, "nothing has been done on this device yet",
                "tapsight open URL|APP, act, and check the result with assert");
  }
  std::string flow = "# tapsight flow 1";  // A recording has only plain commands, so format 1 is enough.
  auto first = steps.begin();
  const auto last_open = std::find_if(steps.rbegin(), steps.rend(), [](const PastStep& step) { return step.opens; });
  if (last_open != steps.rend() && !arguments.has("--all")) {
    first = last_open.base() - 1;
  }
  if (std::all_of(first, steps.end(), [](const PastStep& step) { return step.in_dialog.has_value(); })) {
    flow += fmt::format("\n{}", k_dialogs_header);
  }
  if (last_open == steps.rend()) {
    flow += "\n# It starts on whatever screen is there. Add an open command first.";
  }
  std::vector<std::string> lines;
  Caveat worst = Caveat::none;
  for (auto step = first; step != steps.end(); ++step) {
    const std::string line =
        replace_secrets_with_variables(secrets, step->line);  // A later step may have made part of it a secret.
    flow += (step->is_omitted() ? "\n# " : "\n") + line;
    flow += step->caveat == Caveat::none ? "" : fmt::format("  # {}", caveat_text(step->caveat));
    flow += step->in_dialog.value_or(false) ? fmt::format("  {}", k_dialog_mark) : "";
    worst = std::max(worst, step->caveat);
    if (!step->is_omitted()) {
      lines.push_back(line);
    }
  }
  return Reply{arguments.has("--save") ? saved_flow_summary(flow, lines.size(), arguments.text("--save"), worst) : flow,
               {{"steps", lines}, {"flow", flow}}};
}

Result<Work> plan_history(Arguments& arguments) {
  return [arguments](Session& session) {
    return history_reply(session.memory().history, session.memory().secrets, arguments);
  };
}

/// Asks the device for its history, or reads the saved history if the device was shut down for being idle.
Result<Reply> fetch_history(const Arguments& arguments, Host& host) {
  Result<Reply> reply = host.on_device(arguments);
  if (reply || reply.error().code != Code::no_device) {
    return reply;
  }
  const History history = saved_history(TRY(host.device_folder(TRY(host.chosen_device(arguments)))));
  Secrets no_secrets;
  return history.steps.empty() ? reply : history_reply(history, no_secrets, arguments);
}

Result<Reply> run_history(Arguments& arguments, Host& host) {
  if (!arguments.has("--save")) {
    TRY(arguments.refuse({"--force"}, "without --save"));
    return fetch_history(arguments, host);
  }
  const Path path = arguments.text("--save");
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored) && !arguments.has("--force")) {
    return fail(Code::usage, display_path(path) + " exists", "choose another name, or add --force");
  }
  Reply reply = TRY(fetch_history(arguments, host));
  TRY(write_file(path, text_at(reply.data, "flow") + "\n"));
  reply.data["path"] = path;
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
              .options = {{"--save", "FILE", "Write the flow to this file"},
                          {"--force", "", "Replace a file that exists"},
                          {"--all", "", "Include the steps before the last open"}},
              .traits = {Trait::leaves_notices_queued},
              .plan = plan_history,
              .run_in_client = run_history};
});

}  // namespace
}  // namespace tapsight
