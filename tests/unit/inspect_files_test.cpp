#include <unistd.h>

#include "inspect/accepted.hpp"
#include "inspect/saved/pattern.hpp"
#include "inspect/saved/screens_file.hpp"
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

TEST(SavedScreens, OfFormat1HaveNoDateOrTime) {
  EXPECT_EQ(to_format_1("Sent 2026-03-04 at 9:41 PM"), "Sent <date> at <time>");
  EXPECT_EQ(to_format_1("Mon, Mar 4, 2026"), "<date>");
  EXPECT_EQ(to_format_1("Seen 5 min ago"), "Seen <time>");
  EXPECT_EQ(to_format_1("localhost:8123/0123456789abcdef"), "localhost:<port>/<id>");
  EXPECT_EQ(to_format_1("Due 1970-01-01"), "Due 1970-01-01");
}

TEST(SavedScreens, KnowTheirRowsAndWhatIsOutOfView) {
  const Screen screen = screen_of(list_tree(contact_names(20), 0));
  const SavedScreen saved = saved_screen(screen, nullptr, Json::array(), true);
  EXPECT_EQ(saved.lines.front().list, 0);
  EXPECT_NE(saved.lines.back().list, 0);
  EXPECT_TRUE(saved.has_more);
}

TEST(SavedScreens, AreReadBackAsTheyWereWritten) {
  const std::string text = R"x(# tapsight screens 2
ignore "Ad: <any>"
brief "Saved"

$ tap Help
ignore (0,700 400x100)
App: Test 400x800
Button "Close (1,2 3x4)" (20,200 16x16) #000000 #808080 on #ffffff
rows Cell "<any>" on #eeeeee
maybe Image
Link "Terms" (moves)
colours #000000 #ffffff
! fault small-target Button "Close": 16x16; needs 24x24 (20,200 16x16)
! toast "Saved"
)x";
  const SavedScreens saved = parse_screens(text, "a:").value();
  EXPECT_EQ(screens_text(saved), text);
  const SavedLine& button = saved.screens.at(0).lines.at(1);
  EXPECT_EQ(button.text + " | " + button.colours, R"x(Button "Close (1,2 3x4)" | #000000 #808080 on #ffffff)x");
  EXPECT_EQ(button.frame, (Rect{20, 200, 16, 16}));
}

TEST(SavedScreens, SayWhichLineCannotBeRead) {
  const auto refusal = [](const std::string& text) { return parse_screens(text, "a:").error().message; };
  const std::string start = "# tapsight screens 1\r\n$ ui\r\nApp: Test\r\n";
  EXPECT_EQ(refusal("hello"), "a:1: it is not a file of saved screens");
  EXPECT_EQ(refusal("# tapsight screens 3"), "a:1: it is from a newer tapsight");
  EXPECT_EQ(refusal(start + "<<<<<<< HEAD"), "a:4: it has a merge conflict");
  EXPECT_EQ(refusal(start + "Button"), R"(a:4: "Button" is not a screen's line)");
}

}  // namespace tapsight::inspect_files_test
