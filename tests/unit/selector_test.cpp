#include <gmock/gmock.h>

#include "dumps/android.hpp"
#include "protocols/xcuitest/live_tree.hpp"
#include "screen/query/selector.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

std::vector<std::string> selected_ids(const char* selector) {
  pugi::xml_document document;
  document.load_string(R"(<hierarchy><node class="FrameLayout" bounds="[0,0][400,800]">
    <node class="TextView" resource-id="shop:id/title" text="Pay" bounds="[0,0][400,50]"/>
    <node class="LinearLayout" resource-id="shop:id/row" content-desc="Total" bounds="[0,100][400,200]">
      <node class="TextView" resource-id="shop:id/total" text="Total" bounds="[0,100][100,200]"/>
      <node class="Button" resource-id="shop:id/pay" text="PAY" clickable="true" bounds="[200,100][400,200]"/>
    </node>
    <node class="View" resource-id="tab" content-desc="Home&#10;Tab 1 of 3" bounds="[0,300][400,350]"/>
    <node class="View" resource-id="icon" content-desc="&#xE900;, Cart" bounds="[0,350][400,400]"/>
    <node class="Switch" resource-id="wifi" text="ON" checkable="true" checked="true" bounds="[0,400][400,450]"/>
    <node class="EditText" resource-id="note" hint="Note" bounds="[0,450][400,500]"/>
    <node class="View" clickable="true" enabled="false" bounds="[0,500][400,550]">
      <node class="TextView" resource-id="save" text="Save" bounds="[0,500][400,550]"/>
    </node>
    <node class="Button" resource-id="shop:id/away" text="Pay" clickable="true" bounds="[0,900][400,950]"/>
  </node></hierarchy>)");
  Tree tree = read_android_xml(document.document_element());
  tree.screen = {0, 0, 400, 800};
  const Screen screen = screen_of(std::move(tree));
  std::vector<std::string> ids;
  for (const int node : select_nodes(screen, parse_json(selector))) {
    ids.push_back(screen.tree.nodes[node].id);
  }
  return ids;
}

TEST(Selector, ChoosesAsMaestroDoes) {
  using testing::ElementsAre;
  EXPECT_THAT(selected_ids(R"("pay")"), ElementsAre("pay", "title"));
  EXPECT_THAT(selected_ids(R"({"text": "pay", "index": 0})"), ElementsAre("title"));
  EXPECT_THAT(selected_ids(R"("Total")"), ElementsAre("total"));
  EXPECT_THAT(selected_ids(R"({"id": "shop:id/t.*"})"), ElementsAre("title", "total"));
  EXPECT_THAT(selected_ids(R"({"containsChild": "Total", "width": 398, "tolerance": 2, "below": {"id": "title"}})"),
              ElementsAre("row"));
  EXPECT_THAT(selected_ids(R"({"traits": "square"})"), ElementsAre("total"));
  EXPECT_THAT(selected_ids(R"({"text": ".+", "leftOf": {"id": "pay"}, "childOf": {"id": "row"}})"),
              ElementsAre("total"));
  EXPECT_THAT(selected_ids(R"("Pa")"), ElementsAre());
}

TEST(Selector, MatchesRawAndEmptyTextsAndANodesOwnStates) {
  using testing::ElementsAre;
  EXPECT_THAT(selected_ids(R"("Home\nTab 1 of .*")"), ElementsAre("tab"));
  EXPECT_THAT(selected_ids(R"(".*, Cart")"), ElementsAre("icon"));
  EXPECT_THAT(selected_ids(R"("ON")"), ElementsAre("wifi"));
  EXPECT_THAT(selected_ids(R"({"id": "note|title", "text": ""})"), ElementsAre("note"));
  EXPECT_THAT(selected_ids(R"({"text": "Save", "enabled": true})"), ElementsAre("save"));
  EXPECT_THAT(selected_ids(R"({"text": "Save", "enabled": false})"), ElementsAre());
}

TEST(Selector, OnIosSeesRawValuesAndKeysButNoThinStrip) {
  const auto element = [](const char* type, const char* label, double y, const char* value = "") {
    return Json{{"type", type}, {"label", label}, {"value", value}, {"frame", Rect{0, y, 400, 100}}};
  };
  Json keyboard = element("Keyboard", "", 300);
  keyboard["children"] = {element("Key", "return", 300)};
  Json flat = element("Other", "Flat", 200);
  flat["frame"]["height"] = 0;
  const Json application = {{"type", "Application"},
                            {"frame", Rect{0, 0, 400, 800}},
                            {"children",
                             {element("Switch", "Wi-Fi", 100, "1"), element("StaticText", "Top", -85),
                              element("StaticText", "Bottom", 795), flat, keyboard}}};
  const Screen screen = build_screen(tree_from_wda(application, {}).value());
  EXPECT_EQ(select_nodes(screen, "1").size(), 1);
  EXPECT_EQ(select_nodes(screen, "Top").size(), 1);
  EXPECT_EQ(select_nodes(screen, "Bottom").size(), 0);
  EXPECT_EQ(select_nodes(screen, "Flat").size(), 1);
  ASSERT_EQ(screen.tree.keyboard_keys.size(), 1);
  EXPECT_EQ(screen.tree.keyboard_keys[0].label, "return");
}

TEST(Selector, APatternMayBePlainText) {
  EXPECT_TRUE(matches_whole("Total (net", "total (NET"));
  EXPECT_TRUE(matches_whole("$5.00", "$5.00"));
  EXPECT_TRUE(matches_whole("one two", "One\ntwo"));
  EXPECT_TRUE(matches_whole("caf\\u00e9.*", "CAFÉ au lait"));
  EXPECT_FALSE(matches_whole("$5.00", "$5.001"));
}

}  // namespace
}  // namespace tapsight
