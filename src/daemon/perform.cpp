#include "daemon/perform.hpp"

#include "engine/session.hpp"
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

}  // namespace

Result<Reply> perform(Arguments arguments, const Work& work, Session& session, std::string caller, const Cancel& cancel,
                      Millis waited) {
  TRY(resolve(arguments));
  const Verb& verb = *arguments.verb;
  const bool recorded = (verb.has(Trait::sends_input) || verb.has(Trait::recorded)) &&
                        !(verb.has(Trait::reads_without_words) && arguments.words.empty() &&
                          !arguments.has("--reset") && !arguments.has("--clear"));
  session.begin(std::move(caller), cancel, waited);
  Result<Reply> reply = work(session);
  if (session.has_yielded()) {
    session.finish(false);
    return Reply{"", {{k_yielded, true}}};
  }
  const std::vector<Notice> notices = session.finish(!verb.has(Trait::only_watches));
  if (reply ? recorded : session.sent() != Sent::no) {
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
  return masked(std::move(reply), session.memory().secrets);
}

}  // namespace tapsight
