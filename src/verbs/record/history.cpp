#include "flows/history.hpp"
#include "base/text.hpp"
#include "engine/session.hpp"

namespace tapsight {
namespace {

Result<Reply> history_reply(const History& history, Secrets& secrets, const Arguments& arguments) {
  const std::deque<PastStep>& steps = history.steps;
  if (steps.empty()) {
    return fail(Code::not_found, "nothing has been done on this device yet",
                "tapsight open URL|APP, act, and check the result with assert");
  }
  const auto first = arguments.has("--all") ? steps.begin() : last_open_before(history, steps.end());
  const RecordedFlow flow = recorded_flow(first, steps.end(), secrets);
  return Reply{arguments.has("--save") ? flow.summary(arguments.text("--save")) : flow.text,
               {{"steps", flow.steps}, {"flow", flow.text}, {"variables", flow.variables}}};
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
