#include "commands/table.hpp"
#include "commands/flows/history.hpp"

#include "base/text.hpp"
#include "engine/session.hpp"

namespace tapsight {
namespace {

template <typename Row>
std::vector<Row> concatenated(std::initializer_list<std::vector<Row>> groups) {
  std::vector<Row> rows;
  for (const std::vector<Row>& group : groups) {
    rows.insert(rows.end(), group.begin(), group.end());
  }
  return rows;
}

/// All that a device has to say leaves through here. A tree, a log and a script's result have been masked before too,
/// since cutting one of them short could leave the start of a secret.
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

Options joined(std::initializer_list<Options> groups) {
  return concatenated(groups);
}

const std::vector<Family>& command_families() {
  static const std::vector<Family> families = {
      {"See",
       concatenated({seeing_commands(), snapshot_commands(), screenshot_commands(), state_commands(), log_commands()})},
      {"Act", concatenated({touch_commands(), text_commands(), scroll_commands(), gesture_commands()})},
      {"Check", check_commands()},
      {"App", concatenated({app_commands(), health_commands(), update_commands()})},
      {"Repeat", concatenated({batch_commands(), run_commands(), history_commands(), video_commands()})},
      {"Set up", concatenated({setup_commands(), doctor_commands(), android_commands(), ios_commands(), web_commands(),
                               session_commands(), server_commands(), demo_commands(), skill_commands(),
                               serving_commands(), audit_commands()})},
  };
  return families;
}

Result<const Command*> find_command(std::string_view name) {
  std::vector<std::string> names;
  for (const Family& family : command_families()) {
    for (const Command& command : family.commands) {
      if (command.name == name) {
        return &command;
      }
      names.emplace_back(command.name);
    }
  }
  static const std::map<std::string_view, std::string> guesses = {
      {"back", "button back"},   {"home", "button home"},        {"launch", "app launch"},

      {"rotate", "orientation"}, {"reboot", "ios reboot"},       {"boot", "ios boot"},
      {"key", "ios key"},        {"key-combo", "ios key-combo"}, {"key-sequence", "ios key-sequence"}};
  const std::string near = guesses.contains(name) ? guesses.at(name) : nearest_word(name, names);
  return fail(Code::usage, "there is no command " + quote(cut(name, 40)),
              near.empty() ? "tapsight --help" : "did you mean: tapsight " + near);
}

const Options& common_options() {
  static const Options options = {{"--device", "ID", "The device to use; see tapsight devices"},
                                  {"--json", "", "Print one line of JSON"},
                                  unlisted("--platform", "NAME"),
                                  unlisted("--pre-delay", "TIME"),
                                  unlisted("--post-delay", "TIME")};
  return options;
}

Result<Reply> run_command(Arguments arguments, Host& host) {
  const Command& command = *TRY(find_command(arguments.command));
  return command.local != nullptr ? command.local(arguments, host) : host.on_device(arguments);
}

Result<Work> plan_command(Arguments arguments) {
  const Command& command = *TRY(find_command(arguments.command));
  if (command.plan == nullptr) {
    return arguments.misuse(arguments.command + " does not run on a device");
  }
  Work work = TRY(command.plan(arguments));
  TRY(arguments.expect_no_words());
  return work;
}

Result<Reply> perform(const Arguments& arguments, const Work& work, Session& session, std::string caller,
                      const Cancel& cancel, Millis waited) {
  const Command& command = *TRY(find_command(arguments.command));
  const bool is_action = command.answers != nullptr ? command.answers(arguments) : command.acts;
  session.begin(std::move(caller), cancel, waited);
  Result<Reply> reply = work(session);
  if (session.has_yielded()) {
    session.finish(false);
    return Reply{"", {{k_yielded, true}}};
  }
  const std::vector<Notice> notices = session.finish(!command.bystander);
  if (reply ? is_action || command.name == "wait" || command.name == "assert" : session.sent() != Sent::no) {
    remember_step(session, arguments, reply.has_value());
  }
  std::string shown;
  if (!command.diagnoses && std::ranges::count(notices, "crash", &Notice::kind) > 0) {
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
    if (is_action && command.acts) {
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
