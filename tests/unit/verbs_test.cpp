#include "command_line/help.hpp"
#include "command_line/parse.hpp"
#include "fake_phone.hpp"
#include "flows/steps.hpp"

namespace tapsight {
namespace {

Result<Arguments> parsed(const std::string& line) {
  return parse_command_line(TRY(parse_flow(line, {}, "")).at(0).words, [](const Arguments&) { return "web"; });
}

std::string misuse_in(const std::string& line) {
  const Result<> checked = parsed(line).and_then(dry_run);
  return checked ? "" : checked.error().message;
}

void check_declaration(const Verb& verb) {
  EXPECT_FALSE(verb.summary.empty()) << verb.name;
  EXPECT_TRUE(verb.has_handler() || !verb.subverbs.empty()) << verb.name;
  for (const std::string_view example : verb.examples) {
    const Result<Arguments> arguments = parsed(std::string(example));
    ASSERT_TRUE(arguments) << example << ": " << arguments.error().message;
    const Result<> checked = dry_run(*arguments);
    EXPECT_TRUE(checked) << example << ": " << checked.error().message;
  }
  for (const Option& option : verb.options) {
    EXPECT_EQ(std::ranges::count(verb.options, option.name, &Option::name), 1) << verb.name << " " << option.name;
    EXPECT_LE(option.range.usual, option.range.most) << verb.name << " " << option.name;
  }
  std::ranges::for_each(verb.subverbs, check_declaration);
}

TEST(Verbs, AreDeclaredSoundlyAndTheirExamplesWork) {
  ASSERT_GT(all_verbs().size(), 40U);
  for (const Verb& verb : all_verbs()) {
    EXPECT_EQ(std::ranges::count(all_verbs(), verb.name, &Verb::name), 1) << verb.name;
    EXPECT_THAT(*help_text(""), HasSubstr(verb.name));
    EXPECT_THAT(*help_text(verb.name), Not(HasSubstr("({})")));
    check_declaration(verb);
  }
}

TEST(Verbs, GiveTheDeclaredDefaultOrTheCheckedValue) {
  EXPECT_EQ(parsed("long-press OK")->time("--duration"), 800ms);
  EXPECT_EQ(parsed("long-press OK --duration 2s")->time("--duration"), 2s);
  EXPECT_EQ(parsed("web text")->count("--limit"), 6000);
  EXPECT_EQ(parsed("web --limit 3 query a")->count("--limit"), 3);
  EXPECT_EQ(parsed("logs --level warning")->choice("--level"), 2U);
  EXPECT_THAT(*help_text("long-press"), HasSubstr("(800ms)"));
  EXPECT_THAT(misuse_in("web query a --limit 201"), HasSubstr("from 1 to 200"));
  EXPECT_THAT(misuse_in("find a --limit 0"), HasSubstr("from 1 to 10000"));
  EXPECT_THAT(misuse_in("find a --limit many"), HasSubstr("from 1 to 10000"));
  EXPECT_THAT(misuse_in("wait a --timeout 601s"), HasSubstr("up to 600s"));
  EXPECT_THAT(misuse_in("logs --level loud"), HasSubstr("debug, info, warning, error"));
}

TEST(Verbs, ResolveTheirSubverbs) {
  EXPECT_EQ(parsed("web tabs new about:blank")->command, "web tabs new");
  EXPECT_EQ(parsed("snapshot search search")->words, std::vector<std::string>{"search"});
  EXPECT_EQ(parsed("snapshot Inbox")->command, "snapshot");
  EXPECT_THAT(misuse_in("app"), HasSubstr("app needs a VERB (list, "));
  EXPECT_THAT(misuse_in("record-video pause"), HasSubstr("(start, stop), not \"pause\""));
  EXPECT_EQ(misuse_in("app stop a.b --all"), "--all does not apply to app stop");
  EXPECT_THAT(misuse_in("daemon status now"), HasSubstr("1 more word"));
}

TEST(Verbs, TellFlowsWhichWordsAreTargetsAndWhichAreSecret) {
  const auto step = [](const std::string& line) { return parse_flow(line, {}, "")->at(0); };
  for (const char* line : {"tap @3", "drag OK @3", "drag --id a @3", "scroll down --until @3", "web eval 1 --on @3"}) {
    EXPECT_FALSE(check_step(step(line), true, "")) << line;
  }
  for (const char* line : {"type @3", "fill Name @3", "fill --id name @3", "select Name @3", "find @3"}) {
    EXPECT_TRUE(check_step(step(line), true, "")) << line;
  }
  for (const char* line : {"type hunter2", "fill --id pin hunter2", "assert Pin --value hunter2"}) {
    EXPECT_THAT(guarded_source(step(line)), Not(HasSubstr("hunter2")));
  }
  for (const char* line : {"batch ui", "run a.flow", "mcp", "init", "help"}) {
    EXPECT_THAT(check_step(step(line), false, "").error().message, HasSubstr("cannot be a step"));
  }
}

TEST_F(OnFakePhone, HistoryRecordsByTraits) {
  for (const char* line : {"ui", "tap 'Contact 1' --quiet", "find Contact", "assert 'Contact 2'", "wait 0.01"}) {
    ASSERT_TRUE(run(*parsed(line))) << line;
  }
  EXPECT_EQ(run({"history"})->data["steps"], Json({"tap \"Contact 1\"", "assert \"Contact 2\"", "sleep 0.01"}));
}

}  // namespace
}  // namespace tapsight
