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
    EXPECT_LE(option.range.default_value, option.range.max) << verb.name << " " << option.name;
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
  EXPECT_EQ(parsed("web text")->integer("--limit"), 6000);
  EXPECT_EQ(parsed("web --limit 3 query a")->integer("--limit"), 3);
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

TEST(Verbs, GetOtherToolsFlagsAsTheirOwn) {
  using Given = decltype(Arguments::options);
  EXPECT_EQ(parsed("tap OK --fingers 2 --finger-distance 70")->text("--second-at"), "+70,0");
  EXPECT_EQ(parsed("tap OK --fingers 2 --x2 9 --y2 8")->text("--second-at"), "9,8");
  EXPECT_EQ(parsed("gesture scroll-up --delta 25 --screen-height 400")->options,
            (Given{{"--step-length", {"25"}}, {"--region", {"0,0,0x400"}}}));
  EXPECT_EQ(parsed("batch --step ui --step diff")->words, (std::vector<std::string>{"ui", "diff"}));
  EXPECT_EQ(parsed("open about:blank --play-animations")->options, Given());
  EXPECT_EQ(misuse_in("android tap --id ok --label OK"), "");
  EXPECT_EQ(misuse_in("ios tap --id ok --label OK"), "the target is named in more than one way");

  const Arguments delayed = *parsed("--pre-delay 0.5 android button back --post-delay 2");
  EXPECT_EQ(delayed.options, Given());
  EXPECT_EQ(std::tuple(delayed.platform, delayed.pre_delay, delayed.post_delay), std::tuple("android", 500ms, 2s));
  EXPECT_THAT(parsed("android devices")->texts("--platform"), ElementsAre("android"));
  EXPECT_THAT(misuse_in("ui --platform palm"), HasSubstr("not \"palm\""));
}

TEST_F(OnFakePhone, TheSecondFingerGoesToAPointOrAnOffset) {
  for (const auto& [second, expected] : {std::pair{"30,400", Point{30, 400}}, {"+30,40", Point{130, 240}}}) {
    ASSERT_TRUE(run({"tap", {"100,200"}, {{"--fingers", {"2"}}, {"--second-at", {second}}}}));
    EXPECT_EQ(phone().paths.back().strokes.at(1).front().point, expected);
  }
}

TEST_F(OnFakePhone, AGestureKeepsToItsRegionAndStepLength) {
  ASSERT_TRUE(run(*parsed("gesture scroll-up --region 100,200,0x400 --step-length 25")));
  const Stroke& stroke = phone().paths.back().strokes.at(0);
  EXPECT_EQ(stroke.size(), 5U);
  EXPECT_EQ(stroke.front().point, (Point{250, 450}));
  EXPECT_EQ(stroke.back().point, (Point{250, 350}));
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
    EXPECT_THAT(redacted_source(step(line)), Not(HasSubstr("hunter2")));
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
