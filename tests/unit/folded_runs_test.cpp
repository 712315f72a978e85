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

TEST(DayRuns, NoDayOfARunPastTheBudgetCountsAsPrinted) {
  Identities identities;
  const Screen screen = identified(month_tree(in_may), identities);
  EXPECT_THAT(printed_entries(screen, {.budget = 1}), testing::IsEmpty());
}

/// Squares with an icon and no label, twenty to a line. The square with the ref `n` is the node `n`.
Tree heat_map_tree(int count) {
  Tree tree = blank_tree();
  for (int i = 0; i < count; ++i) {
    const auto [row, column] = std::div(i, 20);
    tree.add({.role = Role::button,
              .frame = {20.0 * column, 130 + 20.0 * row, 18, 18},
              .icon = "square",
              .handle = static_cast<uint64_t>(i + 1)},
             0);
  }
  return tree;
}

TEST(IdenticalRuns, FiveOrMoreShareALineAndAllCountAsPrinted) {
  Identities identities;
  const Screen screen = identified(heat_map_tree(400), identities);
  EXPECT_EQ(render_outline(screen), "App: Test 400x800\n@1..400 Button icon=square");
  EXPECT_EQ(printed_entries(screen, {}).size(), 400U);
  EXPECT_NE(identities.find_by_ref(217), nullptr);
  EXPECT_THAT(outline_of(heat_map_tree(5)), HasSubstr("@1..5 Button icon=square"));
  EXPECT_THAT(outline_of(heat_map_tree(4)), Not(HasSubstr("..")));
  EXPECT_THAT(outline_of(heat_map_tree(400), {.budget = 0}), Not(HasSubstr("..")));
}

TEST(IdenticalRuns, AControlThatDiffersBreaksTheRun) {
  const std::vector<void (*)(Node&)> changes{
      [](Node& node) { node.icon = "circle"; },   [](Node& node) { node.label = "Today"; },
      [](Node& node) { node.value = "3"; },       [](Node& node) { node.disabled = true; },
      [](Node& node) { node.role = Role::link; }, [](Node& node) { node.selected = true; }};
  for (const auto change : changes) {
    Tree tree = heat_map_tree(12);
    change(tree.nodes[6]);
    const std::string outline = outline_of(tree);
    EXPECT_THAT(outline, HasSubstr("\n@1..5 Button icon=square\n@6 "));
    EXPECT_THAT(outline, testing::EndsWith("\n@7..12 Button icon=square"));
  }
}

TEST(IdenticalRuns, PositionsAreNotFoldedAway) {
  Tree tree = heat_map_tree(8);
  std::ranges::for_each(tree.nodes, [](Node& node) { node.icon.clear(); });
  EXPECT_THAT(outline_of(tree), HasSubstr("\n@2 Button 29,139\n@3 Button 49,139\n"));
}

TEST(IdenticalRuns, ADifferenceNamesEachMemberThatChanged) {
  Identities identities;
  Tree tree = heat_map_tree(40);
  const Shown before = make_shown(identified(tree, identities));
  tree.nodes[7].selected = true;
  EXPECT_EQ(describe_change(before, identified(tree, identities)).text, "~ @7 Button icon=square selected");
  std::ranges::for_each(std::span(tree.nodes).subspan(7, 6), [](Node& node) { node.selected = true; });
  EXPECT_EQ(describe_change(before, identified(tree, identities)).text, "~ @7..12 Button icon=square selected");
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
  const Shown before = make_shown(identified(page(20), identities));
  EXPECT_EQ(describe_change(before, identified(page(5), identities)).text, "- 15 lines gone: @6..20");
}

}  // namespace
}  // namespace tapsight
