#include "base/text.hpp"
#include "engine/act/page_forms.hpp"
#include "engine/widgets/choose.hpp"
#include "verbs/common/typing.hpp"

namespace tapsight {
namespace {

Result<Work> plan_select(Arguments& arguments) {
  const Target picker = TRY(take_target(arguments));
  const std::string option = TRY(arguments.need_word("the OPTION's label"));
  TRY(make_target(Target::Kind::label, option));
  const Millis wait = arguments.time("--wait-timeout");
  const Millis max_wait = arguments.time("--timeout");
  const Choice choice{option, arguments.has("--partial"), wait, max_wait};
  const size_t by = arguments.choice("--by");
  const AnswerOptions options = read_answer_options(arguments);
  return [picker, choice, by, options, either = !arguments.has("--by")](Session& session) -> Result<Reply> {
    Result<Entered> chosen = by == 0 ? choose_option(session, picker, choice) : fail(Code::not_found, "");
    // A page's <select> also goes by an option's value.
    if (!chosen && chosen.error().code == Code::not_found && session.sent() == Sent::no && (by != 0 || either)) {
      const Result<std::string> label = option_label(session, picker, choice.label, by == 2);
      if (label && by == 0 && parse_number(choice.label) && without_digits(*label) != *label) {
        chosen.error().hint += fmt::format("; for the option {}, whose value that is, add --by value", quote(*label));
      } else if (label) {
        chosen = choose_option(session, picker, {*label, false, choice.wait});
      } else if (by != 0) {
        chosen = Failure(label.error());
      }
    }
    Entered entered = TRY(std::move(chosen));
    session.facts().widget = entered.widget;
    session.facts().effect = StepFacts::Effect::set;
    return entered_reply(entered.verdict, answer_with(session, entered.view, options), options, "the choice");
  };
}

const RegisterVerb select_verb([] {
  return Verb{
      .name = "select",
      .family = Family::act,
      .rank = 5,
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
