#include "flows/flow_text.hpp"
#include "flow_host.hpp"
#include "flows/steps.hpp"

namespace tapsight {
namespace {

std::vector<std::string> flow_words(const std::string& line, const Variables& variables = {}) {
  return parse_flow(line, variables, "").value().at(0).words;
}

TEST(FlowText, SplitsWordsAsAShellDoes) {
  EXPECT_THAT(flow_words(R"(tapsight fill 'a "b"' c\ d"e f")"), ElementsAre("fill", "a \"b\"", "c de f"));
  EXPECT_THAT(flow_words(R"(type "1\n\t\r\$\"\\\x" '\n')"), ElementsAre("type", "1\n\t\r$\"\\\\x", "\\n"));
  EXPECT_THAT(flow_words("tap #login # a comment"), ElementsAre("tap", "#login"));
}

TEST(FlowText, NumbersLinesWhateverTheirEndings) {
  const std::vector<FlowStep> steps = parse_flow("#comment\r\n\r  ui  # why\ntap OK", {}, "").value();
  ASSERT_EQ(steps.size(), 2U);
  EXPECT_EQ(std::pair(steps[0].line, steps[0].source), std::pair(3, std::string("ui")));
  EXPECT_EQ(steps[1].line, 4);
}

TEST(FlowText, ExpandsVariablesOnlyInItsWords) {
  const std::string text = "set WHO=Ann\nset PASSWORD=weak\nfill ${WHO} ${PASSWORD} '${WHO}'";
  const FlowStep step = parse_flow(text, {{"PASSWORD", "hunter2"}}, "").value().at(0);
  EXPECT_THAT(step.words, ElementsAre("fill", "Ann", "hunter2", "${WHO}"));
  EXPECT_EQ(step.source, "fill ${WHO} ${PASSWORD} '${WHO}'");
  EXPECT_THAT(step.secrets, ElementsAre("hunter2"));
}

TEST(FlowText, NamesTheLineOfAnError) {
  const std::map<std::string, std::string> errors = {
      {"tap 'open", "a ' is not closed"},
      {"tap ${1}", "a variable is written ${NAME}"},
      {"tap ${NOT_SET_ANYWHERE}", "NOT_SET_ANYWHERE is not set"},
      {"tap\u00A0OK", "there is a no-break space, as text from a web page may have"},
      {"set A B", "set takes one NAME=VALUE"},
      {"# tapsight flow 3", "this flow has format 3, and this tapsight reads up to 2"}};
  for (const auto& [line, message] : errors) {
    EXPECT_EQ(parse_flow("ui\n" + line, {}, "a:").error().message, "a:2: " + message);
  }
}

TEST(FlowText, QuotesAWordSoThatItReadsBack) {
  EXPECT_EQ(flow_word("Save"), "Save");
  EXPECT_EQ(flow_word("a \"b\"\n${C}"), R"("a \"b\"\n\${C}")");
  for (const std::string text : {"", "it's", "\t\r\\", "# x"}) {
    EXPECT_THAT(flow_words("type " + flow_word(text)), ElementsAre("type", text));
  }
}

TEST(FlowText, MasksWhatAStepTypes) {
  const auto masked_line = [](const std::string& line) {
    return redacted_source(parse_flow(line, {{"A", "Pin"}}, "")->at(0));
  };
  EXPECT_EQ(masked_line("fill 'Your pin' hunter2"), "fill \"Your pin\" •••");
  EXPECT_EQ(masked_line("assert Pin --value=hunter2"), "assert Pin --value •••");
  EXPECT_EQ(masked_line("fill ${A} hunter2"), "fill ${A} •••");
  EXPECT_EQ(masked_line("tap 'Sign in'"), "tap 'Sign in'");
}

TEST_F(FlowOnList, IsCheckedBeforeAnyStepRuns) {
  const std::map<std::string, std::string> errors = {
      {"tap @3", "a ref means nothing in another run"},
      {"sleep soon", "sleep takes one time of up to 600s"},
      {"ui --device web", "--device does not apply to one step"},
      {"run b.flow", "run cannot be a step"},
      {"end", "end belongs to no if, repeat or retry"},
      {"repeat 2", "repeat has no end"},
      {"retry 1.5", "retry takes a count of up to 10000"},
      {"optional", "optional needs something after it"},
      {"if tap A", "if takes an assert, a wait, a check, or platform android, ios or web"},
      {"if platform tv", "if takes an assert, a wait, a check, or platform android, ios or web"},
      {"include b.flow NAME", "include takes a FILE, and then NAME=VALUE pairs"}};
  for (const auto& [line, message] : errors) {
    EXPECT_EQ(play("a.flow", "tap 'Contact 1'\n" + line), "bad_input: a.flow:2: " + message + "; no step was run");
  }
  EXPECT_EQ(play("a.flow", "include a.flow"), "bad_input: a.flow:1: a.flow calls itself");
  EXPECT_EQ(play("a.flow", "include b.flow"), "bad_input: a.flow:1: there is no file b.flow");
  EXPECT_EQ(play("a.flow", "# nothing"), "bad_input: a.flow has no steps");
  EXPECT_EQ(play("a.flow", "tap 'Contact 1'", {"--check"}), "1 checked, and nothing is wrong");
  EXPECT_THAT(phone().tapped, ElementsAre());
}

TEST_F(FlowOnList, RefusesFlowsThatNestOrMultiplyWithoutEnd) {
  EXPECT_EQ(play("a.flow", join(Lines(32, "repeat 1"), "\n")),
            "bad_input: a.flow:32: blocks are nested more than 30 deep; no step was run");
  for (int i = 0; i < 40; ++i) {
    write(fmt::format("{}.flow", i), fmt::format("include {}.flow", i + 1));
  }
  EXPECT_EQ(text_of(run({"run", path("0.flow")})), "bad_input: 30.flow:1: sub-flows are nested more than 30 deep");
}

TEST_F(FlowOnForm, HistoryIsAFlowThatReplays) {
  EXPECT_EQ(run({"history"}).error().code, Code::not_found);
  for (const Lines& words :
       {Lines{"ui"}, {"tap", "+", "--quiet"}, {"fill", "Amount", "--", "-5"}, {"tap", "330,270"}}) {
    ASSERT_TRUE(run(words)) << words[0];
  }
  EXPECT_EQ(run({"history"})->text,
            "# tapsight flow 1\n# dialogs are marked\n# It starts on whatever screen is there. Add an open command "
            "first.\ntap \"+\"\nfill "
            "-- Amount -5\n"
            "tap 330,270  # by its place, which holds only on a screen of this size");
  EXPECT_EQ(text_of(run({"history", "--save", path("a.flow")})),
            "saved 3 steps; repeat them with: tapsight run a.flow\nsome steps use a position on the screen: see its "
            "comments");
  EXPECT_EQ(text_of(run({"history", "--save", path("a.flow")})), "usage: a.flow exists");
  phone().amount.clear();
  EXPECT_EQ(text_of(run({"run", path("a.flow")})), k_flow_passed);
  EXPECT_EQ(std::pair(phone().guests, phone().amount), std::pair(5, std::string("-5")));
}

TEST_F(FlowOnForm, HistoryHasNoRefAndNoPassword) {
  const std::string ref = split(run({"find", "Confirm"})->text, ' ')[0];
  ASSERT_TRUE(run({"tap", ref}));
  ASSERT_TRUE(run({"fill", "Amount", "hunter2", "--secret"}));
  phone().mask = [](const std::string&) { return "other"; };
  ASSERT_FALSE(run({"fill", "Amount", "swordfish"}));
  const Reply saved = run({"history", "--save", path("a.flow")}).value();
  EXPECT_EQ(saved.data["steps"], Json({"tap Confirm", "fill Amount ${PASSWORD} --secret"}));
  EXPECT_THAT(read("a.flow"), HasSubstr("\n# fill Amount …  # left out, since it failed after it had sent input\n"));
  EXPECT_THAT(saved.text, HasSubstr("\nits ${PASSWORD} comes from the environment or --var\nsome steps were left out"));
}

}  // namespace
}  // namespace tapsight
