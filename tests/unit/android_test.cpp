#include <gmock/gmock.h>

#include "gesture/paths.hpp"
#include "platforms/android/adb/adb_server.hpp"
#include "platforms/android/logcat.hpp"
#include "platforms/android/routes/agent_route.hpp"
#include "platforms/android/routes/stock_route.hpp"
#include "platforms/registry.hpp"
#include "protocols/webview/merge_page.hpp"
#include "screen/model/screen.hpp"

namespace tapsight {
namespace {

TEST(Adb, ReadsEveryKindOfDeviceRow) {
  std::vector<std::string> rows;
  for (const AdbDevice& device : parse_device_list(
           "emulator-5554          device product:sdk model:Pixel_8_Pro device:emu transport_id:1\n"
           "R58M12ABCDE            unauthorized usb:1-1 transport_id:2\n"
           "0123                   no permissions (missing udev rules?); see [http://example.com] usb:1-2\n"
           "adb-X1 (2)._adb-tls-connect._tcp offline transport_id:4\n")) {
    rows.push_back(device.serial + "|" + device.state + "|" + device.model);
  }
  EXPECT_THAT(rows, testing::ElementsAre("emulator-5554|device|Pixel 8 Pro", "R58M12ABCDE|unauthorized|",
                                         "0123|no permissions|", "adb-X1 (2)._adb-tls-connect._tcp|offline|"));
}

TEST(Adb, AnIdsShapePicksThePlatform) {
  for (const char* id : {"emulator-5554", "192.168.1.5:5555", "R58M12ABCDE", "android:pixel"}) {
    EXPECT_EQ(platform_of(id), "android") << id;
  }
  for (const char* id : {"wbe", "pixel", "android:", "a1; reboot", "0a1b2c3d-0000-1111-2222-0123456789ab",
                         "00008030-001A2B3C4D5E6F70"}) {
    EXPECT_FALSE(platform_of(id)) << id;
  }
}

TEST(AndroidInput, AnExactDragCrossesTheSlopAtOnceAndRepeatsItsEnd) {
  const Json events = agent_events(eased_scroll_path({100, 900}, {100, 300}, 22));
  EXPECT_EQ(events[1], Json::parse(R"([16, "move", [[0, 100, 878]]])"));
  EXPECT_EQ(events.back()[1], "up");
  for (size_t back = 2; back < 16; ++back) {
    EXPECT_EQ(events[events.size() - back][2], Json::parse("[[0, 100, 300]]"));
  }
}

TEST(AndroidInput, TheStockCommandsComeAsCloseAsEachVersionAllows) {
  EXPECT_EQ(input_script(press_path({{5, 6}}), 26), "input tap 5 6");
  EXPECT_EQ(input_script(press_path({{5, 6}}, 800ms), 26), "input swipe 5 6 5 6 800");
  EXPECT_EQ(input_script(eased_scroll_path({5, 500}, {5, 100}, 20), 30), "input swipe 5 500 5 100 1400");
  EXPECT_EQ(input_script(drag_path({5, 500}, {5, 100}, 600ms, 300ms), 28), "input draganddrop 5 500 5 100 1000");
  EXPECT_THAT(*input_script(eased_scroll_path({5, 500}, {5, 100}, 20), 31),
              testing::MatchesRegex("input motionevent DOWN 5 500; input motionevent MOVE 5 480;.*"
                                    "sleep 0.22; input motionevent MOVE 5 100; input motionevent UP 5 100"));
  EXPECT_FALSE(input_script(double_tap_path({5, 6}), 30));
  EXPECT_TRUE(input_script(double_tap_path({5, 6}), 31));
  EXPECT_EQ(typing_script("5%s it's"), R"(input text '5%' && input text 's it'\''s')");
}

TEST(Logcat, ANativeCrashIsReportedAndAnOldOneIsNot) {
  for (const double since : {50.0, 200.0}) {
    LogFilter log_filter;
    log_filter.progress.since = since;
    log_filter.watch("com.game", {});
    for (const char* line : {"*** *** *** ***", "pid: 9, tid: 9, name: game  >>> com.game <<<",
                             "signal 11 (SIGSEGV), code 1", "      #00 pc 0001a2  /data/app/libgame.so (draw+4)"}) {
      log_filter.add_line(fmt::format("    100.250   77   77 F DEBUG   : {}\r", line));
    }
    std::vector<std::string> texts;
    std::ranges::transform(log_filter.take_reports(), std::back_inserter(texts), &Report::text);
    EXPECT_EQ(texts,
              since < 100
                  ? std::vector<std::string>{"com.game crashed: signal 11 (SIGSEGV), code 1\n at /data/app/libgame.so"}
                  : std::vector<std::string>());
  }
}

TEST(Adb, ADeviceWithNoSerialIsLeftOut) {
  const auto devices = parse_device_list("(no serial number)     device usb:1-1\nR58M     device model:Pixel_8\n");
  ASSERT_EQ(devices.size(), 1);
  EXPECT_EQ(devices[0].serial, "R58M");
}

TEST(AndroidLog, ANativeCrashBeginsWithItsAbortMessage) {
  LogFilter log_filter;
  log_filter.watch("com.game", {});
  for (const char* line :
       {"*** *** *** ***", "pid: 9, tid: 9, name: game  >>> com.game <<<", "signal 6 (SIGABRT), code -1",
        "Abort message: 'level 3 isn't loaded'", "      #00 pc 0001a2  /apex/libc.so (abort+4)"}) {
    log_filter.add_line(fmt::format("    100.250   77   77 F DEBUG   : {}", line));
  }
  EXPECT_EQ(log_filter.take_reports().at(0).text,
            "com.game crashed: level 3 isn't loaded\nsignal 6 (SIGABRT), code -1\n at /apex/libc.so");
}

TEST(AndroidTree, AScrimThatIsListedFirstStillCoversWhatWasPaintedBeforeIt) {
  const Screen screen = build_screen(*live_tree(R"(<hierarchy><node bounds="[0,0][800,1600]">
      <node drawing-order="2" clickable="true" content-desc="Loading" bounds="[0,0][800,1600]"/>
      <node drawing-order="1" bounds="[0,100][800,1600]"><node clickable="true" text="Buy" bounds="[0,200][200,300]"/></node>
      </node></hierarchy>)",
                                                {.size = {800, 1600}, .density = 2}));
  EXPECT_EQ(screen.place(*std::ranges::find(screen.entries, "Buy", &Entry::label)).cover, R"(panel "Loading")");
}

Tree chrome_without_its_page() {
  return *live_tree(R"(<displays><display>
      <window type="2" bounds="[0,1200][800,1600]"><hierarchy/></window>
      <window type="1" bounds="[0,0][800,1600]"><hierarchy>
        <node resource-id="c:id/compositor_view_holder" bounds="[0,0][800,1600]">
          <node content-desc="Web View" bounds="[0,0][800,1600]"/></node>
        <node resource-id="c:id/toolbar" bounds="[0,0][800,100]"><node text="Address" bounds="[0,0][400,100]"/></node>
      </hierarchy></window></display></displays>)",
                    {.size = {800, 1600}, .density = 2});
}

Tree page_of_size(double width, double height) {
  Tree page{.screen = {0, 0, width, height}, .pixels_per_unit = 2};
  for (const double y : {10.0, 600.0}) {
    const Rect frame{20, y, 100, 40};
    page.add({.role = Role::button, .frame = frame, .label = fmt::format("At {}", y), .measured = Measured{frame}}, -1);
  }
  page.finish();
  return page;
}

TEST(Graft, APageLiesBelowChromesToolbarAndUnderTheKeyboard) {
  Tree tree = chrome_without_its_page();
  ASSERT_TRUE(merge_page(tree, web_areas(tree).at(0), page_of_size(400, 750)));
  const Screen screen = build_screen(tree);
  const auto entry = [&](const char* label) { return *std::ranges::find(screen.entries, label, &Entry::label); };
  EXPECT_EQ(entry("At 10").tap, (Point{70, 80}));
  EXPECT_EQ(screen.place(entry("At 600")).cover, "the keyboard");
  EXPECT_EQ(screen.tree.nodes[screen.node(entry("Address")).parent].id, "toolbar");
}

TEST(Graft, APageThatDoesNotFitIsLeftOut) {
  Tree tree = chrome_without_its_page();
  EXPECT_FALSE(merge_page(tree, web_areas(tree).at(0), page_of_size(400, 800)));
  EXPECT_FALSE(merge_page(tree, web_areas(tree).at(0), page_of_size(300, 750)));
}

}  // namespace
}  // namespace tapsight
