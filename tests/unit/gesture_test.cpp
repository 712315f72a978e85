#include <rapidcheck.h>

#include <set>

#include "gesture/paths.hpp"
#include "gesture/presets.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

TEST(Gestures, EveryFingerThatLandsLiftsAndTimeRunsForward) {
  EXPECT_TRUE(rc::check([] {
    const Preset& preset = gesture_presets()[*rc::gen::inRange<size_t>(0, gesture_presets().size())];
    const Tuning tuning{.duration = Millis(*rc::gen::inRange(16, 3000)), .steps = *rc::gen::inRange(1, 200)};
    const TouchPath path = *rc::gen::arbitrary<bool>() ? preset_path(preset, tuning, k_test_screen, k_test_screen)
                                                       : double_tap_path({9, 9});
    RC_ASSERT(!first_point_outside(path, k_test_screen));
    std::set<int> down;
    Millis time = 0ms;
    for (const TouchEvent& event : touch_events(path)) {
      RC_ASSERT(std::exchange(time, event.at).count() <= event.at.count());
      for (const Finger& finger : event.fingers) {
        RC_ASSERT(event.phase == TouchEvent::Phase::down || down.contains(finger.id));
        event.phase == TouchEvent::Phase::up ? void(down.erase(finger.id)) : void(down.insert(finger.id));
      }
    }
    RC_ASSERT(down.empty());
  }));
}

TEST(Gestures, TheRadiusGrowsWithTheScreenAndShrinksToATarget) {
  const auto radius = [](const Rect& area, const Rect& screen) {
    return area.centre().x - preset_path(gesture_presets()[0], {}, area, screen).strokes[0][0].point.x;
  };
  const Rect tablet{0, 0, 1000, 1400};
  EXPECT_DOUBLE_EQ(radius(k_test_screen, k_test_screen), 80);
  EXPECT_DOUBLE_EQ(radius(tablet, tablet), 150);
  EXPECT_DOUBLE_EQ(radius({100, 100, 100, 100}, tablet), 40);
}

}  // namespace
}  // namespace tapsight
