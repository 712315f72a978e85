#include "inspect/fault.hpp"
#include "trees.hpp"

namespace tapsight::inspect_rules_test {

using testing::IsEmpty;

constexpr Colour k_white{255, 255, 255};
constexpr Colour k_black{0, 0, 0};
constexpr Colour k_light_grey{170, 170, 170};
constexpr Colour k_mid_grey{136, 136, 136};
constexpr Rect k_text_box{20, 200, 100, 20};

Node native_text(std::string label, Rect frame = k_text_box) {
  return {.role = Role::text, .frame = frame, .label = std::move(label)};
}

/// One line of 16 px text, as a page reports it.
Node page_text(std::string label, Rect frame = k_text_box) {
  Node node = native_text(std::move(label), frame);
  node.drawn = Drawn{.lines = {frame}, .shown = frame, .font_size = 16};
  return node;
}

Node button(std::string label, Rect frame) {
  return {.role = Role::button, .frame = frame, .label = std::move(label)};
}

Node page_button(std::string label, Rect frame) {
  Node node = button(std::move(label), frame);
  node.drawn = Drawn{.shown = frame};
  return node;
}

Tree native(const std::vector<Node>& nodes, const Conventions& conventions = k_ios_conventions) {
  Tree tree = blank_tree(conventions);
  for (const Node& node : nodes) {
    tree.add(node, 0);
  }
  return tree;
}

Tree page(const std::vector<Node>& nodes) {
  return native(nodes, k_page_conventions);
}

/// A tree with the nodes inside one container.
Tree nested(const Node& container, const std::vector<Node>& nodes, const Conventions& conventions = k_ios_conventions) {
  Tree tree = native({container}, conventions);
  for (const Node& node : nodes) {
    tree.add(node, 1);
  }
  return tree;
}

/// The lines that `check` prints, without refs.
std::vector<std::string> faults_in(Tree tree, const Image* picture = nullptr) {
  const Screen screen = screen_of(std::move(tree));
  std::vector<std::string> lines;
  for (const Fault& fault : find_faults(screen, picture)) {
    lines.push_back(fault_line(fault_json(screen, fault)));
  }
  return lines;
}

Image white_screen() {
  Image image({400, 800});
  fill(image, image.bounds(), k_white);
  return image;
}

/// Vertical strokes, which stand for letters.
Image with_letters(Image image, const Rect& area, Colour ink) {
  for (int x = 0; x < area.width; x += 6) {
    fill(image, {area.x + x, area.y, 2, area.height}, ink);
  }
  return image;
}

TEST(LeakedValueRule, ReportsWhatOnlyAProgrammerShouldSee) {
  for (const auto& [text, detail] : {std::pair<std::string, std::string>{"Hello, undefined", R"(it shows "undefined")"},
                                     {"NaN km", R"(it shows "NaN")"},
                                     {"Total: $Infinity", R"(it shows "Infinity")"},
                                     {"By [object Object]", R"(it shows "[object Object]")"},
                                     {"Hi {{name}}", R"(it shows the placeholder "{{name}}")"},
                                     {"You have %d items", R"(it shows the placeholder "%d")"},
                                     {"cart.total.label", "it looks like an untranslated key"}}) {
    EXPECT_THAT(faults_in(native({native_text(text)})),
                ElementsAre(fmt::format(R"(leaked-value "{}": {})", text, detail)));
  }
}

TEST(LeakedValueRule, AllowsProseAddressesAndTypedText) {
  for (const char* text : {"This contract is null and void from today onwards", "Infinity pool", "www.example.com",
                           "report.final.pdf", "50% off"}) {
    EXPECT_THAT(faults_in(native({native_text(text)})), IsEmpty()) << text;
  }
  Node field{.role = Role::text_field, .frame = {20, 200, 300, 44}, .label = "User", .value = "ann.marie.smith"};
  EXPECT_THAT(faults_in(native({field})), IsEmpty());
  field.value = "null";
  EXPECT_THAT(faults_in(native({field})), ElementsAre(R"(leaked-value TextField "User": it shows "null")"));
}

TEST(NoNameRule, ReportsAnEnabledControlWithoutALabel) {
  Node unnamed = button("", {20, 200, 44, 44});
  EXPECT_THAT(faults_in(native({unnamed})),
              ElementsAre("no-name Button at 42,222: a screen reader has nothing to call it"));
  unnamed.disabled = true;
  EXPECT_THAT(faults_in(native({unnamed})), IsEmpty());
  EXPECT_THAT(faults_in(native({{.role = Role::text_field, .frame = {20, 200, 300, 44}, .hint = "Email"}})), IsEmpty());
}

TEST(SmallTargetRule, NeedsOneSideOf24AndBothOf12) {
  EXPECT_THAT(faults_in(native({button("Close", {20, 200, 16, 16})})),
              ElementsAre(R"(small-target Button "Close": 16x16; needs 24x24)"));
  EXPECT_THAT(faults_in(native({button("Close", {20, 200, 200, 10})})),
              ElementsAre(R"(small-target Button "Close": 200x10; needs 24x24)"));
  EXPECT_THAT(faults_in(native({button("Close", {20, 200, 24, 12})})), IsEmpty());
}

TEST(SmallTargetRule, ExemptsLinksAndLargerHitAreas) {
  EXPECT_THAT(faults_in(native({{.role = Role::link, .frame = {20, 200, 16, 16}, .label = "more"}})), IsEmpty());
  Node small = page_button("Close", {20, 200, 16, 16});
  EXPECT_THAT(faults_in(page({small})), ElementsAre(HasSubstr("small-target")));
  small.drawn->has_larger_hit_area = true;
  EXPECT_THAT(faults_in(page({small})), IsEmpty());
}

TEST(SmallTargetRule, ConvertsADumpsPixels) {
  Tree tree = native({button("Close", {20, 200, 40, 40})}, k_android_conventions);
  tree.screen = tree.nodes[0].frame = {0, 0, 860, 1800};
  EXPECT_THAT(faults_in(tree), ElementsAre(R"(small-target Button "Close": 20x20; needs 24x24)"));
}

TEST(SmallTargetRule, SkipsAControlThatAScrollerCutsOff) {
  const Node list{.role = Role::scroll, .frame = {0, 100, 400, 500}, .scrollable = true};
  EXPECT_THAT(faults_in(nested(list, {button("Buy", {20, 592, 100, 8})})), IsEmpty());
  EXPECT_THAT(faults_in(nested(list, {button("Buy", {20, 300, 100, 8})})), ElementsAre(HasSubstr("100x8")));
}

TEST(ClippedRule, MeasuresWhatAPagesBoxCutsOff) {
  Node text = page_text("Proceed");
  text.drawn->cut = Rect{20, 200, 70, 20};
  EXPECT_THAT(faults_in(page({text})), ElementsAre(R"(clipped "Proceed": 30 of its width is cut off)"));
  text.drawn->cut = Rect{20, 200, 100, 10};
  EXPECT_THAT(faults_in(page({text})), ElementsAre(R"(clipped "Proceed": 6 of its height is cut off)"));
  text.drawn->cut = Rect{20, 200, 98, 17};
  EXPECT_THAT(faults_in(page({text})), IsEmpty());

  Node control = page_button("Pay", {20, 200, 100, 40});
  control.drawn->cut = Rect{20, 200, 25, 40};
  EXPECT_THAT(faults_in(page({control})), ElementsAre(R"(clipped Button "Pay": 75% of it is cut off)"));
}

TEST(ClippedRule, FindsNativeLettersThatRunIntoTheirBox) {
  const Tree tree = native({native_text("A title that is far too long")});
  const Image whole = with_letters(white_screen(), {22, 204, 90, 12}, k_black);
  EXPECT_THAT(faults_in(tree, &whole), IsEmpty());
  const Image low = with_letters(white_screen(), {22, 210, 90, 10}, k_black);
  EXPECT_THAT(faults_in(tree, &low), ElementsAre(HasSubstr(": its letters run into the bottom of its box")));
  const Image wide = with_letters(white_screen(), {22, 204, 98, 12}, k_black);
  EXPECT_THAT(faults_in(tree, &wide), ElementsAre(HasSubstr(": its letters run into the side of its box")));
  EXPECT_THAT(faults_in(native({native_text("It fits")}), &wide), IsEmpty());
}

TEST(OverlapRule, ReportsAPagesTextsOnOneSurface) {
  Node upper = page_text("Price", {80, 200, 100, 20});
  EXPECT_THAT(faults_in(page({page_text("Name"), upper})),
              ElementsAre(R"(overlap "Price": it lies on "Name" for 40 of its width)"));
  upper.drawn->surface = 1;
  EXPECT_THAT(faults_in(page({page_text("Name"), upper})), IsEmpty());

  Node watermark = page_text("Draft", {0, 160, 300, 100});
  watermark.drawn->font_size = 90;
  watermark.drawn->decorative = true;
  EXPECT_THAT(faults_in(page({page_text("Name"), watermark})), IsEmpty());
}

TEST(OverlapRule, ReportsNativeFramesOfSimilarSize) {
  const Rect shifted{60, 200, 100, 20};
  EXPECT_THAT(faults_in(native({native_text("Name"), native_text("Price", shifted)})),
              ElementsAre(R"(overlap "Price": it lies on "Name" for 60 of its width)"));
  EXPECT_THAT(faults_in(native({native_text("Name"), native_text("99+", shifted)})), IsEmpty());
  EXPECT_THAT(faults_in(native({native_text("Name"), native_text("Title", {0, 190, 400, 44})})), IsEmpty());
}

TEST(OverflowRule, ReportsTextPastTheSideOfTheScreen) {
  const Rect too_wide{300, 200, 130, 20};
  const char* const expected = R"(overflow "Welcome": it runs 30 past the side of the screen)";
  EXPECT_THAT(faults_in(native({native_text("Welcome", too_wide)})), ElementsAre(expected));
  Node text = page_text("Welcome", too_wide);
  EXPECT_THAT(faults_in(page({text})), ElementsAre(expected));
  text.drawn->cut = k_test_screen;
  EXPECT_THAT(faults_in(page({text})), ElementsAre(expected));

  const Node carousel{.role = Role::scroll, .frame = {0, 180, 400, 60}, .scrollable = true, .horizontal = true};
  EXPECT_THAT(faults_in(nested(carousel, {native_text("Welcome", too_wide)})), IsEmpty());
}

TEST(OverflowRule, BlamesTheWidestElementOfAPageThatScrollsSideways) {
  const std::vector<Node> texts = {page_text("Short", {0, 100, 420, 20}), page_text("Wide", {0, 200, 450, 20})};
  Node scroller{
      .role = Role::scroll, .frame = k_test_screen, .position = ScrollPosition{{}, {50, 0}}, .scrollable = true};
  EXPECT_THAT(faults_in(nested(scroller, texts, k_page_conventions)),
              ElementsAre(R"(overflow "Wide": the page scrolls sideways by 50)"));
  scroller.position->limit.x = 800;  // A pager of three pages.
  EXPECT_THAT(faults_in(nested(scroller, texts, k_page_conventions)), IsEmpty());
}

TEST(UnderBarRule, ReportsFixedControlsUnderTheSystemsBars) {
  Tree tree =
      native({button("Back", {10, 10, 60, 40}), button("Menu", {300, 20, 60, 40}), button("Pay", {20, 750, 200, 40})});
  for (const Rect& bar : {Rect{0, 0, 400, 30}, Rect{0, 760, 400, 40}}) {
    tree.add({.role = Role::window, .frame = bar, .occludes = true, .is_system_window = true}, -1);
  }
  tree.add(button("", {100, 770, 10, 10}), tree.size() - 1);  // The system's own faults are not reported.
  EXPECT_THAT(faults_in(tree),
              ElementsAre(R"(under-bar Button "Back": 20 of its 40 in height is under the status bar)",
                          R"(under-bar Button "Pay": 30 of its 40 in height is under the navigation bar)"));
}

TEST(UnderBarRule, ReportsAControlThatAPagesFooterHides) {
  const Node pay = page_button("Pay", {20, 750, 200, 40});
  EXPECT_THAT(faults_in(page({pay, {.frame = {0, 740, 400, 60}, .occludes = true}})),
              ElementsAre(R"(under-bar Button "Pay": a bar of the app hides it, and no scrolling frees it)"));
  EXPECT_THAT(faults_in(page({pay, {.frame = {0, 400, 400, 400}, .occludes = true}})), IsEmpty());
}

TEST(ContrastRule, MeasuresNativeTextInThePicture) {
  const Image faint = with_letters(white_screen(), {22, 204, 90, 12}, k_mid_grey);
  Node text = native_text("Terms");
  EXPECT_THAT(faults_in(native({text}), &faint),
              ElementsAre(R"(contrast "Terms": 3.5:1, #888888 on #ffffff; needs 4.5)"));
  EXPECT_THAT(faults_in(native({text})), IsEmpty());
  EXPECT_THAT(faults_in(nested({.frame = k_text_box, .disabled = true}, {text}), &faint), IsEmpty());
  text.frame.height = 30;
  EXPECT_THAT(faults_in(native({text}), &faint), IsEmpty());
}

TEST(ContrastRule, UsesAPagesDeclaredColourAndFontSize) {
  const Image picture = with_letters(white_screen(), {22, 204, 90, 12}, k_light_grey);
  Node text = page_text("Terms");
  text.drawn->colour = k_black;
  text.drawn->opacity = 1.0 / 3;
  EXPECT_THAT(faults_in(page({text}), &picture),
              ElementsAre(R"(contrast "Terms": 2.3:1, #aaaaaa on #ffffff; needs 4.5)"));
  text.drawn->font_size = 19;
  text.drawn->bold = true;
  EXPECT_THAT(faults_in(page({text}), &picture),
              ElementsAre(R"(contrast "Terms": 2.3:1, #aaaaaa on #ffffff; needs 3)"));
  text.drawn->opacity = 1;
  EXPECT_THAT(faults_in(page({text}), &picture), IsEmpty());
}

TEST(BrokenImageRule, ReportsAFailedLoadAndABlankNativeImage) {
  Node logo{.role = Role::image, .frame = {20, 200, 60, 60}, .label = "Logo"};
  Image picture = white_screen();
  EXPECT_THAT(faults_in(native({logo}), &picture), ElementsAre(R"(broken-image Image "Logo": it draws nothing)"));
  fill(picture, {30, 210, 20, 20}, k_black);
  EXPECT_THAT(faults_in(native({logo}), &picture), IsEmpty());
  logo.drawn = Drawn{.broken = true};
  EXPECT_THAT(faults_in(page({logo})), ElementsAre(R"(broken-image Image "Logo": it did not load)"));
}

TEST(Faults, AreSortedFromTheTopAndCarryTheControlsRef) {
  Tree tree = native({native_text("null", {20, 500, 100, 20}), button("", {20, 200, 200, 44})});
  tree.add(native_text("Pay NaN", {30, 210, 100, 20}), 2);
  Identities identities;
  const Screen screen = identified(std::move(tree), identities);
  const std::vector<Fault> faults = find_faults(screen, nullptr);
  ASSERT_EQ(faults.size(), 2U);
  Json first = fault_json(screen, faults[0]);
  EXPECT_EQ(first, Json({{"rule", "leaked-value"},
                         {"ref", "@1"},
                         {"label", "Pay NaN"},
                         {"element", R"(Button "Pay NaN")"},
                         {"detail", R"(it shows "NaN")"},
                         {"frame", {{"x", 30}, {"y", 210}, {"width", 100}, {"height", 20}}}}));
  EXPECT_EQ(fault_key(first), R"(leaked-value Button "Pay NaN")");
  first["condition"] = "locale=ar";
  EXPECT_EQ(fault_line(first), R"(locale=ar leaked-value @1 Button "Pay NaN": it shows "NaN")");
}

TEST(Faults, NeedAPictureOnlyForNativeText) {
  EXPECT_TRUE(needs_picture_for_layout(screen_of(native({native_text("Hello")}))));
  EXPECT_FALSE(needs_picture_for_layout(screen_of(page({page_text("Hello")}))));
}

}  // namespace tapsight::inspect_rules_test
