#include "base/text.hpp"
#include "engine/act/page_forms.hpp"
#include "engine/widgets/choose.hpp"
#include "verbs/common/typing.hpp"

namespace tapsight {
namespace {

enum class SelectBy { label, value, index };

/// Without `--by`, OPTION is a label, or failing that the value of an option in a page's <select>.
Result<Entered> select_option(Session& session, const Target& picker, const Choice& choice,
                              std::optional<SelectBy> by) {
  if (by.value_or(SelectBy::label) != SelectBy::label) {
    const std::string label = TRY(option_label(session, picker, choice.label, by == SelectBy::index));
    return choose_option(session, picker, {label, false, choice.wait});
  }
  Result<Entered> chosen = choose_option(session, picker, choice);
  if (chosen || by || chosen.error().code != Code::not_found || session.sent() != Sent::no) {
    return chosen;
  }
  const Result<std::string> label = option_label(session, picker, choice.label, false);
  if (label && parse_number(choice.label) && without_digits(*label) != *label) {
    // OPTION is a number that may be meant as a label, and the option with that value shows a number too. Do not guess.
    chosen.error().hint += fmt::format("; for the option {}, whose value that is, add --by value", quote(*label));
  } else if (label) {
    chosen = choose_option(session, picker, {*label, false, choice.wait});
  }
  return chosen;
}

Result<Work> plan_select(Arguments& arguments) {
  const Target picker = TRY(take_target(arguments));
  const std::string option = TRY(arguments.require_word("the OPTION's label"));
  TRY(make_target(Target::Kind::label, option));
  const Choice choice{option, arguments.has("--partial"), arguments.time("--wait-timeout"),
                      arguments.time("--timeout")};
  const auto by = arguments.has("--by") ? std::optional(static_cast<SelectBy>(arguments.choice("--by"))) : std::nullopt;
  const AnswerOptions options = read_answer_options(arguments);
  return [picker, choice, by, options](Session& session) -> Result<Reply> {
    Entered entered = TRY(select_option(session, picker, choice, by));
    session.effects().widget = entered.widget;
    session.effects().effect = CommandEffects::Effect::set;
    return entered_reply(entered.verdict, answer_with(session, entered.view, options), options, "the choice");
  };
}

const RegisterVerb select_verb([] {
  return Verb{
      .name = "select",
      .family = Family::act,
      .help_order = 5,
      .words = {k_target_word, {"OPTION"}},
      .summary = "Choose from a drop-down, a picker or a wheel",
      .details =
          "It opens the list, scrolls or turns it to the OPTION with that label, and presses the picker's own OK. A\n"
          "question that appears stops it.\nA page's <select> also goes by an option's value. In a field that suggests "
          "as you type, it types\n"
          "OPTION and taps the one suggestion that names it.",
      .examples = {"select Country Japan"},
      .options = joined({{choice_option("--by", "KIND", "Take OPTION only as a label, a value, or an index from 0",
                                        {"label", "value", "index"}),
                          {"--partial", "", "OPTION is part of the label"},
                          time_option("--timeout", "Wait this long for an option that is loaded late ({})")},
                         aiming_options()}),
      .traits = {Trait::sends_input},
      .plan = plan_select};
});

}  // namespace
}  // namespace tapsight
