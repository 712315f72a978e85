#include "screen/query/match.hpp"
#include "screen/render/diff.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

int add_words(Tree& tree, const std::string& label, const Rect& frame, int parent = 0) {
  return tree.add({.role = Role::text, .frame = frame, .label = label}, parent);
}

/// An empty text leaves its cell out.
Tree grid_of(const std::vector<std::vector<std::string>>& rows) {
  Tree tree = blank_tree(k_android_conventions);
  for (double y = 200; const auto& row : rows) {
    for (double x = 0; const std::string& text : row) {
      if (!text.empty()) {
        add_words(tree, text, {x, y, 80, 30});
      }
      x += 100;
    }
    y += 40;
  }
  return tree;
}

std::string difference_between(Tree before, Tree after) {
  Identities identities;
  const Shown shown = make_shown(identified(std::move(before), identities));
  return describe_change(shown, identified(std::move(after), identities)).text;
}

TEST(Conservation, ATextIsPrintedAsOftenAsItIsDrawn) {
  const auto row_named = [](const std::string& name) {
    Tree tree = blank_tree(k_android_conventions);
    const int row = tree.add({.frame = {0, 300, 400, 60}, .label = name, .clickable = true}, 0);
    for (double x = 0; const char* text : {"Owls", "2", "2", "2.5"}) {
      add_words(tree, text, {std::exchange(x, x + 100), 300, 80, 60}, row);
    }
    return outline_of(tree);
  };
  EXPECT_THAT(row_named(""), HasSubstr(R"(Button "Owls" "2" "2" "2.5")"));
  EXPECT_THAT(row_named("owls, 2, 2.5"), testing::EndsWith(R"(Button "owls, 2, 2.5" "2")"));
}

TEST(Conservation, ALabelThatOnlyDiffersInCaseIsPrintedOnce) {
  Tree tree = blank_tree(k_android_conventions);
  tree.add({.role = Role::button, .frame = {0, 300, 200, 60}, .label = "Go back", .text = "GO BACK"}, 0);
  EXPECT_THAT(outline_of(tree), testing::EndsWith(R"(Button "Go back")"));
}

TEST(Order, ACaptionSharesALineWithItsValueInEitherDirection) {
  EXPECT_THAT(outline_of(grid_of({{"Total", "", "12"}})), testing::EndsWith(R"("Total" "12")"));
  EXPECT_THAT(outline_of(grid_of({{"12", "", "סכום"}})), testing::EndsWith(R"("סכום" "12")"));
}

TEST(Order, FlatCardsAreReadOneByOne) {
  Tree tree = blank_tree(k_android_conventions);
  for (const double x : {0.0, 200.0}) {
    add_words(tree, fmt::format("Icon {}", x), {x, 310, 30, 30});
    add_words(tree, fmt::format("Name {}", x), {x + 40, 300, 100, 24});
    add_words(tree, fmt::format("Rank {}", x), {x + 40, 324, 100, 24});
  }
  EXPECT_THAT(outline_of(tree), HasSubstr("\"Name 0\"\n\"Rank 0\"\n\"Icon 200\""));
}

TEST(Tables, AGridKeepsItsEmptyCellsAndItsCellsAreTargets) {
  const Tree tree = grid_of({{"Name", "Mon", "Tue"}, {"Ida", "", "Off"}, {"Kai", "Early", ""}});
  EXPECT_THAT(outline_of(tree),
              testing::EndsWith("Table \"Name\" | \"Mon\" | \"Tue\"\n\"Ida\" | - | \"Off\"\n\"Kai\" | \"Early\" | -"));
  const Screen screen = screen_of(tree);
  EXPECT_EQ(match_target(screen, parse_target("Ida >> Tue").value()).at(0).label, "Off");
  EXPECT_TRUE(match_target(screen, parse_target("Ida >> Mon").value()).empty());
}

/// A declared table. A cell has a text, a column, and the numbers of columns and rows that it spans.
Tree table_of(const std::vector<std::vector<std::tuple<std::string, int, int, int>>>& rows) {
  Tree tree = blank_tree(k_page_conventions);
  double top = 200;
  for (const auto& cells : rows) {
    const int row = tree.add({.frame = {0, top, 400, 40}}, 0);
    for (const auto& [label, column, columns, height] : cells) {
      const Rect cell{100.0 * column, top, 100.0 * columns, 40.0 * height};
      tree.nodes[row].cells.push_back(cell);
      tree.nodes[row].has_spanning_cell = tree.nodes[row].has_spanning_cell || columns * height > 1;
      tree.add({.role = Role::text, .frame = {cell.right() - 60, top + 10, 50, 20}, .label = label}, row);
    }
    top += 40;
  }
  return tree;
}

TEST(Tables, ASpanningCellIsInEachOfItsPlaces) {
  const Tree tree = table_of({{{"Day", 0, 1, 1}, {"Time", 1, 1, 1}, {"Where", 2, 2, 1}},
                              {{"Mon", 0, 1, 2}, {"9:00", 1, 1, 1}, {"Oslo", 2, 1, 1}, {"Hall", 3, 1, 2}},
                              {{"10:00", 1, 2, 1}},
                              {{"Tue", 0, 1, 1}, {"Closed", 1, 3, 1}}});
  EXPECT_THAT(outline_of(tree), testing::EndsWith(R"(Table "Day" | "Time" | "Where" | <
"Mon" | "9:00" | "Oslo" | "Hall"
^ | "10:00" | < | ^
"Tue" | "Closed" | < | <)"));
  const Screen screen = screen_of(tree);
  const auto cells = [&](const char* target) {
    std::vector<std::string> labels;
    std::ranges::transform(match_target(screen, parse_target(target).value()), std::back_inserter(labels),
                           &Entry::label);
    return labels;
  };
  EXPECT_THAT(cells("Tue >> Time"), ElementsAre("Closed"));
  EXPECT_THAT(cells("Tue >> Where"), ElementsAre("Closed"));
  EXPECT_THAT(cells("10:00 >> Day"), ElementsAre("Mon"));
  EXPECT_THAT(cells("10:00 >> Hall"), ElementsAre("Hall"));
  EXPECT_THAT(cells("Mon >> Time"), ElementsAre("9:00", "10:00"));
  EXPECT_THAT(cells("9:00 >> Where"), ElementsAre("Oslo", "Hall"));
}

TEST(Tables, AColumnIsFoundThoughNoRowHasThemAll) {
  EXPECT_THAT(
      outline_of(table_of(
          {{{"A", 0, 2, 1}, {"B", 2, 1, 1}}, {{"C", 0, 1, 1}, {"D", 1, 2, 1}}, {{"E", 0, 1, 1}, {"F", 1, 1, 1}}})),
      testing::EndsWith("Table \"A\" | < | \"B\"\n\"C\" | \"D\" | <\n\"E\" | \"F\" | -"));
}

TEST(Tables, ACellThatIsScrolledAwayIsNotCalledEmpty) {
  Tree tree = table_of({{{"Mon", 0, 1, 2}, {"", 1, 1, 1}}, {{"10:00", 1, 1, 1}}});
  tree.nodes[1].frame.y = -100;
  EXPECT_THAT(outline_of(tree), testing::EndsWith("Table \"Mon\" | …\n^ | \"10:00\""));
}

TEST(Tables, AChangedCellComesWithItsRow) {
  const auto stock = [](const char* left) {
    return grid_of({{"Item", "Sold", "Left"}, {"Figs", "1", left}, {"Yams", "3", "4"}});
  };
  EXPECT_EQ(difference_between(stock("2"), stock("9")), R"(~ "Figs" | "1" | "9")");
}

TEST(Differences, NameWhatALineWithNoRefReplaces) {
  const auto gauge = [](const char* share, bool ticking) {
    Tree tree = grid_of({{"Disk"}, {share}, {"Used"}});
    tree.nodes[2].ticking = ticking;
    return tree;
  };
  EXPECT_EQ(difference_between(gauge("84%", false), gauge("90%", false)), R"(~ "90%" was "84%")");
  EXPECT_EQ(difference_between(gauge("84%", true), gauge("90%", true)),
            "no change, except live text:\n~ \"90%\" was \"84%\"");
}

TEST(Differences, SayThatAControlHasBecomeEnabled) {
  const auto form = [](bool disabled) {
    Tree tree = grid_of({{"Terms"}});
    tree.add({.role = Role::button, .frame = {0, 400, 100, 40}, .label = "Send", .disabled = disabled}, 0);
    return tree;
  };
  EXPECT_EQ(difference_between(form(true), form(false)), R"(~ @1 Button "Send" enabled)");
}

TEST(Differences, LeaveOutABarThatHasNotChanged) {
  const auto page = [](const std::string& name) {
    Tree tree = grid_of({{name + " x"}, {name + " y"}, {name + " z"}, {name + " a"}, {name + " b"}, {name + " c"}});
    tree.page = name;
    tree.add({.role = Role::scroll, .frame = {0, 500, 400, 150}, .scrollable = true}, 0);
    tree.add({.role = Role::tab, .frame = {0, 740, 100, 50}, .label = "Home"}, 0);
    tree.add({.role = Role::tab, .frame = {200, 740, 100, 50}, .label = "Mail"}, 0);
    return tree;
  };
  EXPECT_THAT(difference_between(page("One"), page("Two")), testing::EndsWith("\"Two c\"\n[Bottom] as before"));
}

TEST(Keyboards, FoldToALineForEachRow) {
  Tree tree = blank_tree();
  for (double y = 400; const std::string_view row : {"qwertyuiop", "asdfghjkl", "zxcvbnm"}) {
    for (double x = 0; const char key : row) {
      tree.add({.role = Role::button, .frame = {std::exchange(x, x + 40), y, 38, 48}, .label = {key}}, 0);
    }
    y += 50;
  }
  EXPECT_THAT(outline_of(tree), HasSubstr("\n@11..19 Button keys \"a s d f g h j k l\"\n"));
}

TEST(Canvas, UnderATitleIsOpaque) {
  Tree tree = blank_tree(k_android_conventions);
  add_words(tree, "Sketch", {10, 50, 100, 30});
  tree.add({.frame = {0, 120, 400, 600}, .origin = {.type = "android.view.View"}}, 0);
  EXPECT_THAT(outline_of(tree), HasSubstr("Canvas opaque"));
}

}  // namespace
}  // namespace tapsight
