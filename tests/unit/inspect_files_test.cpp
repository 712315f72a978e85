#include <unistd.h>

#include "inspect/accepted.hpp"
#include "inspect/saved_screen.hpp"
#include "trees.hpp"

namespace tapsight::inspect_files_test {

Result<AcceptedFaults> read_accepted(std::string_view text) {
  const Path file = Path(testing::TempDir()) / fmt::format("tapsight-accepted-{}", getpid());
  TRY(write_file(file, text));
  Result<AcceptedFaults> accepted = read_accepted_faults(file);
  remove_path(file);
  return accepted;
}

Json fault(const char* rule, const char* element, const char* condition = "") {
  return {{"rule", rule}, {"element", element}, {"condition", condition}};
}

TEST(AcceptedFaultsFile, MatchesByRuleElementAndCondition) {
  const Result<AcceptedFaults> accepted = read_accepted(R"(# tapsight accepted 1
error: 3 faults
small-target @4 Button "Close: now": 16x16; needs 24x24
appearance=dark contrast "Terms": 2.3:1
no-name
hint: tapsight screenshot
)");
  ASSERT_TRUE(accepted) << accepted.error().message;
  EXPECT_TRUE(accepted->has(fault("small-target", R"(Button "Close: now")")));
  EXPECT_TRUE(accepted->has(fault("small-target", R"(Button "Close: now")", "locale=ar")));
  EXPECT_FALSE(accepted->has(fault("small-target", R"(Button "Open")")));
  EXPECT_TRUE(accepted->has(fault("contrast", R"("Terms")", "appearance=dark")));
  EXPECT_FALSE(accepted->has(fault("contrast", R"("Terms")")));
  EXPECT_TRUE(accepted->has(fault("no-name", "Button at 1,1")));
}

TEST(AcceptedFaultsFile, RefusesAnUnknownRuleAndANewerFormat) {
  EXPECT_THAT(read_accepted("no-name\nugly Button").error().message, HasSubstr(R"(:2: "ugly Button" is not a fault)"));
  EXPECT_THAT(read_accepted("# tapsight accepted 2").error().message, HasSubstr("is from a newer tapsight"));
}

std::string saved_text(const std::string& label) {
  Tree tree = blank_tree();
  tree.add({.role = Role::text, .frame = {10, 200, 380, 20}, .label = label}, 0);
  return saved_screen(screen_of(std::move(tree)), Json::array(), {}).lines.at(1).text;
}

TEST(SavedScreens, ReplaceWhatDiffersBetweenRuns) {
  EXPECT_EQ(saved_text("Sent 2026-03-04 at 9:41 PM"), R"("Sent <date> at <time>")");
  EXPECT_EQ(saved_text("Mon, Mar 4, 2026"), R"("<date>")");
  EXPECT_EQ(saved_text("Seen 5 min ago"), R"("Seen <time>")");
  EXPECT_EQ(saved_text("localhost:8123/0123456789abcdef"), R"("localhost:<port>/<id>")");
  EXPECT_EQ(saved_text("Due 1970-01-01"), R"("Due 1970-01-01")");
  EXPECT_TRUE(has_placeholders(saved_text("just now")));
  EXPECT_FALSE(has_placeholders(saved_text("3 items")));
}

TEST(SavedScreens, KnowTheListAroundEachRow) {
  const SavedScreen saved = saved_screen(screen_of(list_tree(contact_names(20), 0)), Json::array(), {});
  EXPECT_EQ(saved.lines.front().list, Rect());
  EXPECT_EQ(saved.lines.back().list, (Rect{0, 120, 400, 560}));
}

TEST(SavedScreens, AreReadBackAsTheyWereWritten) {
  Tree tree = blank_tree();
  tree.add({.role = Role::button, .frame = {20.4, 200, 16, 15.6}, .label = "Close"}, 0);
  tree.add({.role = Role::text, .frame = {20, 900, 100, 20}, .label = "Out of view"}, 0);
  Identities identities;
  const Screen screen = identified(std::move(tree), identities);
  const Json faults = Json::array({fault_json(screen, find_faults(screen, nullptr).at(0))});
  SavedScreen saved = saved_screen(screen, faults, {"Failed at 10:15\n  in main.js", "Failed at 10:16"});
  saved.step = "tap Help";
  const std::string text = screens_text({saved});
  EXPECT_EQ(text, R"(# tapsight screens 1

$ tap Help
App: Test 400x800
Button "Close" (20,200 16x16)
! fault small-target Button "Close": 16x16; needs 24x24 (20,200 16x16)
! error "Failed at <time>"
)");
  const Result<std::vector<SavedScreen>> parsed = parse_screens(text, "a:");
  ASSERT_TRUE(parsed) << parsed.error().message;
  EXPECT_EQ(Json(*parsed), Json::array({saved}));
}

TEST(SavedScreens, SayWhichLineCannotBeRead) {
  const auto refusal = [](const std::string& text) { return parse_screens(text, "a:").error().message; };
  const std::string start = "# tapsight screens 1\r\n$ ui\r\nApp: Test\r\n";
  EXPECT_EQ(refusal("hello"), "a:1: it is not a file of saved screens");
  EXPECT_EQ(refusal("# tapsight screens 2"), "a:1: it is from a newer tapsight");
  EXPECT_EQ(refusal(start + "<<<<<<< HEAD"), "a:4: it has a merge conflict");
  EXPECT_EQ(refusal(start + "Button"), R"(a:4: "Button" is not a screen's line)");
}

}  // namespace tapsight::inspect_files_test
