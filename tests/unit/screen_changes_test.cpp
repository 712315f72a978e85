#include "inspect/screen_changes.hpp"

#include <gmock/gmock.h>

namespace tapsight {
namespace {

/// Lines that are 40 high, each below the last.
SavedScreen stacked(const std::vector<std::string>& texts) {
  SavedScreen screen;
  for (const std::string& text : texts) {
    screen.lines.push_back({text, {0, 40.0 * static_cast<double>(screen.lines.size()), 400, 40}});
  }
  return screen;
}

TEST(ScreenChanges, AFeedDoesNotHideTheLineWhosePlaceItHasTaken) {
  const SavedScreen now = stacked({R"("Shop")", R"("tea")", R"("rice")", R"("oil")"});
  const LiveParts live{.areas = {{0, 40, 400, 800}}};
  EXPECT_THAT(screen_changes(stacked({R"("Shop")", R"(Heading "Sold")", R"("miso")", R"("plums")"}), now, live),
              testing::ElementsAre(R"(- Heading "Sold")"));
  EXPECT_THAT(screen_changes(stacked({R"("Shop")", R"("miso")", R"("plums")"}), now, live), testing::IsEmpty());
}

TEST(ScreenChanges, ALineThatGoesByItselfIsNoChange) {
  EXPECT_THAT(
      screen_changes(stacked({R"("Shop")", R"(Button "Undo")"}), stacked({R"("Shop")"}), {.areas = {{0, 40, 400, 40}}}),
      testing::IsEmpty());
}

}  // namespace
}  // namespace tapsight
