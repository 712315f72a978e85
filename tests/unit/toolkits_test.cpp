// What real toolkits' trees need, and the dumps of Maestro and DroidBot.

#include "base/json.hpp"
#include "dumps/dump.hpp"
#include "screen/query/match.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

std::string lines_from(const std::string& dump) {
  const Result<Tree> tree = parse_dump(dump);
  const std::string outline = tree ? outline_of(*tree) : "\n" + tree.error().message;
  return outline.substr(outline.find('\n') + 1);
}

std::string view(const std::string& type, const Rect& box, const std::string& attributes,
                 const std::string& inner = "") {
  return fmt::format(R"(<node class="android.{}" bounds="[{},{}][{},{}]" {}>{}</node>)", type, box.x, box.y,
                     box.right(), box.bottom(), attributes, inner);
}

std::string words(const std::string& text, const Rect& box) {
  return view("widget.TextView", box, fmt::format(R"(text="{}")", text));
}

std::string on_android(const std::string& views) {
  return "<hierarchy>" + view("widget.FrameLayout", k_test_screen, "", views) + "</hierarchy>";
}

std::string element(const std::string& type, const Rect& box, const std::string& attributes,
                    const std::string& inner = "") {
  return fmt::format(R"(<XCUIElementType{0} x="{1}" y="{2}" width="{3}" height="{4}" {5}>{6}</XCUIElementType{0}>)",
                     type, box.x, box.y, box.width, box.height, attributes, inner);
}

TEST(ReactNative, AButtonThatOnlyTakesTheFocusHasARef) {
  const std::string label = words("Log in", {150, 310, 100, 30});
  EXPECT_EQ(lines_from(on_android(view("view.ViewGroup", {20, 300, 360, 50}, R"(focusable="true")", label))),
            "@1 Button \"Log in\"");
  EXPECT_EQ(lines_from(on_android(view("view.ViewGroup", {20, 300, 360, 50}, "", label))), "\"Log in\"");
}

TEST(ReactNative, AnIosButtonIsNotLostInItsContainersLabel) {
  const std::string title = element("StaticText", {20, 200, 100, 30}, R"(label="Welcome")");
  const std::string button = element("Other", {20, 300, 360, 50}, R"(label="Log in" accessible="true")");
  const std::string page = element("Other", k_test_screen, R"(label="Welcome Log in")", title + button);
  EXPECT_EQ(lines_from(element("Application", k_test_screen, "", page)), "\"Welcome\"\n@1 Button \"Log in\"");
}

TEST(ReactNative, GlyphsLeaveNoCommasAndEachTextIsATarget) {
  const std::string dump = on_android(view(
      "view.ViewGroup", {0, 300, 400, 80}, R"(clickable="true" content-desc="&#xE001;, Steps, 1,200 today, &#xE002;")",
      words("Steps", {50, 300, 99, 40}) + words("1,200 today", {50, 340, 99, 40})));
  EXPECT_EQ(lines_from(dump), "@1 Button \"Steps, 1,200 today\"");
  EXPECT_EQ(match_target(build_screen(*parse_dump(dump)), {.text = "Steps"}).size(), 1);
}

TEST(Preferences, ARowHasTheStateOfAWidgetThatTakesNoTouches) {
  const auto row = [](const std::string& attributes) {
    const Rect box{330, 310, 50, 40};
    const std::string widget = view("widget.Switch", box, R"(checkable="true" checked="true" )" + attributes);
    const std::string holder = view("widget.LinearLayout", box, R"(resource-id="android:id/widget_frame")", widget);
    return on_android(view("widget.LinearLayout", {0, 300, 400, 60}, R"(clickable="true")",
                           words("Wi-Fi", {20, 310, 99, 40}) + holder));
  };
  EXPECT_EQ(lines_from(row("")), "@1 Switch \"Wi-Fi\" on");
  EXPECT_EQ(lines_from(row(R"(clickable="true")")), "@1 Button \"Wi-Fi\"\n@2 Switch on");
}

TEST(Preferences, AHeaderThatItsListDoesNotMarkIsAText) {
  const auto list = [](const std::string& attributes) {
    const std::string header = view("widget.TextView", {0, 300, 400, 40}, R"(text="Sound" )" + attributes);
    return on_android(view("widget.ListView", {0, 300, 400, 400}, "", header));
  };
  EXPECT_EQ(lines_from(list(R"(item="true")")), "\"Sound\"");
  EXPECT_EQ(lines_from(list("")), "@1 Button \"Sound\"");
}

TEST(Compose, ASelectableRowIsNoToggle) {
  const auto row = [](const std::string& attributes) {
    return on_android(view("view.View", {0, 300, 400, 60}, R"(clickable="true" checkable="true" )" + attributes,
                           words("Brunch", {20, 310, 99, 40})));
  };
  EXPECT_EQ(lines_from(row(R"(selectable="true")")), "@1 Button \"Brunch\"");
  EXPECT_EQ(lines_from(row(R"(selectable="true" checked="true")")), "@1 Button \"Brunch\" selected");
  EXPECT_EQ(lines_from(row("")), "@1 Toggle \"Brunch\" off");
}

TEST(LongPress, MakesAControlOfAnImageButNotOfAText) {
  const Rect box{0, 300, 400, 60};
  EXPECT_EQ(lines_from(on_android(view("widget.TextView", box, R"(text="42" long-clickable="true")"))), "\"42\"");
  EXPECT_EQ(lines_from(on_android(view("widget.ImageView", box, R"(content-desc="Map" long-clickable="true")"))),
            "@1 Button \"Map\"");
}

TEST(Drawer, CoversTheContentWhileItIsOpen) {
  const auto layout = [](double drawer_x) {
    const std::string text =
        view("widget.CheckedTextView", {drawer_x + 20, 210, 200, 30},
             R"(text="Inbox" checkable="true" checked="true" resource-id="a:id/design_menu_item_text")");
    const std::string item = view("widget.LinearLayout", {drawer_x, 200, 300, 50}, R"(clickable="true")", text);
    const std::string button = view("widget.Button", {320, 300, 70, 50}, R"(text="Delete" clickable="true")");
    return on_android(view("support.v4.widget.DrawerLayout", k_test_screen, "",
                           view("widget.FrameLayout", {drawer_x, 0, 300, k_test_screen.height}, "", item) +
                               view("widget.FrameLayout", k_test_screen, "", button)));
  };
  EXPECT_EQ(lines_from(layout(-300)), "@1 Button \"Delete\"");
  EXPECT_EQ(lines_from(layout(0)), "@1 Backdrop\n@2 Button \"Inbox\" selected");
}

TEST(Cards, AreReadOneAfterTheOther) {
  const std::string left = words("Sold", {10, 300, 99, 20}) + words("12", {10, 330, 99, 40});
  const std::string right = words("Left", {210, 300, 99, 20}) + words("5", {210, 330, 99, 40});
  const std::string boxed =
      view("view.View", {0, 290, 190, 90}, "", left) + view("view.View", {200, 290, 190, 90}, "", right);
  for (const std::string& cards : {boxed, left + right}) {
    EXPECT_EQ(lines_from(on_android(cards)), "\"Sold\"\n\"12\"\n\"Left\"\n\"5\"");
  }
}

TEST(Lists, RowsHaveRefsAndStayOutOfTheTopBand) {
  const std::string rows =
      words("Ash", {0, 40, 400, 50}) + words("Elm", {0, 90, 400, 50}) + words("Oak", {0, 140, 400, 50});
  EXPECT_EQ(lines_from(on_android(view("widget.ListView", {0, 40, 400, 150}, R"(clickable="false")", rows))),
            "@1 #1 Cell \"Ash\"\n@2 #2 Cell \"Elm\"\n@3 #3 Cell \"Oak\"");
}

TEST(Lists, LooseRowsOnIosAreNumbered) {
  Tree tree = blank_tree();
  const int scroller = tree.add({.role = Role::scroll, .frame = k_test_screen, .scrollable = true}, 0);
  double top = 0;
  for (const double height : {40.0, 150.0, 70.0}) {
    tree.add({.role = Role::text, .frame = {10, top, 80, 20}, .label = fmt::format("By {}", height)}, scroller);
    tree.add({.role = Role::text, .frame = {10, top + 20, 380, height}, .label = "Post"}, scroller);
    tree.add({.role = Role::button, .frame = {10, top + 20 + height, 60, 30}, .label = "Like"}, scroller);
    top += height + 60;
  }
  EXPECT_THAT(outline_of(tree), testing::AllOf(HasSubstr("#1 \"By 40\""), HasSubstr("#3 \"By 70\"")));
}

TEST(Compose, ARadioRowIsOneLine) {
  const std::string state = R"(checkable="true" checked="true" clickable="true")";
  const std::string mark = view("widget.RadioButton", {10, 310, 40, 40}, state);
  EXPECT_EQ(
      lines_from(on_android(view("view.View", {0, 300, 400, 60}, state, mark + words("Metric", {60, 310, 99, 40})))),
      "@1 Radio \"Metric\" checked");
}

Json maestro_node(Json attributes, Json children = Json::array()) {
  return {{"attributes", std::move(attributes)}, {"children", std::move(children)}};
}

TEST(Maestro, ReadsBothPlatforms) {
  const auto dump = [](Json screen, const Json& inner) {
    screen["bounds"] = "[0,0][400,800]";
    return "Running on a phone\n" +
           json_line(
               maestro_node(Json::object(), Json::array({maestro_node(screen, Json::array({maestro_node(inner)}))})));
  };
  EXPECT_EQ(lines_from(dump({{"class", "android.view.View"}}, {{"class", "android.widget.Switch"},
                                                               {"accessibilityText", "Sync"},
                                                               {"checked", "false"},
                                                               {"bounds", "[0,300][99,350]"}})),
            "@1 Switch \"Sync\" off");
  EXPECT_EQ(
      lines_from(dump(Json::object(), {{"hintText", "Email"}, {"value", "a@b.c"}, {"bounds", "[0,300][99,350]"}})),
      "@1 TextField hint=\"Email\" value=\"a@b.c\"");
}

TEST(DroidBot, ReadsAStateOrNamesWhatIsWrongWithIt) {
  const std::string root = R"({"parent": -1, "bounds": [[0, 0], [400, 800]], "text": null})";
  const std::string field = R"({"parent": 0, "class": "android.widget.EditText", "text": "abc", "is_password": true,
                                "content_description": "PIN", "bounds": [[0, 300], [400, 350]]})";
  const auto state = [](const std::string& views) {
    return lines_from(R"({"state_str": "a", "views": [)" + views + "]}");
  };
  EXPECT_EQ(state(root + "," + field), "@1 TextField \"PIN\" value=\"•••\" password");
  EXPECT_THAT(state(""), HasSubstr("DroidBot state with no views"));
  EXPECT_THAT(state(field), HasSubstr("view 0 has no parent"));
  EXPECT_THAT(lines_from(R"({"edges": [], "nodes": []})"), HasSubstr("its keys are edges, nodes"));
}

}  // namespace
}  // namespace tapsight
