#include <fmt/chrono.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "inspect/saved/noise.hpp"
#include "inspect/saved/pattern.hpp"
#include "inspect/saved/screen_changes.hpp"

namespace tapsight::inspect_changes_test {

using testing::ElementsAre;
using testing::IsEmpty;

/// A header, and lines that are 40 high from `top` downwards. Those that begin with `*` are rows of a list.
SavedScreen column(const std::vector<std::string>& texts, double top = 0) {
  SavedScreen screen{.lines = {{"App: Shop"}}};
  for (const std::string& text : texts) {
    const int list = text.starts_with('*') ? 1 : 0;
    screen.lines.push_back({.text = text.substr(list), .frame = {0, top, 200, 40}, .list = list});
    top += 40;
  }
  return screen;
}

std::vector<std::string> changes(const SavedScreen& saved, const SavedScreen& current) {
  return compare_lines(saved, current).changes;
}

SavedScreen learnt(const std::vector<std::vector<std::string>>& looks) {
  Looks watched;
  std::ranges::transform(looks, std::back_inserter(watched.watched), [](const auto& texts) { return column(texts); });
  return learn_noise(watched).screen;
}

TEST(Patterns, BlankOnlyThePartThatDiffers) {
  EXPECT_EQ(common_pattern({R"("Pay $42.00 within 600 s")", R"("Pay $42.00 within 59 s")"}),
            R"("Pay $42.00 within <n> s")");
  EXPECT_EQ(common_pattern({R"(Cell "Ann Lee" "$4" on)", R"(Cell "Bo" "$4" on)"}), R"(Cell "<any>" "$4" on)");
  EXPECT_EQ(common_pattern({"took 12ms and 1ms of 3", "took 9ms and 1ms of 3"}), "took <n>ms and <n>ms of 3");
  EXPECT_EQ(common_pattern({"+1.5% at 9:41:07 AM", "-0.2% at 9:41:08 AM"}), "<n>% at <time>");
  EXPECT_EQ(common_pattern({"Code K7Q2", "Code M3P9"}), "Code <any>");
  EXPECT_FALSE(Pattern("Total $<n>").matches("Total $NaN"));
}

TEST(Patterns, KeepAFixedDateAndTime) {
  EXPECT_EQ(to_pattern("Due Mar 4, 2019 and 1970-01-01"), "Due Mar 4, 2019 and 1970-01-01");
  const std::time_t now = std::time(nullptr);
  const auto clock_in = [&](int minutes) { return fmt::format("{:%H:%M}", fmt::gmtime(now + minutes * 60L)); };
  EXPECT_EQ(to_pattern("Leaves " + clock_in(127)), "Leaves " + clock_in(127));
  EXPECT_EQ(to_pattern("Sent " + clock_in(0)), "Sent <now " + clock_in(0) + ">");
  const Pattern earlier("Sent <now " + clock_in(-127) + ">");
  EXPECT_TRUE(earlier.matches("Sent " + clock_in(-127)) && earlier.matches("Sent " + clock_in(1)));
  EXPECT_FALSE(earlier.matches("Sent " + clock_in(127)));
  const std::string today = fmt::format("{:%Y-%m-%d}", fmt::gmtime(now));
  EXPECT_EQ(to_pattern(today), "<now " + today + ">");
}

TEST(Patterns, AllowForAgesPortsAndIds) {
  EXPECT_EQ(to_pattern("5 min ago at localhost:8123/0123456789abcdef"), "<ago> at localhost:<port>/<id>");
  EXPECT_TRUE(Pattern("Seen <ago>").matches("Seen yesterday"));
  EXPECT_TRUE(Pattern("Opened now").matches("Opened 2 minutes ago"));
}

TEST(Patterns, TakeAScreensOwnPlaceholderAsText) {
  for (const std::string text : {"a <any> b", R"(a \\<n> (b)*)", "<now 9:41>"}) {
    EXPECT_TRUE(Pattern(to_pattern(text)).matches(text)) << text;
  }
  EXPECT_FALSE(Pattern(to_pattern("a <any> b")).matches("a c b"));
}

TEST(RunComparison, ReportsRemovedAddedAndChangedLines) {
  const SavedScreen before = column({R"(Switch "Wi-Fi" on)", R"(Button "Save")", R"(Link "Help")"});
  const SavedScreen after = column({R"(Switch "Wi-Fi" off)", R"(Button "Store")", R"(Image "Logo")"});
  EXPECT_THAT(changes(before, before), IsEmpty());
  EXPECT_THAT(changes(before, after),
              ElementsAre(R"(- Link "Help")", R"(+ Image "Logo")", R"(~ Switch "Wi-Fi" off, was Switch "Wi-Fi" on)",
                          R"(~ Button "Store", was Button "Save")"));
}

TEST(RunComparison, ShowsAChangeAtTheEndOfALongText) {
  const std::string start = '"' + std::string(300, 'a');
  EXPECT_THAT(changes(column({start + " 12\""}), column({start + " 13\""})),
              ElementsAre(testing::ContainsRegex("a 13\", was .*a 12\"")));
}

TEST(RunComparison, GroupsEqualMovesAndIgnoresTinyOnes) {
  const std::vector<std::string> texts = {R"("One")", R"("Two")", R"("Three")"};
  EXPECT_THAT(changes(column(texts), column(texts, 2)), IsEmpty());
  EXPECT_THAT(changes(column(texts), column(texts, 10)), ElementsAre(R"(~ "One" and 2 more moved 10 down)"));
  SavedScreen after = column(texts);
  after.lines[1].frame.width = 150;
  after.lines[3].frame = after.lines[3].frame.moved({-20, -4});
  EXPECT_THAT(changes(column(texts), after),
              ElementsAre(R"(~ "One" is 150x40, was 200x40)", R"(~ "Three" moved 20 left 4 up)"));
}

TEST(RunComparison, IgnoresSidewaysMovesNextToAChangingText) {
  const auto line_with = [](const char* text, double width) {
    return SavedScreen{.lines = {{text, {0, 0, width, 20}}, {R"(Link "Reply")", {width, 0, 50, 20}}}};
  };
  EXPECT_THAT(changes(line_with(R"("<n>")", 40), line_with(R"("1200")", 70)), IsEmpty());
}

TEST(RunComparison, ReportsColoursOfLinesAndOfBoxes) {
  const auto coloured = [](const char* colours, const char* dot) {
    return SavedScreen{.lines = {{R"("Paid")", {0, 0, 40, 20}, colours}}, .palette = {dot}};
  };
  const SavedScreen saved = coloured("#008000 on #ffffff", "#00ff00");
  EXPECT_THAT(changes(saved, coloured("#028301 on #ffffff", "#00ff00")), IsEmpty());
  EXPECT_THAT(changes(saved, coloured("#cc0000 on #ffffff", "#00ff00")),
              ElementsAre(R"(~ "Paid" is #cc0000 on #ffffff, was #008000 on #ffffff)"));
  EXPECT_THAT(changes(saved, coloured("#008000 on #ffffff", "#ff0000")),
              ElementsAre(testing::StartsWith("- colour #00ff00"), testing::StartsWith("+ colour #ff0000")));
}

TEST(RunComparison, ReportsOnlyNewFaults) {
  const SavedScreen before{.faults = {{R"(contrast "Terms": 2.3:1)", {0, 0, 50, 20}}}};
  const SavedScreen after{
      .faults = {{R"(contrast "Terms": 2.1:1)", {0, 90, 50, 20}}, {R"(clipped "Name": 9 is cut off)", {0, 0, 50, 20}}}};
  EXPECT_THAT(new_faults(before, after), ElementsAre(R"(! fault clipped "Name": 9 is cut off)"));
}

TEST(RunComparison, IgnoresLinesByPatternAndByRegion) {
  SavedScreen screen = column({R"("Ad: tea")", R"("Total")", R"("Tip")"});
  screen.notices = {R"(toast "Synced")"};
  EXPECT_EQ(remove_ignored(screen, {{R"("Ad: <any>")", R"(! toast "Synced")"}, {{0, 80, 400, 40}}}), 3);
  EXPECT_THAT(changes(screen, column({R"("Total")"}, 40)), IsEmpty());
}

TEST(Noise, IsOnlyThePartOfALineThatChangedTwice) {
  const SavedScreen saved = learnt({{R"("Pay $42 in 9 s")"}, {R"("Pay $42 in 8 s")"}, {R"("Pay $42 in 7 s")"}});
  EXPECT_THAT(changes(saved, column({R"("Pay $42 in 3 s")"})), IsEmpty());
  EXPECT_THAT(changes(saved, column({R"("Pay $0 in 9 s")"})),
              ElementsAre(R"(~ "Pay $0 in 9 s", was "Pay $42 in <n> s")"));
  EXPECT_EQ(coverage_of(saved).text(), "2 lines of 1 screen; left out: 1 changing part");
}

TEST(Noise, IsNotAToastThatEnds) {
  const LearntScreen learnt = learn_noise({{column({R"("Cart")", R"("Paid")"}), column({R"("Cart")"})}});
  EXPECT_THAT(learnt.brief, ElementsAre(R"("Paid")"));
  EXPECT_THAT(changes(learnt.screen, column({R"("Cart")", R"("Failed")"})), ElementsAre(R"(~ "Failed", was "Paid")"));
  EXPECT_THAT(changes(learnt.screen, column({R"("Cart")"})), ElementsAre(R"(- "Paid")"));
}

TEST(Noise, IsWhatDiffersInAnotherRun) {
  const SavedScreen saved = learn_noise({{column({R"("Order 17")"})}, {column({R"("Order 18")"})}}).screen;
  EXPECT_EQ(saved.lines[1].text, R"("Order <n>")");
}

TEST(Noise, IsThePlaceOfALineThatKeepsMoving) {
  const std::vector<std::string> texts = {R"(Image "Ball")"};
  const SavedScreen saved = learn_noise({{column(texts), column(texts, 30), column(texts, 70)}}).screen;
  EXPECT_THAT(changes(saved, column(texts, 300)), IsEmpty());
}

/// A heading, rows with a text and a button, and a footer.
std::vector<std::string> feed(const std::string& names, bool has_buttons = true) {
  std::vector<std::string> texts{R"(Heading "Sold")"};
  for (const std::string& name : split(names, ' ')) {
    texts.push_back("*" + quote("Bought " + name));
    texts.resize(texts.size() + (has_buttons ? 1 : 0), R"(*Button "Like")");
  }
  texts.emplace_back(R"(Link "Terms")");
  return texts;
}

TEST(Noise, IsAFeedsRowsButNothingAroundThem) {
  const SavedScreen saved = learnt({feed("tea rice oil"), feed("miso tea rice oil"), feed("figs miso tea rice oil")});
  std::vector<std::string> later = feed("salt plums nuts jam eggs tofu");
  EXPECT_THAT(changes(saved, column(later)), IsEmpty());
  EXPECT_EQ(compare_lines(saved, column(later)).coverage.rows, 12);
  EXPECT_THAT(changes(saved, column(feed("salt plums nuts", false))),
              ElementsAre(R"(- Button "Like" in each live row)"));
  later[0] = R"("No connection")";
  EXPECT_THAT(changes(saved, column(later)), ElementsAre(R"(- Heading "Sold")", R"(+ "No connection")"));
}

TEST(Noise, IsAFeedThatKeepsItsLength) {
  const SavedScreen saved = learnt({feed("tea rice oil"), feed("oil tea rice"), feed("figs oil tea")});
  EXPECT_THAT(changes(saved, column(feed("salt plums nuts"))), IsEmpty());
}

}  // namespace tapsight::inspect_changes_test
