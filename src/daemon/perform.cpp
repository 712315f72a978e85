#include "daemon/perform.hpp"

#include "base/text.hpp"
#include "daemon/timeline.hpp"
#include "engine/session.hpp"
#include "flows/flow_text.hpp"
#include "flows/history.hpp"

namespace tapsight {
namespace {

/// All output from a device passes through here. Trees, logs and scripts' results are also masked earlier, since
/// truncating them could leave the start of a secret.
Result<Reply> masked(Result<Reply> reply, const Secrets& secrets) {
  if (reply) {
    reply->text = secrets.redact(reply->text);
    secrets.redact_answer(reply->data);
  } else {
    reply.error().message = secrets.redact(reply.error().message);
    reply.error().hint = secrets.redact(reply.error().hint);
  }
  return reply;
}

/// With nothing that it may type.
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

}  // namespace

Result<Reply> perform(Arguments arguments, const Work& work, Session& session, std::string caller, const Cancel& cancel,
                      Millis waited) {
  TRY(resolve(arguments));
  const Verb& verb = *arguments.verb;
  const bool recorded = (verb.has(Trait::sends_input) || verb.has(Trait::recorded)) &&
                        !(verb.has(Trait::reads_without_words) && arguments.words.empty() &&
                          !arguments.has("--reset") && !arguments.has("--clear"));
  Timeline* timeline = verb.has(Trait::only_watches) ? nullptr : &Timeline::of_this_process();
  if (timeline != nullptr) {
    timeline->begin(caller, timeline_line(arguments, session.memory().secrets), waited > 0ms);
  }
  session.begin(std::move(caller), cancel, waited);
  Result<Reply> reply = work(session);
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
      error.message += error.sent == Sent::no    ? "; nothing was sent"
                       : error.sent == Sent::yes ? "; input was sent"
                                                 : "; input may have been sent";
    }
  }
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
  reply = masked(std::move(reply), session.memory().secrets);
  if (timeline != nullptr) {
    timeline->end(reply, is_step ? &session.memory().history.steps.back() : nullptr, session.memory().secrets);
  }
  return reply;
}

}  // namespace tapsight
