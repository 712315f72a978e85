#include "picture/strip.hpp"

#include "engine/look/film.hpp"
#include "fake_phone.hpp"

namespace tapsight {
namespace {

std::vector<std::string> film_contents(Film& film, size_t count) {
  std::vector<std::string> contents;
  for (const Film::Frame& frame : film.finish(count)) {
    contents.push_back(frame.jpeg);
  }
  return contents;
}

TEST(Film, BeginsWithTheScreenAtTheFirstInputAndSkipsRepeats) {
  Film film;
  film.add("earlier");
  film.start();
  film.add("before");
  film.note_input();
  for (const char* frame : {"before", "pressed", "pressed", "after"}) {
    film.add(frame);
    film.note_input();
  }
  EXPECT_THAT(film_contents(film, 6), ElementsAre("before", "pressed", "after"));
}

TEST(Film, ALongOneIsSpreadEvenlyAndKeepsItsEnd) {
  Film film;
  film.add("0");
  film.start();
  for (int frame = 1; frame <= 1001; ++frame) {
    film.add(std::to_string(frame));
  }
  const std::vector<std::string> contents = film_contents(film, 5);
  ASSERT_EQ(contents.size(), 5);
  for (int i = 0; i < 5; ++i) {
    EXPECT_NEAR(std::stoi(contents[i]), i * 250, 10);
  }
  EXPECT_EQ(contents.back(), "1001");
}

TEST(Strip, WideFramesWrapIntoRows) {
  const auto size_for = [](Size screen) {
    return draw_strip(std::vector(6, StripFrame{120ms, shrunk_for_strip(Image(screen))})).size;
  };
  EXPECT_EQ(size_for({40, 90}), (Size{1496, 579}));
  EXPECT_EQ(size_for({90, 40}), (Size{1104, 821}));
}

}  // namespace

TEST_F(OnFakePhone, ADeviceThatCannotBeFilmedGetsNoInputForAStrip) {
  EXPECT_THAT(said({"tap", {"Contact 1"}, {{"--strip", {}}}}), HasSubstr("cannot be filmed"));
  EXPECT_TRUE(phone().tapped.empty());
}

}  // namespace tapsight
