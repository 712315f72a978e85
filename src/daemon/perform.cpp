#include "daemon/perform.hpp"

#include "base/text.hpp"
#include "daemon/timeline.hpp"
#include "engine/session.hpp"
#include "flows/flow_text.hpp"
#include "flows/history.hpp"
#include "verbs/spec/masking.hpp"

namespace tapsight {
namespace {

/// Adds the controls that the command chose by itself to its answer or its error.
void name_tapped(Result<Reply>& reply, const std::vector<StepFacts::Tapped>& tapped) {
  if (tapped.empty()) {
    return;
  }
  std::vector<std::string> names;
  Json listed;
  for (const auto& [name, frame, count] : tapped) {
    names.push_back(count == 1 ? name : fmt::format("{} {} times", name, count));
    listed.push_back({{"name", name}, {"frame", rounded_json(frame)}, {"count", count}});
  }
  const std::string line = "tapped " + join(names, ", ");
  if (reply) {
    reply->text = reply->text.empty() ? line : line + "\n" + reply->text;
    reply->data["tapped"] = std::move(listed);
  } else {
    std::string& message = reply.error().message;
    message.insert(std::min(message.find('\n'), message.size()), "\n" + line);
    reply.error().data = json_line({{"tapped", listed}});
  }
}

/// The command for the viewer's list, without any text that it types.
std::string timeline_line(const Arguments& arguments, const Secrets& secrets) {
  const auto shown = [&](const std::string& word, Type type) {
    const bool has_login = word.find("://") != std::string::npos && word.find('@') != std::string::npos;
    return " " +
           (type == Type::secret || has_login ? std::string(k_ellipsis) : flow_word(cut(secrets.redact(word), 200)));
  };
  std::string line = arguments.command;
  for (size_t i = 0; i < arguments.words.size(); ++i) {
    line += shown(arguments.words[i], arguments.type_of_word(i));
  }
  for (const auto& [name, values] : arguments.options) {
    line += name == "--device" || name == "--json"
                ? ""
                : " " + name + (values.empty() ? "" : shown(values[0], arguments.type_of(name)));
  }
  return line;
}

/// An exception on one unusual screen must not lose the device's state.
Result<Reply> run_work(const Work& work, Session& session) {
  try {
    return work(session);
  } catch (const std::exception& fault) {
    return fail(Code::system_error, fmt::format("internal error: {}", fault.what()), "please report this");
  }
}

}  // namespace

Result<Reply> perform(Arguments arguments, const Work& work, DeviceState& state, std::string caller,
                      const Cancel& cancel, Millis waited) {
  TRY(resolve(arguments));
  const Verb& verb = *arguments.verb;
  const bool recorded = (verb.has(Trait::sends_input) || verb.has(Trait::recorded)) &&
                        !(verb.has(Trait::reads_without_words) && arguments.words.empty() &&
                          !arguments.has("--reset") && !arguments.has("--clear"));
  Timeline* timeline = verb.has(Trait::only_watches) ? nullptr : &Timeline::of_this_process();
  if (timeline != nullptr) {
    timeline->begin(caller, timeline_line(arguments, state.memory().secrets), waited > 0ms);
  }
  Session session(state, std::move(caller), cancel, waited);
  Result<Reply> reply = run_work(work, session);
  if (session.has_yielded()) {
    session.finish(false);
    Timeline::of_this_process().yield();
    return Reply{"", {{k_yielded, true}}};
  }
  const std::vector<Notice> notices = session.finish(!verb.has(Trait::only_watches));
  const bool is_step = reply ? recorded : session.sent() != Sent::no;
  if (is_step) {
    remember_step(session, arguments, reply.has_value());
  }
  std::string shown;
  if (!verb.has(Trait::diagnoses) && std::ranges::count(notices, "crash", &Notice::kind) > 0) {
    if (reply) {
      shown = reply->text.empty() ? "" : "\n" + reply->text;
      reply = fail(Code::app_crashed, "the app has crashed or hung", "tapsight logs --all --level error");
    } else if (exit_status(reply.error().code) == 1) {
      reply.error().code = Code::app_crashed;
    }
  }
  if (!reply) {
    Error& error = reply.error();
    error.sent = std::max(error.sent, session.sent());
    if (verb.has(Trait::sends_input)) {
      constexpr std::array k_sent{"; nothing was sent", "; input was sent", "; input may have been sent"};
      error.message.insert(std::min(error.message.find('\n'), error.message.size()),
                           k_sent.at(static_cast<size_t>(error.sent)));
    }
  }
  name_tapped(reply, session.facts().tapped);
  std::string& text = reply ? reply->text : reply.error().message;
  for (const Notice& notice : notices) {
    text += (text.empty() ? "" : "\n") + notice.line();
    if (reply) {
      reply->data["notices"].push_back({{"kind", notice.kind}, {"text", notice.text}});
    }
  }
  text += shown;
  if (reply && reply->data.contains("outline")) {
    reply->data["outline"] = text;
  }
  // All output from a device passes through here. Until then, every text is the real one.
  reply = masked(std::move(reply), session.memory().secrets);
  if (timeline != nullptr) {
    timeline->end(reply, is_step ? &session.memory().history.steps.back() : nullptr, session.memory().secrets);
  }
  return reply;
}

}  // namespace tapsight
