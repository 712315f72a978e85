#include "daemon/perform.hpp"

#include "base/text.hpp"
#include "daemon/timeline.hpp"
#include "engine/conditions/exploration.hpp"
#include "engine/session.hpp"
#include "flows/history.hpp"
#include "flows/steps.hpp"
#include "verbs/spec/masking.hpp"
#include "verbs/spec/procedure.hpp"

namespace tapsight {
namespace {

void append_to_first_line(std::string& text, std::string_view addition) {
  text.insert(std::min(text.find('\n'), text.size()), addition);
}

/// Lists in the reply or the error the controls that were tapped without being named, such as a picker's OK.
void report_tapped(Result<Reply>& reply, const std::vector<CommandEffects::Tapped>& tapped) {
  if (tapped.empty()) {
    return;
  }
  std::vector<std::string> names;
  Json tapped_json;
  for (const auto& [name, frame, count] : tapped) {
    names.push_back(count == 1 ? name : fmt::format("{} {} times", name, count));
    tapped_json.push_back({{"name", name}, {"frame", rounded_json(frame)}, {"count", count}});
  }
  const std::string line = "tapped " + join(names, ", ");
  if (reply) {
    reply->text = reply->text.empty() ? line : line + "\n" + reply->text;
    reply->data["tapped"] = std::move(tapped_json);
  } else {
    append_to_first_line(reply.error().message, "\n" + line);
    reply.error().data = json_line({{"tapped", tapped_json}});
  }
}

}  // namespace

Result<Work> plan_procedure(const ProcedureCall& call, Arguments& arguments) {
  const auto found = registered_procedures().find(call.name);
  if (found == registered_procedures().end()) {
    return fail(Code::usage, "there is no procedure " + quote(call.name));
  }
  arguments = {
      .command = call.name, .verb = &found->second.verb, .is_internal = !found->second.verb.has(Trait::sends_input)};
  return [run = found->second.run, input = call.input](Session& session) -> Result<Reply> {
    Json output = TRY(run(session, input));
    return Reply{"", {{k_procedure_output, std::move(output)}}};
  };
}

Result<Reply> perform(Arguments arguments, const Work& work, DeviceState& state, std::string caller,
                      const Cancel& cancel, Millis waited) {
  if (arguments.verb == nullptr) {
    TRY(resolve(arguments));
  }
  const Verb& verb = *arguments.verb;
  const bool is_recorded = (verb.has(Trait::sends_input) || verb.has(Trait::recorded)) &&
                           !only_reads_setting(arguments) && !arguments.has("--edit");
  Timeline::of_this_process().list_refused(state.memory().secrets);
  Timeline* timeline = verb.has(Trait::leaves_notices_queued) ? nullptr : &Timeline::of_this_process();
  if (timeline != nullptr) {
    timeline->begin(caller, timeline_line(arguments, state.memory().secrets), waited > 0ms, arguments.is_internal);
  }
  Session session(state, std::move(caller), cancel, waited);
  session.effects().avoids_dialogs = arguments.avoids_dialogs;
  // An exception on one unusual screen must not lose the device's state.
  Result<Reply> reply = catch_exceptions([&] { return work(session); });
  if (session.has_yielded()) {
    session.finish(false);
    Timeline::of_this_process().yield();
    return fail(Code::yielded, "it is another caller's turn");
  }
  const std::vector<Notice> notices = session.finish(!verb.has(Trait::leaves_notices_queued));
  const bool is_history_step =
      (reply ? is_recorded : session.sent() != Sent::no) && session.caller() != k_explore_caller;
  if (is_history_step) {
    record_step(session, arguments, reply.has_value());
  }
  std::string answer_before_crash;
  if (!verb.has(Trait::ignores_crash) && std::ranges::count(notices, Notice::Kind::crash, &Notice::kind) > 0) {
    if (reply) {
      answer_before_crash = reply->text.empty() ? "" : "\n" + reply->text;
      reply = fail(Code::app_crashed, "the app has crashed or hung", "tapsight logs --all --level error");
    } else if (is_screen_failure(reply.error().code)) {
      reply.error().code = Code::app_crashed;
    }
  }
  if (reply) {
    reply->sent = session.sent();
    reply->typed_secret = session.effects().typed_secret;
  } else {
    Error& error = reply.error();
    error.sent = std::max(error.sent, session.sent());
    if (verb.has(Trait::sends_input)) {
      constexpr std::array k_sent{"; nothing was sent", "; input was sent", "; input may have been sent"};
      append_to_first_line(error.message, k_sent.at(static_cast<size_t>(error.sent)));
    }
  }
  report_tapped(reply, session.effects().tapped);
  std::string& text = reply ? reply->text : reply.error().message;
  for (const Notice& notice : notices) {
    append_line(text, notice.line());
    if (reply) {
      reply->data["notices"].push_back(notice);
    }
  }
  text += answer_before_crash;
  if (reply && reply->data.contains("outline")) {  // The JSON `outline` must equal the printed text.
    reply->data["outline"] = text;
  }
  // Secrets are masked last, because the engine needs the real text to match targets.
  reply = masked(std::move(reply), session.memory().secrets);
  if (timeline != nullptr) {
    timeline->end(reply, is_history_step ? &session.memory().history.steps.back() : nullptr, session.memory().secrets);
  }
  return reply;
}

}  // namespace tapsight
