#include "verbs/common/typing.hpp"

#include "base/text.hpp"
#include "engine/widgets/fill.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_typed_bytes = size_t{1} << 20U;

/// An app may rewrite a field's text when Enter is pressed, and so submit a value that was not typed.
Result<> expect_no_rewrite(Session& session, const TextEntry& entry, const Answer& answered) {
  session.collect_reports();
  const std::optional<Report>& rewrite = session.memory().journal.last_rewrite;
  if (!rewrite || compare_typed_text("", entry.text, rewrite->typed) == ReadBack::lost) {
    return {};
  }
  return fail(Code::text_mismatch,
              fmt::format("the app took {} in place of {} as Enter was pressed\n{}", quote(cut(rewrite->text, 80)),
                          quote(cut(entry.text, 80)), answered.text),
              "undo it in the app, if that value is wrong");
}

}  // namespace

Options typing_options() {
  return {omitted_from_history({"--stdin", "", "Take the text from standard input"}),
          omitted_from_history({"--file", "FILE", "Take the text from a file"}),
          {"--secret", "", "Hide the text in all later output, as a password field's is"},
          {"--enter", "", "Press Enter afterwards"}};
}

Option slowly_option() {
  return {"--slowly", "", "One character at a time, for a box that suggests as you type"};
}

Options insertion_options() {
  return joined({{target_option("--in", "The field to tap first"), {"--replace", "", "Replace what is there"}},
                 typing_options(),
                 answer_options()});
}

Result<Reply> run_with_text(Arguments& arguments, Host& host) {
  TRY(arguments.refuse_with("--stdin", {"--file"}));
  if (arguments.has("--stdin") || arguments.has("--file")) {
    if (std::error_code ignored;
        !host.owns_streams() && !std::filesystem::is_regular_file(arguments.text("--file"), ignored)) {
      return arguments.misuse("here the text can come only from a word, or from a --file that is a plain file");
    }
    std::string text = TRY(read_text_file(arguments.has("--file") ? arguments.text("--file") : "-", k_max_typed_bytes));
    std::erase(text, '\r');
    if (text.ends_with('\n')) {  // Typing the final line break would press Enter.
      text.pop_back();
    }
    arguments.words.push_back(std::move(text));
  }
  return host.on_device(arguments);
}

Result<Work> plan_entry(Arguments& arguments, TextEntry entry, bool any_widget) {
  const std::optional<std::string> text = arguments.take_word();
  if (!text) {
    return fail(Code::usage, fmt::format("{} needs the TEXT", arguments.command),
                "quote text that starts with # or has spaces, or use --stdin");
  }
  entry.text = *text;
  entry.secret = arguments.has("--secret");
  entry.slowly = arguments.has("--slowly");
  entry.wait = arguments.time("--wait-timeout");
  if (arguments.has("--blind")) {
    TRY(arguments.refuse_with("--blind", {"--in", "--replace", "--slowly"}));
    return action(arguments, [entry, submit = arguments.has("--enter")](Session& session) -> Result<Reply> {
      const Result<View> view = session.look({.max_wait = 0ms});
      const Entry* focus = view ? focused_field(view->screen) : nullptr;
      const bool secret = entry.secret || (focus != nullptr && view->screen.node(*focus).password);
      session.memory().secrets.add(secret ? entry.text : "");
      session.effects().typed_secret = secret;
      TRY(session.type(entry.text + (submit ? "\n" : "")));
      return Reply{"", {{"readBack", read_back_name(ReadBack::unread)}, {"secret", secret}}};
    });
  }
  const AnswerOptions options = read_answer_options(arguments);
  return [entry, options, any_widget, submit = arguments.has("--enter")](Session& session) -> Result<Reply> {
    Entered entered = TRY(any_widget ? fill_in(session, entry, options) : enter_text(session, entry, options));
    session.collect_reports();
    session.memory().journal.last_rewrite.reset();
    const bool is_submitted = submit && TRY(submit_entry(session, entered));
    if (submit && !is_submitted) {
      session.memory().journal.notify({Notice::Kind::device, "the field had lost the focus, so Enter was not pressed"});
    }
    if (!submit) {
      session.effects().widget = entered.widget;
      session.effects().effect = CommandEffects::Effect::set;
    }
    const Answer answered = is_submitted ? TRY(answer(session, options)) : answer_with(session, entered.view, options);
    if (is_submitted) {
      TRY(expect_no_rewrite(session, entry, answered));
    }
    Reply reply = entered_reply(entered.verdict, answered, options, "the text");
    reply.data["secret"] = session.effects().typed_secret;
    return reply;
  };
}

Reply entered_reply(ReadBack verdict, const Answer& answered, const AnswerOptions& options, std::string_view what) {
  std::string note;
  if (verdict == ReadBack::reformatted) {
    note = "the field reformatted the text";
  } else if (verdict == ReadBack::unread) {
    note = fmt::format("{} could not be read back", what);
  }
  Reply reply = action_reply(answered, options, note, {{"readBack", read_back_name(verdict)}});
  if (options.quiet && verdict == ReadBack::unread) {
    reply.text = reply.text.empty() ? note : note + "\n" + reply.text;
  }
  return reply;
}

Result<Work> plan_insertion(Arguments& arguments, bool paste) {
  std::optional<Target> field = TRY(target_in_option(arguments, "--in"));
  return plan_entry(arguments, {.field = std::move(field), .replace = arguments.has("--replace"), .paste = paste},
                    false);
}

}  // namespace tapsight
