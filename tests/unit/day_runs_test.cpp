#include "screen/render/diff.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

/// Thirty days in `columns` columns. Day 9 is selected.
template <typename Label>
Tree month_tree(Label label_of, int columns = 7) {
  Tree tree = blank_tree();
  for (int day = 1; day <= 30; ++day) {
    const auto [row, column] = std::div(day + 1, columns);
    tree.add({.role = Role::button,
              .frame = {10 + 50.0 * column, 130 + 17.0 * row, 48, 16},
              .label = label_of(day),
              .selected = day == 9},
             0);
  }
  return tree;
}

std::string in_may(int day) {
  return fmt::format("{} May", day);
}

TEST(DayRuns, AMonthIsFoldedAroundTheDayThatDiffers) {
  EXPECT_EQ(outline_of(month_tree(in_may)), R"(App: Test 400x800
@1..8 Button "1 May" to "8 May"
@9 Button "9 May" selected
@10..30 Button "10 May" to "30 May")");
}

TEST(DayRuns, WeekdaysAreFoldedButOtherWordsAreNot) {
  const std::array names{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
  const std::string outline = outline_of(
      month_tree([&](int day) { return fmt::format("{} {}{}", names.at(day % 7), day, day == 20 ? ", full" : ""); }));
  EXPECT_THAT(outline, HasSubstr("@10..19 Button \"Thu 10\" to \"Sat 19\"\n@20 Button \"Sun 20, full\"\n@21..30"));
  EXPECT_THAT(
      outline_of(month_tree([](int day) { return fmt::format("{} {}", day, day % 7 == 4 ? "closed" : "open"); })),
      Not(HasSubstr("..")));
  EXPECT_THAT(outline_of(month_tree([&](int day) {
                return fmt::format("{} {}{}", names.at(day % 7), day, day % 7 == 4 ? " full" : "");
              })),
              HasSubstr("@18 Button \"Fri 18 full\""));
}

TEST(DayRuns, AListAnotherGridAndAnUncutOutlineAreNotFolded) {
  EXPECT_THAT(outline_of(month_tree(in_may, 1)), Not(HasSubstr("..")));
  EXPECT_THAT(outline_of(month_tree(in_may, 6)), Not(HasSubstr("..")));
  EXPECT_THAT(outline_of(month_tree(in_may), {.budget = 0}), Not(HasSubstr("..")));
}

TEST(Diff, CountsWhatHasGoneWhereLittleHasCome) {
  const auto page = [](int rows) {
    Tree tree = blank_tree();
    for (int row = 0; row < rows; ++row) {
      tree.add({.role = Role::button,
                .frame = {10, 130 + 25.0 * row, 40.0 + row * 15, 20},
                .label = std::string(3, static_cast<char>('a' + row)) + " and some more words",
                .handle = static_cast<uint64_t>(row + 1)},
               0);
    }
    return tree;
  };
  Identities identities;
  const Shown before = remember_shown(identified(page(20), identities));
  EXPECT_EQ(describe_change(before, identified(page(5), identities)).text, "- 15 lines gone: @6..20");
}

}  // namespace
}  // namespace tapsight
