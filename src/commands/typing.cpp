#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/table.hpp"
#include "commands/targets.hpp"
#include "commands/web_verbs.hpp"
#include "engine/choose.hpp"
#include "engine/fill.hpp"

namespace tapsight {
namespace {

constexpr size_t k_longest_typed_text = size_t{1} << 20U;

/// Turns `--stdin` or `--file` into the last word.
Result<Reply> run_with_text(Arguments& arguments, Host& host) {
  if (arguments.has("--stdin")) {
    TRY(arguments.refuse({"--file"}, "together with --stdin"));
  }
  if (arguments.has("--stdin") || arguments.has("--file")) {
    if (std::error_code ignored;
        !host.lends_streams() && !std::filesystem::is_regular_file(arguments.text("--file"), ignored)) {
      return arguments.misuse("here the text can come only from a word, or from a --file that is a plain file");
    }
    std::string text =
        TRY(read_text_file(arguments.has("--file") ? arguments.text("--file") : "-", k_longest_typed_text));
    std::erase(text, '\r');
    if (text.ends_with('\n')) {  // The end of the file's last line, which would press Enter.
      text.pop_back();
    }
    arguments.words.push_back(std::move(text));
  }
  return host.on_device(arguments);
}

Result<Work> plan_entry(Arguments& arguments, TextEntry entry) {
  const std::optional<std::string> text = arguments.take_word();
  if (!text) {
    return fail(Code::usage, fmt::format("{} needs the TEXT", arguments.command),
                "quote text that starts with # or has spaces, or use --stdin");
  }
  entry.text = *text;
  entry.secret = arguments.has("--secret");
  entry.slowly = arguments.has("--slowly");
  entry.wait = TRY(read_target_wait(arguments));
  if (arguments.has("--blind")) {
    TRY(arguments.refuse({"--in", "--replace", "--slowly"}, "beside --blind"));
    return action(arguments, [entry, submit = arguments.has("--enter")](Session& session) -> Result<Reply> {
      const Result<View> view = session.look({.patience = 0ms});
      const Entry* focus = view ? focused_field(view->screen) : nullptr;
      const bool secret = entry.secret || (focus != nullptr && view->screen.node(*focus).password);
      session.memory().secrets.add(secret ? entry.text : "");
      session.facts().typed_secret = secret;
      TRY(session.type(entry.text + (submit ? "\n" : "")));
      return Reply{"", {{"readBack", read_back_name(ReadBack::unread)}, {"secret", secret}}};
    });
  }
  const AnswerOptions options = TRY(read_answer_options(arguments));
  return [entry, options, any_widget = arguments.command == "fill",
          submit = arguments.has("--enter")](Session& session) -> Result<Reply> {
    TextEntry fitted = entry;
    if (entry.replace && dynamic_cast<WebPages*>(&session.device()) != nullptr) {
      fitted.set_date = [&](const Node& field) {
        return set_native_date(session, {field.handle}, entry.text).map([](bool) {});
      };
    }
    Entered entered = TRY(any_widget ? fill_in(session, fitted, options) : enter_text(session, fitted, options));
    TRY(submit ? session.press(Key::enter) : Result<>());
    const char* note = entered.verdict == ReadBack::reformatted ? "the field reformatted the text"
                       : entered.verdict == ReadBack::unread    ? "the text could not be read back"
                                                                : "";
    const Answer answered = submit ? TRY(answer(session, options)) : answer_with(session, entered.view, options);
    return action_reply(answered, options, note,
                        {{"readBack", read_back_name(entered.verdict)}, {"secret", session.facts().typed_secret}});
  };
}

Result<Work> plan_fill(Arguments& arguments) {
  Target field = TRY(take_target(arguments));
  return plan_entry(arguments, {.field = std::move(field), .replace = true});
}

template <bool Paste>
Result<Work> plan_insertion(Arguments& arguments) {
  std::optional<Target> field = TRY(target_in_option(arguments, "--in"));
  return plan_entry(arguments, {.field = std::move(field), .replace = arguments.has("--replace"), .paste = Paste});
}

Result<Work> plan_select(Arguments& arguments) {
  const Target picker = TRY(take_target(arguments));
  const std::string option = TRY(arguments.need_word("the OPTION's label"));
  TRY(make_target(Target::Kind::label, option));
  const Millis wait = TRY(read_target_wait(arguments));
  const Millis patience = TRY(arguments.duration("--timeout", 0ms, k_longest_wait));
  const Choice choice{option, arguments.has("--partial"), wait, patience};
  const size_t by = TRY(arguments.choice("--by", {"label", "value", "index"}));
  return action(arguments, [picker, choice, by, either = !arguments.has("--by")](Session& session) -> Result<Reply> {
    const Result<> chosen = by == 0 ? choose_option(session, picker, choice) : Result<>();
    if (by == 0 && (chosen || !either || chosen.error().code != Code::not_found || session.sent() != Sent::no)) {
      return chosen.map([] { return Reply{}; });
    }
    const Result<std::string> label = option_label(session, picker, choice.label, by == 2);
    TRY(label ? choose_option(session, picker, {*label, false, choice.wait})
              : Failure(by == 0 ? chosen.error() : label.error()));
    return Reply{};
  });
}

}  // namespace

std::vector<Command> text_commands() {
  const Options placed = {{"--in", "TARGET", "The field to tap first"}, {"--replace", "", "Replace what is there"}};
  const Option slowly{"--slowly", "", "One character at a time, for a box that suggests as you type"};
  const Options typed = joined({{{"--stdin", "", "Take the text from standard input"},
                                 {"--file", "FILE", "Take the text from a file"},
                                 {"--secret", "", "Hide the text in all later output, as a password field's is"},
                                 {"--enter", "", "Press Enter afterwards"}},
                                answer_options()});
  return {
      {.name = "type",
       .synopsis = "TEXT",
       .summary = "Add text at the focus",
       .details = "Any Unicode works. The field is read back, and text that it lost is an error. Put -- before text "
                  "that\nstarts with a dash.",
       .options = joined(
           {{{"--blind", "", "Type although no field has the focus, and read nothing back"}, slowly}, placed, typed}),
       .plan = plan_insertion<false>,
       .local = run_with_text,
       .acts = true},
      {.name = "fill",
       .synopsis = "TARGET TEXT",
       .summary = "Replace a field's text, or set a slider, a stepper or a date",
       .details =
           "It taps the field, selects what is there, types, and reads the field back. An empty TEXT clears "
           "it.\nA slider, a stepper or a wheel is moved by touch until it shows the value. A date is 1990-05-15: a\n"
           "calendar or wheels are opened and turned to it. A page's time field takes the form in its hint.",
       .options = joined({{slowly}, typed, aiming_options()}),
       .plan = plan_fill,
       .local = run_with_text,
       .acts = true},
      {.name = "paste",
       .synopsis = "TEXT",
       .summary = "Paste text through the clipboard",
       .options = joined({placed, typed}),
       .plan = plan_insertion<true>,
       .local = run_with_text,
       .acts = true},
      {.name = "select",
       .synopsis = "TARGET OPTION",
       .summary = "Choose from a drop-down, a picker or a wheel",
       .details =
           "It opens the list, scrolls or turns it to the OPTION with that label, and confirms a picker that asks for\n"
           "that. A page's <select> also goes by an option's value.",
       .options = joined({{{"--by", "KIND", "Take OPTION only as a label, a value, or an index from 0"},
                           {"--partial", "", "OPTION is part of the label"},
                           {"--timeout", "TIME", "Wait this long for an option that is loaded late (0s)"}},
                          aiming_options(),
                          answer_options()}),
       .plan = plan_select,
       .acts = true},
  };
}

}  // namespace tapsight
