#include <rapidcheck.h>

#include "base/json.hpp"
#include "dumps/dump.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

std::string outline_from(const std::string& dump) {
  const Result<Tree> tree = parse_dump(dump);
  return tree ? outline_of(*tree) : tree.error().message;
}

std::string android_dump(const std::string& nodes) {
  return R"(<hierarchy><node package="app" bounds="[0,0][400,800]">)" + nodes + "</node></hierarchy>";
}

std::string axe_dump() {
  return R"({"type":"Application","AXLabel":"Shop","frame":{"x":0,"y":0,"width":400,"height":800},"children":[
    {"type":"Switch","AXLabel":"Gift wrap","AXValue":"1","enabled":true,"frame":{"x":0,"y":300,"width":400,"height":44}}]})";
}

TEST(Dumps, EveryIosFormGivesTheSameOutline) {
  const std::string xml =
      R"(<XCUIElementTypeApplication type="XCUIElementTypeApplication" name="Shop" label="Shop" x="0" y="0" width="400" height="800">
    <XCUIElementTypeSwitch type="XCUIElementTypeSwitch" label="Gift wrap" value="1" visible="true" x="0" y="300" width="400" height="44"/>
    </XCUIElementTypeApplication>)";
  const std::string agent_json =
      R"({"value":{"type":"Application","label":"Shop","rect":{"x":0,"y":0,"width":400,"height":800},"children":[
    {"type":"Switch","label":"Gift wrap","value":"1","isEnabled":"1","rect":{"x":0,"y":300,"width":400,"height":44}}]}})";
  const std::string flat = R"([{"type":"Application","AXLabel":"Shop","frame":{"x":0,"y":0,"width":400,"height":800}},
    {"type":"Switch","AXLabel":"Gift wrap","AXValue":"1","frame":{"x":0,"y":300,"width":400,"height":44}}])";
  for (const std::string& dump :
       {xml, "<AppiumAUT>" + xml + "</AppiumAUT>", json_line({{"value", xml}}), agent_json, flat, axe_dump(),
        "[" + axe_dump() + "]", R"({"ok":true,"data":{"raw":[)" + axe_dump() + "]}}"}) {
    EXPECT_EQ(outline_from(dump), "App: Shop 400x800\n@1 Switch \"Gift wrap\" on") << dump;
  }
}

TEST(Dumps, AppiumsAndroidSourceNamesElementsByClass) {
  EXPECT_EQ(outline_from(R"(<hierarchy><android.widget.FrameLayout package="app" bounds="[0,0][400,800]">
      <android.widget.EditText text="Email" hint="Email" bounds="[0,300][400,350]"/>
      <android.widget.EditText text="hunter2" password="true" bounds="[0,360][400,400]"/>
      <android.widget.Button text="Unseen" displayed="false" bounds="[0,500][400,550]"/></android.widget.FrameLayout></hierarchy>)"),
            "App: app 400x800\n@1 TextField hint=\"Email\"\n@2 TextField value=\"•••••••\" password");
}

TEST(Dumps, AKeyboardWindowHidesWhatIsUnderIt) {
  const std::string outline = outline_from(
      R"(<displays><display id="0">
    <window layer="2" type="TYPE_INPUT_METHOD" bounds="[0,500][400,800]"><hierarchy><node package="ime" bounds="[0,500][400,800]"/></hierarchy></window>
    <window layer="1" type="TYPE_APPLICATION" bounds="[0,0][400,800]">)" +
      android_dump(
          R"(<node class="android.widget.Button" text="Above" bounds="[0,300][400,350]"/><node class="android.widget.Button" text="Under" bounds="[0,600][400,650]"/>)") +
      "</window></display></displays>");
  EXPECT_EQ(outline, "App: app 400x800\n@1 Button \"Above\"\nKeyboard");
}

TEST(Dumps, AListViewsRowsCanBeTappedAndASwitchKeepsItsName) {
  EXPECT_THAT(
      outline_from(android_dump(R"(<node class="android.widget.ListView" clickable="true" bounds="[0,200][400,300]">
      <node text="Copy" bounds="[0,200][400,250]"/><node text="Share" bounds="[0,250][400,300]"/></node>
      <node class="android.widget.Switch" text="All-day OFF" checkable="true" bounds="[0,400][400,450]"/>)")),
      HasSubstr("@1 #1 Cell \"Copy\"\n@2 #2 Cell \"Share\"\n@3 Switch \"All-day\" off"));
}

TEST(Dumps, WhatTheTreeDoesNotDescribeIsCalledOpaque) {
  for (const char* node : {R"(<node class="android.webkit.WebView" bounds="[0,100][400,800]"/>)",
                           R"(<node content-desc="Web View" bounds="[0,100][400,800]"/>)", ""}) {
    EXPECT_THAT(outline_from(android_dump(node)), HasSubstr("opaque: needs a screenshot"));
  }
}

TEST(Dumps, ADamagedDumpIsReadOrRefused) {
  EXPECT_TRUE(rc::check([] {
    std::string dump =
        *rc::gen::element(axe_dump(), android_dump(R"(<node text="A" scrollable="true" bounds="[0,300][400,350]"/>)"));
    dump[*rc::gen::inRange<size_t>(0, dump.size())] = *rc::gen::elementOf(std::string("<>{}[]\"-9e, "));
    const Result<Tree> tree = parse_dump(dump);
    const bool sound = tree ? outline_of(*tree).starts_with("App:") : tree.error().code == Code::bad_input;
    RC_ASSERT(sound);
  }));
}

}  // namespace
}  // namespace tapsight
