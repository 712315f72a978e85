#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/text.hpp"
#include "gesture/paths.hpp"
#include "platforms/ios/idb/idb_messages.hpp"
#include "platforms/ios/idb/rotation.hpp"
#include "platforms/ios/simctl/keyboard_layout.hpp"
#include "platforms/ios/simctl/simulator_log.hpp"
#include "protocols/w3c/w3c_actions.hpp"
#include "protocols/xcuitest/live_tree.hpp"
#include "screen/model/screen.hpp"

namespace tapsight {
namespace {

std::string hex_of(std::string_view bytes) {
  std::string hex;
  for (const unsigned char byte : bytes) {
    hex += fmt::format("{:02x}", byte);
  }
  return hex;
}

Json ax(const char* type, const char* label, const Rect& frame, Json children = Json::array()) {
  return {{"type", type}, {"AXLabel", label}, {"frame", frame}, {"children", std::move(children)}};
}

constexpr Rect k_iphone{0, 0, 402, 874};

// The bytes are those that idb's own client sends.
TEST(Idb, MessagesAreThoseOfIdbsClient) {
  using Kind = HidEvent::Kind;
  EXPECT_EQ(hex_of(hid_message(HidEvent{0ms, Kind::touch, true, 0, {201, 286}})),
            "0a180a160a140a12090000000000206940110000000000e07140");
  EXPECT_EQ(hex_of(hid_message(HidEvent{0ms, Kind::touch, false, 0, {201, 286}})),
            "0a1a0a160a140a12090000000000206940110000000000e071401001");
  EXPECT_EQ(hex_of(hid_message(HidEvent{0ms, Kind::key, true, 40})), "0a060a041a020828");
  EXPECT_EQ(hex_of(hid_message(button_script(Key::home)->at(0))), "0a060a0412020801");
  EXPECT_EQ(hex_of(hid_delay_message(50ms)), "1a09099a9999999999a93f");
  EXPECT_EQ(hex_of(hid_message(Pinch{{201, 437}, 100, 2, 500ms})),
            "222f0a12090000000000206940110000000000507b4011000000000000004019000000000000e03f210000000000005940");
}

TEST(Idb, AnEmptyMessageStillSelectsItsCase) {
  EXPECT_EQ(hex_of(hid_orientation_message(Orientation::portrait)), "2a00");
  EXPECT_THAT(hex_of(accessibility_request(Point{}, false)), testing::StartsWith("1200"));
}

RC_GTEST_PROP(Idb, NoReplyIsReadPastItsEnd, (const std::string& bytes)) {
  RC_ASSERT(parse_screenshot_response(bytes).size() <= bytes.size());
  std::ignore = parse_description_response(bytes);
}

TEST(Idb, TheOlderOrientationEventSwapsLeftAndRight) {
  EXPECT_EQ(hex_of(set_orientation_request(Orientation::landscape_left)), "0802");
  EXPECT_EQ(hex_of(hid_orientation_message(Orientation::landscape_left)), "2a020803");
  EXPECT_EQ(hex_of(hid_orientation_message(Orientation::portrait_upside_down)), "2a020801");
}

TEST(Idb, ADeviceThatLiesFlatHasNoOrientation) {
  EXPECT_EQ(parse_orientation_response("\x08\x03"), Orientation::landscape_left);
  EXPECT_EQ(parse_orientation_response("\x08\x05"), std::nullopt);
  EXPECT_EQ(parse_orientation_response(""), std::nullopt);
}

TEST(Hid, OnlyALevelSpreadIsAPinch) {
  const std::optional<Pinch> pinch = as_pinch(twist_path({{200, 400}, 80, 0.5, 0}, 500ms, 10));
  ASSERT_TRUE(pinch);
  EXPECT_EQ(std::tuple(pinch->centre, pinch->radius, pinch->scale, pinch->duration),
            std::tuple(Point{200, 400}, 80, 0.5, 500ms));
  EXPECT_FALSE(as_pinch(twist_path({{200, 400}, 80, 1, 90}, 500ms, 10)));
  const Pinch tap = as_pinch(two_finger_path({200, 400}, 0, 50ms)).value_or(Pinch{.scale = 0});
  EXPECT_EQ(std::tuple(tap.scale, tap.duration), std::tuple(1, 50ms));
  EXPECT_FALSE(as_pinch(lines_path({{{10, 10}, {50, 10}}, {{90, 10}, {130, 10}}}, 500ms, 10)));
}

TEST(KeyboardLayout, IsUsOnlyIfEveryKeyboardIs) {
  const auto layout = [](const std::vector<std::string>& modes) {
    return keyboard_layout_of("(\n    \"" + join(modes, "\",\n    \"") + "\"\n)\n", "");
  };
  const std::string us = "en_US@sw=QWERTY;hw=Automatic";
  EXPECT_EQ(layout({us, "emoji@sw=Emoji", "com.example.keyboard"}), KeyboardLayout::us);
  EXPECT_EQ(layout({"en_GB@sw=QWERTY;hw=US"}), KeyboardLayout::us);
  EXPECT_EQ(layout({us, "fr_FR@sw=AZERTY-French;hw=Automatic"}), KeyboardLayout::other);
  EXPECT_EQ(layout({"en_GB@sw=QWERTY;hw=Automatic"}), KeyboardLayout::other);
  EXPECT_EQ(layout({"en_US@sw=QWERTY;hw=French"}), KeyboardLayout::other);
  EXPECT_EQ(layout({"ja_JP-Romaji@sw=QWERTY-Japanese;hw=US"}), KeyboardLayout::other);
  EXPECT_EQ(layout({"en_US@sw=QWERTY;hw=Dvorak"}), KeyboardLayout::dvorak);
  EXPECT_EQ(keyboard_layout_of("", "(\n    \"en-US\",\n    de\n)\n"), KeyboardLayout::us);
  EXPECT_EQ(keyboard_layout_of("", "(\n    en\n)\n"), KeyboardLayout::us);
  EXPECT_EQ(keyboard_layout_of("", "(\n    \"en-SE\"\n)\n"), KeyboardLayout::other);
  EXPECT_EQ(keyboard_layout_of("", ""), KeyboardLayout::other);
}

TEST(Hid, AFingerThatRestsSaysSoBeforeItLifts) {
  const HidScript script = *one_finger_script(drag_path({10, 10}, {10, 300}, 0ms, 200ms));
  EXPECT_EQ(script.end()[-3].point, script.end()[-2].point);
  EXPECT_TRUE(script.end()[-2].down);
  EXPECT_EQ(one_finger_script(press_path({{10, 10}}, 800ms))->size(), 2);
}

TEST(W3c, AHoldBeforeADragIsAPause) {
  const Json actions = w3c_actions(drag_path({10, 10}, {10, 300}, 600ms, 160ms)).at("actions").at(0).at("actions");
  EXPECT_EQ(actions.at(2), Json({{"type", "pause"}, {"duration", 584}}));
  EXPECT_EQ(w3c_actions(double_tap_path({10, 10})).at("actions").size(), 1);
}

RC_GTEST_PROP(Rotation, CalibrationIsRightOrSaysNothing, ()) {
  const auto truth = static_cast<Orientation>(*rc::gen::inRange(0, 4));
  const Orientation needed = *rc::gen::arbitrary<bool>() ? truth : Orientation::portrait;
  Tree tree{.screen = is_landscape(truth) ? Rect{0, 0, 874, 402} : k_iphone};
  tree.add({.frame = tree.screen}, -1);
  const auto any = [](double most) { return static_cast<double>(*rc::gen::inRange(0, rounded(most))); };
  const Rect frame{any(tree.screen.width - 40), any(tree.screen.height - 40), 10 + any(30), 10 + any(30)};
  tree.add({.frame = frame}, 0);
  tree.finish();
  const auto probe = [&](Point sent) -> Result<std::optional<Rect>> {
    const Point one = on_panel(frame.origin(), needed, tree.screen);
    const Point other = on_panel({frame.right(), frame.bottom()}, needed, tree.screen);
    const Rect shown = Rect{one.x, one.y, 1e-6, 1e-6}.unite({other.x, other.y, 1e-6, 1e-6});
    return shown.contains(sent) ? std::optional(frame) : std::nullopt;
  };
  const std::optional<Orientation> found = *calibrate(tree, static_cast<Orientation>(*rc::gen::inRange(0, 4)), probe);
  const bool right = found ? *found == needed : (frame.centre() - tree.screen.centre()).length() < 300;
  RC_ASSERT(right);
}

TEST(LiveTree, GroupsBecomeBarsAndScrollers) {
  const Json rows = {ax("Button", "Under the bar", {0, 70, 402, 44}), ax("Button", "Clear", {0, 300, 402, 44})};
  const Json application = ax(
      "Application", "App", k_iphone,
      {ax("Group", "", {0, 62, 402, 56}), ax("Group", "", k_iphone, rows), ax("Group", "タブバー", {0, 791, 402, 83})});
  const Json scrollers = R"([{"frame":[0,0,402,874],"offset":[0,9],"limit":[0,99]},
                             {"frame":[0,0,402,874],"offset":[0,40],"limit":[0,500]}, {"frame":"odd"}])"_json;
  const Screen screen = build_screen(*tree_from_idb(application, scrollers));
  ASSERT_EQ(screen.main_scroller, 2);
  EXPECT_EQ(screen.tree.nodes[2].position->offset.y, 40);
  EXPECT_EQ(screen.places[3].visibility, Visibility::covered);
  EXPECT_EQ(screen.places[4].visibility, Visibility::visible);
  EXPECT_EQ(std::tuple(screen.tree.nodes[5].role, screen.tree.nodes[5].label), std::tuple(Role::bar, ""));
}

TEST(LiveTree, FloatingItemsMakeABarThatCoversRows) {
  Json back = ax("Button", "Settings", {16, 62, 44, 44});
  back["traits"] = {"BackButton"};
  Json search = ax("TextField", "Search", {33, 803, 336, 38});
  search["subrole"] = "AXSearchField";
  const Json rows = {ax("Button", "High", {16, 60, 370, 44}), ax("CheckBox", "Middle", {36, 631, 330, 28}),
                     ax("Button", "Low", {16, 800, 370, 44})};
  Json list = ax("Group", "", k_iphone, rows);
  list["children"][1]["subrole"] = "AXSwitch";
  const Screen screen = build_screen(*tree_from_idb(
      ax("Application", "App", k_iphone, {back, ax("Heading", "Title", {150, 73, 100, 21}), list, search}), nullptr));
  std::vector<std::string> seen;
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry)) {
      seen.push_back(fmt::format("{} {}", entry.label, rounded(entry.tap.x)));
    }
  }
  EXPECT_THAT(seen, testing::ElementsAre("Settings 38", "Title 200", "Middle 336", "Search 201"));
}

TEST(LiveTree, AnAppsOwnKeypadKeepsItsKeys) {
  Json keys;
  for (int digit = 0; digit < 12; ++digit) {
    keys.push_back(ax("Button", "1", {digit * 30.0, 700, 30, 40}));
    keys.back()["traits"] = {"KeyboardKey"};
  }
  const Tree tree = *tree_from_idb(ax("Application", "App", k_iphone, keys), nullptr);
  EXPECT_EQ(std::ranges::count(tree.nodes, Role::button, &Node::role), 12);
}

TEST(AppLog, OnlyAFaultIsACrash) {
  const std::vector<std::pair<std::string, Report::Kind>> ends = {
      {"voluntary>.", Report::Kind::note},
      {"domain:signal(2) code:SIGKILL(9)>>.", Report::Kind::note},
      {"domain:frontboard(10) code:force-quit(0xfbfbfbfb)>>.", Report::Kind::note},
      {"domain:runningboard(15) code:0x2182bad2>>.", Report::Kind::note},
      {"domain:signal(2) code:SIGABRT(6)>>.", Report::Kind::crash},
      {"domain:jetsam(1) code:per-process-limit(7)>>.", Report::Kind::crash}};
  for (const auto& [how, kind] : ends) {
    AppLogFilter log_filter;
    log_filter.watched[7] = "a.b";
    for (const int process : {8, 7}) {
      log_filter.add_line(
          json_line({{"processImagePath", "/System/SpringBoard.app/SpringBoard"},
                     {"eventMessage", fmt::format("[app<a.b>:{}] Process exited: <RBS| {}", process, how)}}));
    }
    EXPECT_THAT(log_filter.take_reports(), testing::ElementsAre(testing::Field(&Report::kind, kind))) << how;
  }
}

}  // namespace
}  // namespace tapsight
