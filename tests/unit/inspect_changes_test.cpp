#include <gmock/gmock.h>

#include "inspect/screen_changes.hpp"

namespace tapsight::inspect_changes_test {

using testing::ElementsAre;
using testing::IsEmpty;

/// Lines that are 40 high, from `top` downwards.
SavedScreen column(const std::vector<std::string>& texts, double top = 0) {
  SavedScreen screen;
  for (const std::string& text : texts) {
    screen.lines.push_back({text, {0, top, 200, 40}});
    top += 40;
  }
  return screen;
}

LiveParts live_between(const SavedScreen& first, const SavedScreen& second) {
  LiveParts live;
  live.add(first, second);
  return live;
}

TEST(RunComparison, ReportsRemovedAddedAndChangedLines) {
  const SavedScreen before = column({R"(Switch "Wi-Fi" on)", R"(Button "Save")", R"(Link "Help")"});
  const SavedScreen after = column({R"(Switch "Wi-Fi" off)", R"(Button "Store")", R"(Image "Logo")"});
  EXPECT_THAT(screen_changes(before, before, {}), IsEmpty());
  EXPECT_THAT(screen_changes(before, after, {}),
              ElementsAre(R"(- Link "Help")", R"(+ Image "Logo")", R"(~ Switch "Wi-Fi" off, was Switch "Wi-Fi" on)",
                          R"(~ Button "Store", was Button "Save")"));
}

TEST(RunComparison, GroupsEqualMovesAndIgnoresTinyOnes) {
  const std::vector<std::string> texts = {R"("One")", R"("Two")", R"("Three")"};
  EXPECT_THAT(screen_changes(column(texts), column(texts, 2), {}), IsEmpty());
  EXPECT_THAT(screen_changes(column(texts), column(texts, 10), {}), ElementsAre(R"(~ "One" and 2 more moved 10 down)"));
  SavedScreen after = column(texts);
  after.lines[0].frame.width = 150;
  after.lines[2].frame = after.lines[2].frame.moved({-20, -4});
  EXPECT_THAT(screen_changes(column(texts), after, {}),
              ElementsAre(R"(~ "One" is 150x40, was 200x40)", R"(~ "Three" moved 20 left 4 up)"));
}

TEST(RunComparison, IgnoresSidewaysMovesNextToATime) {
  const auto line_of_width = [](double width) {
    return SavedScreen{.lines = {{R"("<time>")", {0, 0, width, 20}}, {R"(Link "Reply")", {width, 0, 50, 20}}}};
  };
  EXPECT_THAT(screen_changes(line_of_width(40), line_of_width(70), {}), IsEmpty());
}

TEST(RunComparison, ReportsOnlyNewFaultsAndErrors) {
  const SavedScreen before{.faults = {{R"(contrast "Terms": 2.3:1)", {0, 0, 50, 20}}},
                           .errors = {R"("Job 12 failed")"}};
  const SavedScreen after{
      .faults = {{R"(contrast "Terms": 2.1:1)", {0, 90, 50, 20}}, {R"(clipped "Name": 9 is cut off)", {0, 0, 50, 20}}},
      .errors = {R"("Job 57 failed")", R"("No network")"}};
  EXPECT_THAT(screen_changes(before, after, {}),
              ElementsAre(R"(! fault clipped "Name": 9 is cut off)", R"(! error "No network")"));
}

TEST(RunComparison, LeavesOutATextThatWasSeenToChangeByItself) {
  const auto screen = [](const char* title, const char* viewers) { return column({title, viewers}); };
  const SavedScreen current = screen(R"(Heading "Match")", R"("8 viewers")");
  const LiveParts live = live_between(screen(R"(Heading "Match")", R"("7 viewers")"), current);
  EXPECT_THAT(live.areas, ElementsAre(Rect{0, 40, 200, 40}));
  EXPECT_THAT(screen_changes(screen(R"(Heading "Game")", R"("90 viewers")"), current, live),
              ElementsAre(R"(~ Heading "Match", was Heading "Game")"));
}

TEST(RunComparison, LeavesOutThePlaceOfALineThatWasSeenToMove) {
  const std::vector<std::string> texts = {R"(Image "Ball")"};
  const LiveParts live = live_between(column(texts), column(texts, 30));
  EXPECT_THAT(live.moved, ElementsAre(texts[0]));
  EXPECT_THAT(screen_changes(column(texts, 300), column(texts), live), IsEmpty());
}

TEST(RunComparison, TreatsAWholeFeedAsLive) {
  const Rect list{0, 0, 200, 600};
  const auto feed = [&](const std::vector<std::string>& texts) {
    SavedScreen screen = column(texts);
    std::ranges::for_each(screen.lines, [&](SavedLine& line) { line.list = list; });
    return screen;
  };
  const SavedScreen current = feed({R"("tea")", R"("rice")", R"("oil")"});
  const LiveParts live = live_between(feed({R"("rice")", R"("oil")", R"("salt")"}), current);
  EXPECT_THAT(live.areas, ElementsAre(list));
  EXPECT_THAT(screen_changes(feed({R"("miso")", R"("plums")", R"("figs")"}), current, live), IsEmpty());
}

TEST(RunComparison, ReportsAControlThatEveryLiveRowHasLost) {
  const SavedScreen before = column({R"(Button "Like 1")", R"(Button "Like 22")", R"(Button "Like 3")"});
  const SavedScreen after = column({R"("tea")", R"("rice")", R"("oil")"});
  EXPECT_THAT(screen_changes(before, after, {.areas = {{0, 0, 200, 600}}}),
              ElementsAre(R"(- Button "Like" in each live row)"));
}

}  // namespace tapsight::inspect_changes_test
