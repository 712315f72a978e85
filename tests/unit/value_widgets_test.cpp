#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Sliders : public DrawnApp {
 protected:
  double share = 0.2;  ///< Of the track, from its left end.

  int percent() const { return rounded(share * 100); }

  /// The knob travels from 50 to 350, and the frame has room for half a knob at each end.
  Node& slider(const std::string& label) {
    Node& node = add(Role::slider, {38, 300, 324, 30}, label);
    phone().on_drag([this](const Stroke& stroke) { share = std::clamp((stroke.back().point.x - 50) / 300, 0.0, 1.0); });
    return node;
  }

  void show_range(int min, int max, int step) {
    phone().draw = [=, this] {
      Node& node = slider("Heat");
      node.range = {static_cast<double>(min), static_cast<double>(max)};
      node.value = std::to_string(min + step * rounded(share * (max - min) / step));
    };
  }
};

TEST_F(Sliders, ReachAnyValueOfADeclaredRange) {
  show_range(10, 50, 1);
  for (const int value : {41, 10, 11, 50}) {
    ok("fill Heat " + std::to_string(value));
    EXPECT_EQ(10 + rounded(share * 40), value);
  }
  ok("fill Heat 25%");
  EXPECT_EQ(10 + rounded(share * 40), 20);
}

TEST_F(Sliders, ReachAValueNearTheEndOfATrackThatFillsItsFrame) {
  share = 0;
  phone().draw = [this] {
    Node& node = slider("Heat");
    node.frame = {50, 300, 300, 30};
    node.range = {10, 50};
    node.value = std::to_string(10 + rounded(share * 40));
  };
  ok("fill Heat 11");
  EXPECT_EQ(10 + rounded(share * 40), 11);
}

TEST_F(Sliders, RefuseAValueOutsideTheRangeWithoutATouch) {
  show_range(0, 100, 1);
  EXPECT_THAT(refused(Code::not_found, "fill Heat 101"), HasSubstr("0 to 100"));
  refused(Code::not_found, "fill Heat warm");
  refused(Code::not_found, "select Heat 5");
  EXPECT_TRUE(phone().paths.empty());
}

TEST_F(Sliders, SayWhatTheyHoldIfTheValueIsBetweenTwoSteps) {
  show_range(0, 100, 10);
  EXPECT_THAT(refused(Code::text_mismatch, "fill Heat 73"), testing::ContainsRegex(R"("[78]0")"));
}

TEST_F(Sliders, MayRunFromRightToLeft) {
  phone().draw = [this] { slider("Volume").value = fmt::format("{}%", 100 - percent()); };
  ok("fill Volume 10");
  EXPECT_EQ(percent(), 90);
}

TEST_F(Sliders, AreReadFromANumberBesideThem) {
  phone().draw = [this] {
    slider("Price");
    text({365, 300, 34, 30}, fmt::format("${}", 2 * percent()));
  };
  ok("fill Price 150");
  EXPECT_EQ(percent(), 75);
}

TEST_F(Sliders, ConvertAValueToTheUnitThatTheyShow) {
  phone().draw = [this] {
    const int seconds = 30 * rounded(share * 20);
    slider("Delay").value = seconds < 180 ? fmt::format("{} seconds", seconds) : fmt::format("{} min", seconds / 60.0);
  };
  ok("fill Delay '5 minutes'");
  EXPECT_EQ(rounded(share * 20), 10);
  ok("fill Delay '30 s'");
  EXPECT_EQ(rounded(share * 20), 1);
}

TEST_F(Sliders, RefuseAnotherUnitWithoutATouch) {
  phone().draw = [this] {
    Node& node = slider("Quota");
    node.range = {0, 100};
    node.value = fmt::format("{} MB", percent());
  };
  for (const char* value : {"'50 GB'", "'50 files'", "$50"}) {
    refused(Code::not_found, std::string("fill Quota ") + value);
  }
  EXPECT_TRUE(phone().paths.empty());
}

TEST_F(Sliders, GoByTheReadoutThatHasTheWantedUnit) {
  phone().draw = [this] {
    Node& node = slider("Loan");
    node.range = {0, 10};
    node.value = std::to_string(rounded(share * 10));
    text({365, 300, 34, 30}, fmt::format("${}", 5 * rounded(share * 10)));
  };
  ok("fill Loan $35");
  EXPECT_EQ(rounded(share * 10), 7);
  refused(Code::not_found, "fill Loan €5");
}

TEST_F(Sliders, DoNotTakeAMarkOfTheScaleForTheirValue) {
  phone().draw = [this] {
    slider("Price");
    text({365, 300, 34, 30}, "100");
  };
  refused(Code::unsupported, "fill Price 100");
}

TEST_F(Sliders, ThatShowNoValueAreNotTouched) {
  phone().draw = [this] { slider("Zoom"); };
  refused(Code::unsupported, "fill Zoom 3");
  EXPECT_TRUE(phone().paths.empty());
}

TEST_F(Sliders, MayHaveWordsAsValues) {
  const std::vector<std::string> sizes = {"Small", "Medium", "Large"};
  phone().draw = [&] { slider("Size").value = sizes[rounded(share * 2)]; };
  ok("fill Size Large");
  EXPECT_EQ(rounded(share * 2), 2);
  refused(Code::text_mismatch, "fill Size Huge");
}

TEST_F(Sliders, AreDraggedByAKnobThatHasItsOwnNode) {
  phone().draw = [this] {
    group({50, 300, 300, 30}, [this] {
      add(Role::slider, {35 + share * 300, 300, 30, 30}, "Bass").value = std::to_string(percent());
      phone().on_drag([this](const Stroke& stroke) { share = (stroke.back().point.x - 50) / 300; });
    });
  };
  ok("fill Bass 66");
  EXPECT_EQ(percent(), 66);
}

TEST_F(Sliders, TakeArrowKeysForStepsThatAFingerCannotMake) {
  int by_keys = 0;
  phone().on_key = [&](Key key) { by_keys += key == Key::up ? 1 : -1; };
  phone().draw = [&] {
    Node& node = slider("Heat");
    node.range = {0, 100};
    node.value = std::to_string(10 * rounded(share * 10) + by_keys);
    node.focused = true;
  };
  ok("fill Heat 73");
  EXPECT_EQ(10 * rounded(share * 10) + by_keys, 73);
}

class Steppers : public DrawnApp {
 protected:
  void stepper(const Rect& line, int& count, int step = 1, int max = 9) {
    button({line.right() - 100, line.y, 30, 40}, "-", [&count, step] { count -= step; });
    text({line.right() - 65, line.y, 30, 40}, std::to_string(count));
    button({line.right() - 30, line.y, 30, 40}, "+", [&count, step, max] { count = std::min(max, count + step); });
  }

  void row(const Rect& line, const std::string& caption, int& count, int step = 1, int max = 9) {
    text({line.x, line.y, 70, 40}, caption);
    stepper(line, count, step, max);
  }

  int adults = 2;
  int bags = 1;
};

TEST_F(Steppers, TapOnlyTheButtonsOnTheNamedLine) {
  phone().draw = [this] {
    row({10, 200, 380, 40}, "Adults", adults);
    row({10, 260, 380, 40}, "Bags", bags);
  };
  ok("fill Bags 3");
  ok("fill Adults 1");
  EXPECT_EQ(pressed(), "+, +, -");
  EXPECT_EQ(adults, 1);
  EXPECT_EQ(bags, 3);
}

TEST_F(Steppers, FollowTheirCaptionsIfTwoShareALine) {
  phone().draw = [this] {
    row({10, 200, 180, 40}, "Adults", adults);
    row({210, 200, 180, 40}, "Bags", bags);
  };
  ok("fill Bags 2");
  ok("fill Adults 4");
  EXPECT_EQ(adults, 4);
  EXPECT_EQ(bags, 2);
}

TEST_F(Steppers, MayHaveTheirCaptionAbove) {
  phone().draw = [this] {
    text({10, 170, 100, 24}, "Bags");
    stepper({10, 200, 100, 40}, bags);
  };
  ok("fill Bags 2");
  EXPECT_EQ(bags, 2);
}

TEST_F(Steppers, StopAtTheirEndAndOnceTheyPassTheValue) {
  phone().draw = [this] {
    row({10, 200, 380, 40}, "Adults", adults, 2);
    row({10, 260, 380, 40}, "Bags", bags, 1, 3);
  };
  EXPECT_THAT(refused(Code::text_mismatch, "fill Bags 5"), HasSubstr("3, not 5"));
  EXPECT_THAT(refused(Code::text_mismatch, "fill Adults 3"), HasSubstr("4, not 3"));
  EXPECT_EQ(pressed(), "+, +, +, +");
}

TEST_F(Steppers, LeaveTheNextRowAloneWhenTheirOwnGoesAtZero) {
  phone().draw = [this] {
    if (bags > 0) {
      row({10, 200, 380, 40}, "Bags", bags);
    }
    row({10, bags > 0 ? 260.0 : 200.0, 380, 40}, "Adults", adults);
  };
  ok("fill Bags 0");
  EXPECT_EQ(bags, 0);
  EXPECT_EQ(adults, 2);
}

class Wheels : public DrawnApp {
 protected:
  void show(const std::vector<std::string>& rows) {
    phone().draw = [this, rows] { draw_wheel({50, 300, 300, 200}, "Pick", rows, index); };
  }

  int index = 2;
};

TEST_F(Wheels, ReachAFarNumberInFewDrags) {
  show(numbers(1950, 2030));
  EXPECT_THAT(ok("ui"), HasSubstr("wheel"));
  ok("select Pick 1987");
  EXPECT_EQ(index, 37);
  EXPECT_LE(phone().paths.size(), 5U);
  ok("fill Pick 1951");
  EXPECT_EQ(index, 1);
}

TEST_F(Wheels, LearnThatTheirNumbersCountDown) {
  show({"60", "55", "50", "45", "40", "35", "30"});
  ok("select Pick 35");
  EXPECT_EQ(index, 5);
}

TEST_F(Wheels, AreSearchedInBothDirectionsForAWord) {
  show({"Oak", "Ash", "Elm", "Fir", "Red pine"});
  ok("select Pick Oak");
  EXPECT_EQ(index, 0);
  ok("select Pick pine --partial");
  EXPECT_EQ(index, 4);
  refused(Code::not_found, "select Pick Yew");
}

TEST_F(Wheels, RefuseANumberBeyondTheirEnd) {
  show(numbers(1, 5));
  refused(Code::not_found, "select Pick 9");
}

TEST_F(Wheels, OnAPageGoStraightToAListedRow) {
  const std::vector<std::string> rows = {"Oak", "Ash", "Elm", "Fir", "Yew", "Box"};
  index = 0;
  phone().is_page = true;
  phone().draw = [&] {
    draw_wheel({50, 300, 300, 200}, "Pick", rows, index);
    phone().reading.tree.nodes.back().scrollable = true;
    phone().children([&] {
      for (int row = 0; row < std::ssize(rows); ++row) {
        add(Role::option, {50, 384.0 + 32 * (row - index), 300, 32}, rows[row]);
      }
    });
  };
  ok("select Pick Yew");
  EXPECT_EQ(index, 4);
  EXPECT_THAT(refused(Code::not_found, "select Pick Palm"), HasSubstr(R"("Oak" "Ash")"));
  EXPECT_EQ(phone().paths.size(), 1U);
}

TEST_F(Wheels, InAPopupAreConfirmedWithItsDone) {
  bool is_open = false;
  std::string floor = "3";
  phone().draw = [&] {
    add(Role::select, {10, 150, 380, 48}, "Floor", [&] { is_open = true; }).value = floor;
    if (is_open) {
      dialog({0, 450, 400, 300}, [&] {
        button({300, 455, 90, 40}, "Done", [&] {
          floor = std::to_string(index + 1);
          is_open = false;
        });
        draw_wheel({50, 500, 300, 200}, "", numbers(1, 20), index);
      });
    }
  };
  EXPECT_EQ(json("select Floor 12", "readBack"), R"("exact")");
  EXPECT_EQ(floor, "12");
  EXPECT_EQ(pressed(), "Floor, Done");
}

}  // namespace
}  // namespace tapsight
