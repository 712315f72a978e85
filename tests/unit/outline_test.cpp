#include <rapidcheck.h>

#include "base/text.hpp"
#include "screen/query/match.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

TEST(Outline, BandsFoldingAndStates) {
  Tree tree = blank_tree();
  tree.add({.role = Role::button, .frame = {0, 40, 60, 44}, .label = "Back"}, 0);
  const int row = tree.add({.role = Role::cell, .frame = {0, 300, 400, 60}}, 0);
  tree.add({.role = Role::text, .frame = {10, 300, 100, 30}, .label = "Wi-Fi"}, row);
  tree.add({.role = Role::text, .frame = {10, 330, 100, 30}, .label = "Connected"}, row);
  tree.add({.role = Role::switch_, .frame = {330, 310, 50, 30}, .checked = Tristate::yes}, row);
  tree.add({.role = Role::tab, .frame = {0, 740, 100, 50}, .label = "Home", .id = "home", .disabled = true}, 0);
  EXPECT_THAT(outline_of(tree), Not(HasSubstr("[")));
  tree.add({.frame = {0, 400, 400, 200}, .position = ScrollPosition{.limit = {0, 500}}, .scrollable = true}, 0);
  EXPECT_EQ(outline_of(tree), R"(App: Test 400x800
[Top]
@1 Button "Back"
[Content] more below
@2 Cell "Wi-Fi" "Connected"
@3 Switch on
[Bottom]
@4 Tab "Home" disabled)");
  EXPECT_THAT(outline_of(tree, {.frames = true, .ids = true}),
              HasSubstr("@4 Tab \"Home\" #home disabled (0,740 100x50)"));
}

TEST(Outline, ARowHalfUnderABarIsTouchedInItsVisiblePart) {
  Tree tree = blank_tree();
  const int scroller = tree.add({.role = Role::scroll, .frame = k_test_screen, .scrollable = true}, 0);
  tree.add({.role = Role::button, .frame = {0, 680, 400, 100}, .label = "Half"}, scroller);
  tree.add({.role = Role::button, .frame = {0, 900, 400, 100}, .label = "Far"}, scroller);
  tree.add({.role = Role::bar, .frame = {0, 720, 400, 80}, .occludes = true}, 0);
  EXPECT_EQ(screen_of(tree).entries[0].tap, (Point{200, 700}));
  EXPECT_EQ(outline_of(tree), "App: Test 400x800\n[Content] more below\n@1 Button \"Half\"");
  EXPECT_THAT(outline_of(tree, {.all = true}), HasSubstr("Button \"Far\" offscreen"));
}

TEST(Outline, TheBudgetSaysWhatItLeftOutAndKeepsTheBars) {
  Tree tree = blank_tree();
  for (int i = 0; i < 100; ++i) {
    tree.add(
        {.role = Role::text, .frame = {0, 150.0 + i * 5, 400, 5}, .label = fmt::format("A line of text, number {}", i)},
        0);
  }
  tree.add({.role = Role::button, .frame = {0, 750, 400, 44}, .label = "Next"}, 0);
  const std::string outline = outline_of(tree, {.budget = 200});
  EXPECT_LE(estimate_tokens(outline), 200);
  EXPECT_THAT(outline, HasSubstr("Button \"Next\"\n… 78 lines left out"));
  EXPECT_THAT(outline, HasSubstr("--budget 0"));
}

void add_buttons(Tree& tree, double top, const std::vector<double>& heights, double gap) {
  const int holder = tree.add({.frame = {0, top, 400, 280}}, 0);
  for (const double height : heights) {
    tree.add({.role = Role::button, .frame = {0, top, 400, height}, .label = fmt::format("At {}", top)}, holder);
    top += height + gap;
  }
}

TEST(Lists, AreFoundByEqualHeightsAndByEvenSpacingAndRankedByScore) {
  Tree tree = blank_tree();
  add_buttons(tree, 120, {30, 70, 45}, 8);
  add_buttons(tree, 420, {40, 40, 40, 40}, 10);
  const Screen screen = screen_of(tree);
  ASSERT_EQ(screen.lists.size(), 2);
  EXPECT_DOUBLE_EQ(screen.lists[0].score, 4 * 1.5 * 1.3);
  EXPECT_THAT(outline_of(tree), HasSubstr("@3 #3@2 Button \"At 236\"\n@4 #1 Button \"At 420\""));
}

TEST(Lists, ScatteredThingsAreNone) {
  Tree tree = blank_tree();
  add_buttons(tree, 130, {20, 20}, 230);
  EXPECT_TRUE(screen_of(tree).lists.empty());
}

TEST(Targets, AnyLabelIsOneLineAndWorksAsPrinted) {
  EXPECT_TRUE(rc::check([] {
    std::string label = "x";
    for (int i = *rc::gen::inRange(0, 150); i > 0; --i) {
      label += *rc::gen::element<std::string>("a", " ", "\n@9 ", "\"", "\\", "\x1b", "日", "…", "n");
    }
    Tree tree = blank_tree();
    tree.add({.role = Role::button, .frame = {0, 300, 400, 44}, .label = label}, 0);
    const std::vector<std::string> lines = split(outline_of(tree), '\n');
    RC_ASSERT(lines.size() == 2U);
    RC_ASSERT(match_target(screen_of(tree), parse_target(lines[1].substr(lines[1].find('"'))).value()).size() == 1U);
  }));
}

TEST(Targets, ShapePicksTheKind) {
  using Kind = Target::Kind;
  for (const auto& row : std::vector<std::pair<const char*, Kind>>{{"@7", Kind::ref},
                                                                   {"7", Kind::label},
                                                                   {"@seven", Kind::label},
                                                                   {"#3@2", Kind::row},
                                                                   {"#a3", Kind::id},
                                                                   {"id=3", Kind::id},
                                                                   {"1,2px", Kind::point},
                                                                   {"1,2,3", Kind::label},
                                                                   {"text=@7", Kind::label},
                                                                   {"a=b", Kind::label}}) {
    EXPECT_EQ(parse_target(row.first)->kind, row.second) << row.first;
  }
  EXPECT_FALSE(parse_target("row=first"));
  EXPECT_FALSE(parse_target(" "));
}

}  // namespace
}  // namespace tapsight
