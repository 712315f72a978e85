#include "blind_screen.hpp"
#include "engine/recover/merge.hpp"
#include "fake_phone.hpp"

namespace tapsight {
namespace {

using testing::Each;
using testing::IsEmpty;
using testing::StartsWith;

/// A `FakePhone` whose tree lacks the tabs of its tab bar, and whatever else a test names.
class BlindPhone : public FakePhone, public HitTester {
 public:
  std::vector<std::string> tabs{"Home", "Search", "Inbox", "Profile"};
  std::string current = "Home";
  std::vector<Node> floating;  ///< Over all else. Of these, only a keyboard is in the tree.
  std::string omitted;         ///< The tree lacks the nodes with this label.
  std::vector<Point> asked;
  std::vector<size_t> asked_by_read;  ///< How many had been asked at each read.
  std::function<void()> on_read = [] {};
  Point tapped_at;
  bool blind_list = false;  ///< Its rows are single elements, which the tree lacks.
  bool broken = false;

  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    TRY(FakePhone::read(request, cancel));
    on_read();
    asked_by_read.push_back(asked.size());
    m_shown = BlindScreen(draw());
    for (int i = 0; i < m_shown.whole.tree.size(); ++i) {
      const Node& node = m_shown.whole.tree.nodes[i];
      if (node.recovered || (!omitted.empty() && node.label == omitted)) {
        m_shown.remove(i);
      }
    }
    return Reading{m_shown.tree()};
  }

  Result<std::optional<Node>> hit_test(Point point, const Cancel& /*cancel*/) override {
    asked.push_back(point);
    return broken ? fail(Code::device_unavailable, "no answer") : m_shown.hit_test()(point);
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    const Point from = path.strokes[0].front().point;
    const std::optional<Node> hit = BlindScreen(draw()).hit(from);
    if (from != path.strokes[0].back().point || !hit || !hit->recovered) {
      return FakePhone::touch(path, cancel);
    }
    tapped.push_back(hit->label);
    tapped_at = from;
    current = hit->role == Role::tab ? hit->label : current;
    return {};
  }

 private:
  /// What the tree is to lack is marked as recovered.
  Screen draw() const {
    Tree tree = list_tree(blind_list ? std::vector<std::string>() : names, offset);
    for (double y = 120 - offset; const std::string& name : blind_list ? names : std::vector<std::string>()) {
      tree.add({.role = Role::cell, .frame = {0, y, 400, 80}, .label = name, .recovered = true}, 1);
      y += 80;
    }
    if (blind_list) {  // A tree with no content at all would be waited for, as a screen that is still loading.
      tree.add({.role = Role::heading, .frame = {10, 60, 200, 30}, .label = "Contacts"}, 0);
    }
    const int bar = tree.add({.role = Role::bar, .frame = {0, 717, 400, 83}, .occludes = true}, 0);
    const double width = 400.0 / static_cast<double>(tabs.size());
    for (double x = 0; const std::string& name : tabs) {
      tree.add({.role = Role::tab,
                .frame = {x, 718, width - 4, 48},
                .label = name,

                .selected = name == current,
                .recovered = true},
               bar);
      x += width;
    }
    for (Node node : floating) {
      node.recovered = node.role != Role::keyboard;
      tree.add(std::move(node), 0);
    }
    return screen_of(std::move(tree));
  }

  BlindScreen m_shown{Screen{}};
};

class OnBlindPhone : public OnPhone<BlindPhone> {
 protected:
  Json ui(std::map<std::string, std::vector<std::string>> options = {}) {
    options["--json"] = {};
    return run({"ui", {}, std::move(options)}).value().data;
  }
};

Node button(std::string label, const Rect& frame) {
  return {.role = Role::button, .frame = frame, .label = std::move(label)};
}

Tree recovered(const BlindScreen& blind, const ProbeTuning& tuning = {}) {
  Tree tree = blind.tree();
  EXPECT_FALSE(Recovery().recover(tree, blind.hit_test(), tuning).value().cut_short);
  return tree;
}

// Tab bars and toolbars have no children, though point queries find them (AXe's issue 57).
TEST_F(OnBlindPhone, ATabOfAChildlessBarIsTappedByItsLabel) {
  EXPECT_THAT(said({"tap", {"Inbox"}}), HasSubstr("Tab \"Inbox\" selected"));
  EXPECT_THAT(phone().tapped, ElementsAre("Inbox"));
  EXPECT_THAT(said({"assert", {"Inbox"}, {{"--state", {"selected"}}}}), StartsWith("ok "));
}

TEST_F(OnBlindPhone, AChangedSelectionIsSeenUnderTheSameRefs) {
  EXPECT_THAT(said({"ui"}), HasSubstr("@15 Tab \"Home\" selected\n@16 Tab \"Search\"\n"));
  EXPECT_EQ(said({"tap", {"@16"}}), "~ @15 Tab \"Home\"\n~ @16 Tab \"Search\" selected");
}

TEST_F(OnBlindPhone, NothingIsProbedWhileTheScreenSettles) {
  phone().coasting = {2, 5, 20, 40, 80};
  EXPECT_THAT(said({"ui"}), HasSubstr("Profile"));
  EXPECT_GE(phone().asked_by_read.size(), 6);
  EXPECT_THAT(phone().asked_by_read, Each(0));
}

TEST_F(OnBlindPhone, ARepeatReadOnlyConfirms) {
  const Json first = ui();
  EXPECT_EQ(first["probes"], phone().asked.size());
  for (int read = 0; read < 20; ++read) {
    const Json again = ui();
    EXPECT_EQ(again["outline"], first["outline"]);
    EXPECT_LE(again["probes"], phone().tabs.size() + 3);
  }
  for (const Json& entry : first["entries"]) {
    EXPECT_EQ(entry.contains("recovered"), entry["role"] == "Tab") << entry;
  }
}

TEST_F(OnBlindPhone, ScrollingKeepsRefsAndProbesLittle) {
  phone().omitted = "Delete";
  phone().floating = {button("Compose", {340, 30, 44, 44})};
  phone().true_slop = 30;
  const Json entries = ui()["entries"];
  const size_t finds = std::ranges::count_if(entries, [](const Json& entry) { return entry.contains("recovered"); });
  phone().asked.clear();
  EXPECT_THAT(said({"scroll", {"down", "160"}}),
              AllOf(StartsWith("moved 160\n"), Not(HasSubstr("Tab")), Not(HasSubstr("Compose"))));
  EXPECT_GE(phone().paths.size(), 2);
  EXPECT_LE(phone().asked.size(), (phone().paths.size() + 1) * (finds + 4));
  said({"tap", {"@9"}});
  said({"tap", {"@17"}});
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 3/Delete", "Search"));
}

TEST_F(OnBlindPhone, AListWithoutChildrenScrollsExactly) {
  phone().blind_list = true;
  EXPECT_THAT(said({"ui"}), HasSubstr("@6 #6 Cell \"Contact 5\""));
  EXPECT_THAT(said({"scroll", {"down", "230"}}), StartsWith("moved 230\n"));
  said({"tap", {"@6"}});
  said({"scroll", {"down"}, {{"--until", {"Contact 30"}}}});
  said({"tap", {"Contact 30"}});
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 5", "Contact 30"));
}

TEST_F(OnBlindPhone, ATabThatHasGoneIsNotTapped) {
  said({"ui"});
  phone().tabs = {"Home", "Search", "Sign out", "Profile"};
  EXPECT_EQ(run({"tap", {"@17"}}).error().code, Code::stale_ref);
  EXPECT_THAT(phone().tapped, IsEmpty());
}

TEST_F(OnBlindPhone, ATapWaitsForAnElementThatMovesOutsideTheTree) {
  phone().floating = {button("Undo", {10, 20, 200, 44})};
  phone().on_read = [&] { phone().floating[0].frame.x = std::min(phone().floating[0].frame.x + 30, 190.0); };
  said({"tap", {"Undo"}});
  ASSERT_THAT(phone().tapped, ElementsAre("Undo"));
  EXPECT_NEAR(phone().tapped_at.x, 290, 1);
}

TEST_F(OnBlindPhone, WhatAppearsOnlyToHitTestsIsFound) {
  said({"ui"});
  phone().floating = {button("Undo", {100, 20, 200, 60})};
  EXPECT_THAT(said({"tap", {"Contact 1"}}), HasSubstr("Button \"Undo\""));
  phone().floating.clear();
  EXPECT_THAT(said({"wait", {"Undo"}, {{"--gone", {}}}}), StartsWith("- @19 Button \"Undo\""));
  phone().floating = {button("Retry", {100, 20, 200, 60})};
  EXPECT_THAT(said({"assert", {"Retry"}}), StartsWith("ok "));
}

TEST_F(OnBlindPhone, OldBlanksAreCheckedInTurn) {
  const int blanks = ui()["probes"];
  phone().floating = {button("Undo", {100, 20, 200, 60})};
  for (int read = 0; read < blanks; ++read) {
    ui();
  }
  EXPECT_THAT(said({"ui"}), HasSubstr("Undo"));
}

TEST_F(OnBlindPhone, TheKeyboardIsNeverProbed) {
  said({"ui"});
  const Rect keys{0, 500, 400, 300};
  phone().floating = {{.role = Role::keyboard, .frame = keys, .occludes = true}};
  phone().names.resize(2);
  phone().asked.clear();
  EXPECT_THAT(said({"ui"}), Not(HasSubstr("Tab")));
  EXPECT_THAT(phone().asked, AllOf(Not(IsEmpty()), Each(testing::Truly([&](Point at) { return !keys.contains(at); }))));
}

TEST_F(OnBlindPhone, ABudgetThatRunsOutIsSaidAndTheNextReadGoesOn) {
  Json data = ui({{"--max-probes", {"8"}}});
  EXPECT_THAT(data["outline"].get<std::string>(), HasSubstr("\n! not all searched after 8 hit tests"));
  for (int read = 0; read < 20; ++read) {
    data = ui();
    EXPECT_LE(data["probes"], 8);
  }
  EXPECT_THAT(data["outline"].get<std::string>(), AllOf(HasSubstr("Profile"), Not(HasSubstr("not all"))));
}

TEST_F(OnBlindPhone, TheFlagsStayInForce) {
  EXPECT_EQ(ui({{"--max-probes", {"0"}}})["probes"], 0);
  EXPECT_EQ(run({"tap", {"Inbox"}}).error().code, Code::not_found);
  EXPECT_THAT(phone().asked, IsEmpty());
  phone().floating = {button("Dot", {121, 57, 14, 14})};
  EXPECT_THAT(ui({{"--max-probes", {"2000"}}})["outline"].get<std::string>(),
              AllOf(HasSubstr("Inbox"), Not(HasSubstr("Dot"))));
  EXPECT_THAT(said({"ui", {}, {{"--seed-cell-width", {"10"}}, {"--seed-cell-height", {"10"}}}}), HasSubstr("Dot"));
  for (const char* flag : {"--max-probes", "--min-cell-size", "--seed-cell-width", "--seed-cell-height"}) {
    EXPECT_EQ(run({"ui", {}, {{flag, {"-1"}}}}).error().code, Code::usage) << flag;
  }
}

TEST_F(OnBlindPhone, AFailedHitTestIsReportedUnderTheOutline) {
  phone().broken = true;
  EXPECT_THAT(said({"ui"}),
              AllOf(HasSubstr("Contact 1"), testing::EndsWith("! not all searched after 3 hit tests: no answer")));
}

TEST_F(OnFakePhone, WithoutHitTestsThereAreNoProbes) {
  EXPECT_FALSE(run({"ui", {}, {{"--json", {}}, {"--max-probes", {"5"}}}}).value().data.contains("probes"));
}

TEST(Recovery, AGapIsSearchedDownToTheSmallestCell) {
  Tree tree = blank_tree();
  for (const Rect& wall : {Rect{0, 0, 400, 190},
                           {0, 190, 400, 190},
                           {0, 380, 100, 16},
                           {116, 380, 284, 16},
                           {0, 396, 400, 200},
                           {0, 596, 400, 200}}) {
    tree.add({.role = Role::text, .frame = wall, .label = "Words"}, 0);
  }
  const Node badge = button("Badge", {101, 381, 14, 14});
  const int index = tree.add(badge, 0);
  BlindScreen blind(screen_of(tree));
  blind.remove(index);
  EXPECT_EQ(copies_in(recovered(blind).nodes, badge), 1);
  EXPECT_EQ(copies_in(recovered(blind, {.min_cell = 20}).nodes, badge), 0);
}

TEST(Recovery, ElementsGoUnderTheirOwnContainers) {
  Tree tree = blank_tree();
  const int bar = tree.add({.role = Role::bar, .frame = {0, 717, 400, 83}, .occludes = true}, 0);
  tree.add(button("Share", {20, 720, 60, 44}), bar);
  const int list = tree.add({.role = Role::list, .frame = k_test_screen, .scrollable = true}, 0);
  for (int i = 0; i < 10; ++i) {
    const int row =
        tree.add({.role = Role::cell, .frame = {0, 60.0 + i * 70, 400, 70}, .label = fmt::format("Row {}", i)}, list);
    if (i == 2) {
      tree.add({.role = Role::switch_, .frame = {330, 220, 51, 31}, .checked = Tristate::yes}, row);
    }
  }
  BlindScreen blind(screen_of(tree));
  blind.empty(bar);
  blind.empty(list);
  const Screen screen = build_screen(recovered(blind));
  ASSERT_EQ(screen.tree.size(), tree.size());
  for (int i = 0; i < tree.size(); ++i) {
    EXPECT_EQ(screen.tree.nodes[i].label, tree.nodes[i].label);
    EXPECT_EQ(screen.tree.nodes[i].parent, tree.nodes[i].parent) << tree.nodes[i].label;
  }
  EXPECT_EQ(screen.places.back().visible.bottom(), 717);
}

TEST(Recovery, TwinContainersAndKnownElementsGiveNoDuplicates) {
  Tree tree = blank_tree();
  const Rect top{0, 60, 400, 56};
  const int bar = tree.add({.role = Role::bar, .frame = top, .occludes = true}, 0);
  const int back = tree.add(button("Back", {8, 66, 60, 44}), bar);
  tree.add({.role = Role::bar, .frame = top, .occludes = true}, 0);
  tree.add({.frame = {0, 200, 400, 90}, .label = "A named panel"}, 0);
  tree.add(button("Dismiss", {0, 300, 400, 500}), 0);
  for (const Blank blank : {Blank::nothing, Blank::container, Blank::application}) {
    BlindScreen blind(screen_of(tree), blank);
    blind.remove(back);
    const Tree found = recovered(blind);
    EXPECT_EQ(found.size(), tree.size());
    EXPECT_EQ(copies_in(found.nodes, tree.nodes[back]), 1);
  }
}

TEST(Recovery, AnElementIsKnownThroughSmallDifferences) {
  const Node bar{.role = Role::bar, .frame = {0, 717, 400, 83}, .label = "Tab Bar"};
  EXPECT_TRUE(is_same_element(bar, {.frame = {0, 716.7, 400, 83.3}, .label = "Tab Bar"}));
  const Node clock{.role = Role::text, .frame = {20, 20, 40, 20}, .label = "9:59"};
  EXPECT_TRUE(is_same_element(clock, {.role = Role::text, .frame = {20, 20, 50, 20}, .label = "10:00"}));
  EXPECT_FALSE(is_same_element(clock, button("9:59", {10, 10, 80, 44})));
  EXPECT_TRUE(is_same_element(button("Row", {0, 100, 400, 20}), button("Row", {0, 60, 400, 60})));
  EXPECT_FALSE(is_same_element(button("Like", {0, 0, 44, 44}), button("Like", {0, 43, 44, 44})));
}

TEST(Recovery, AHitIsCleanedAndItsPasswordMasked) {
  Tree tree = blank_tree();
  tree.finish();
  const Node field{
      .role = Role::text_field, .frame = {16, 300, 368, 60}, .label = " Pass\nword ", .value = "abc", .password = true};
  const HitTest hit_test = [&](Point at) { return field.frame.contains(at) ? std::optional(field) : std::nullopt; };
  ASSERT_TRUE(Recovery().recover(tree, hit_test));
  ASSERT_EQ(tree.size(), 2);
  EXPECT_EQ(tree.nodes[1].label, "Pass word");
  EXPECT_EQ(tree.nodes[1].value, "•••");
}

TEST(Recovery, FindsWhatGeneratedScreensHide) {
  int hidden = 0;
  int found = 0;
  for (unsigned seed = 0; seed < 45; ++seed) {
    std::mt19937 random(seed);
    BlindScreen blind(build_screen(generated_tree(random)), static_cast<Blank>(seed % 3));
    blind.hide_at_random(random);
    Recovery recovery;
    Tree first = blind.tree();
    Tree again = first;
    const int known = first.size();
    ASSERT_TRUE(recovery.recover(first, blind.hit_test()));
    EXPECT_LE(recovery.recover(again, blind.hit_test()).value().probes, first.size() - known + 4) << seed;
    EXPECT_EQ(outline_of(again), outline_of(first)) << seed;
    EXPECT_EQ(duplicates_in(first.nodes), 0) << seed;
    for (const Node* control : blind.hidden_controls()) {
      ++hidden;
      found += copies_in(first.nodes, *control);
    }
  }
  EXPECT_GT(hidden, 200);
  EXPECT_GE(found, hidden * 0.98);
}

}  // namespace
}  // namespace tapsight
