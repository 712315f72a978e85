#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Scrolling : public DrawnApp {
 protected:
  void SetUp() override {
    DrawnApp::SetUp();
    phone().draw = [this] {
      draw_list(list, [this](int index, const Rect& frame) { button(frame, fmt::format("Row {}", index + 1)); });
    };
  }

  bool is_whole_row_in_view(int number) const {
    return 50.0 * (number - 1) >= list.offset && 50.0 * number <= list.offset + list.frame.height;
  }

  DrawnList list;
};

TEST_F(Scrolling, MovesByADistanceAShareOrToTheEnd) {
  EXPECT_EQ(json("scroll down 700", "moved"), R"({"x":0,"y":700})");
  EXPECT_EQ(list.offset, 700);
  ok("scroll up 50%");
  EXPECT_EQ(list.offset, 400);
  EXPECT_THAT(ok("scroll down --to-end"), HasSubstr("moved 1000, reached the end"));
  EXPECT_THAT(ok("state"), HasSubstr("scroll.y=1400"));
  ok("assert state=scroll.y --value=1400");
}

TEST_F(Scrolling, SkipsAheadToANumberedRowAndBack) {
  list.count = 600;
  phone().is_page = true;
  ok("scroll down '--until=Row 500'");
  EXPECT_TRUE(is_whole_row_in_view(500)) << list.offset;
  ok("scroll up '--until=Row 400'");
  EXPECT_TRUE(is_whole_row_in_view(400)) << list.offset;
  EXPECT_LT(phone().paths.size(), 25U);
}

TEST_F(Scrolling, FlingsToAFarRowOfAListThatGivesNoOffset) {
  list = {.count = 200, .reports_offset = false};
  ok("scroll down '--until=Row 130'");
  EXPECT_TRUE(is_whole_row_in_view(130)) << list.offset;
  EXPECT_LT(phone().paths.size(), 15U);
}

TEST_F(Scrolling, StopsAtTheEndOrTheGivenDistance) {
  refused(Code::not_found, "scroll down 200 '--until=Row 39'");
  EXPECT_EQ(list.offset, 200);
  EXPECT_THAT(refused(Code::not_found, "scroll down --until=Footer"), HasSubstr("reached the end"));
  EXPECT_EQ(list.offset, 1400);
}

TEST_F(Scrolling, WaitsForRowsThatAreLoading) {
  list.count = 20;
  int reads_at_end = 0;
  phone().draw = [&] {
    if (list.count == 20 && list.offset == list.max_offset() && ++reads_at_end > 4) {
      list.count = 30;
    }
    draw_list(list, [this](int index, const Rect& frame) {
      if (list.count == 20 && index == 19) {
        add(Role::progress, frame);
      } else {
        button(frame, fmt::format("Row {}", index + 1));
      }
    });
  };
  ok("scroll down --to-end");
  EXPECT_EQ(list.offset, 900);
}

TEST_F(Scrolling, ATargetOutOfViewIsScrolledToTheMiddleAndTapped) {
  list.recycles = false;
  EXPECT_THAT(ok("find 'Row 25'"), HasSubstr(R"(Button "Row 25")"));
  ok("tap 'Row 25'");
  EXPECT_EQ(pressed(), "Row 25");
  EXPECT_NEAR(list.offset, 925, 1);
}

TEST_F(Scrolling, InMovesOnlyTheNamedList) {
  list.frame = {0, 100, 400, 400};
  DrawnList small{.frame = {0, 520, 400, 200}};
  phone().draw = [&] {
    draw_list(list, [this](int index, const Rect& frame) { button(frame, fmt::format("Row {}", index + 1)); });
    draw_list(small, [this](int index, const Rect& frame) { button(frame, fmt::format("Tag {}", index + 1)); });
  };
  ok("scroll down 120 '--in=Tag 1'");
  ok("scroll down 30");
  EXPECT_EQ(small.offset, 120);
  EXPECT_EQ(list.offset, 30);
}

class GoingBack : public DrawnApp {
 protected:
  void show_corners(const std::string& left, const std::string& right) {
    phone().has_back_key = false;
    phone().draw = [=, this] {
      button({5, 50, 70, 44}, left);
      button({325, 50, 70, 44}, right);
      button({5, 500, 70, 44}, "Back");
    };
  }
};

TEST_F(GoingBack, PressesTheKeyIfThereIsOne) {
  show_corners("Back", "Edit");
  phone().has_back_key = true;
  ok("button back");
  EXPECT_EQ(phone().keys, std::vector{Key::back});
  EXPECT_EQ(pressed(), "");
}

TEST_F(GoingBack, TapsTheBackButtonInEitherTopCorner) {
  show_corners("Zurück", "Edit");
  EXPECT_THAT(ok("button back"), HasSubstr(R"(Button "Zurück")"));
  show_corners("Edit", "رجوع");
  ok("ui");
  ok("button back");
  EXPECT_EQ(pressed(), "Zurück, رجوع");
}

TEST_F(GoingBack, ListsTheCandidatesIfThereIsNoneOrTwo) {
  show_corners("Inbox", "Edit");
  EXPECT_THAT(refused(Code::not_found, "button back"), HasSubstr(R"(Button "Inbox")"));
  show_corners("Back", "Go back");
  EXPECT_THAT(refused(Code::ambiguous, "button back"), HasSubstr(R"(Button "Go back")"));
  EXPECT_EQ(pressed(), "");
}

TEST_F(GoingBack, DoesNotTurnACalendarOrAPager) {
  for (const char* beside : {"›", "March 2027", "Page 2 of 5"}) {
    show_corners("‹", beside);
    refused(Code::not_found, "button back");
  }
  EXPECT_EQ(pressed(), "");
  show_corners("‹", "Next");
  ok("ui");
  ok("button back");
}

}  // namespace
}  // namespace tapsight
