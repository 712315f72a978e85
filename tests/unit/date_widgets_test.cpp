#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Dates : public DrawnApp {
 protected:
  void date_field() {
    Node& node = add(Role::text_field, {10, 120, 380, 48}, "Arrival", [this] { is_open = true; });
    node.value = value;
    node.readonly = true;
  }

  void choose(int year, int month, int day) {
    value = format_date(year, month, day);
    is_open = false;
  }

  std::string month_title(int months) const { return fmt::format("{} {}", month_names.at(months % 12), months / 12); }

  /// Days 1 to 28 of a month, in four rows of 40.
  void draw_days(double top, int months) {
    for (int day = 1; day <= 28; ++day) {
      const int week = (day - 1) / 7;
      button({25.0 + 50 * ((day - 1) % 7), top + 40 * week, 50, 40}, std::to_string(day), [=, this] {
        choose(months / 12, months % 12 + 1, day);
        selected_day = day;
      }).selected = day == selected_day;
    }
  }

  void draw_calendar() {
    group({10, 200, 380, 260}, [this] {
      if (has_year_buttons) {
        button({15, 210, 40, 40}, "Previous year", [this] { shown -= 12; });
        button({345, 210, 40, 40}, "Next year", [this] { shown += 12; });
      }
      button({60, 210, 40, 40}, "Previous month", [this] { --shown; });
      text({110, 210, 180, 40}, month_title(shown));
      button({300, 210, 40, 40}, "Next month", [this] { ++shown; });
      draw_days(260, shown);
    });
  }

  void show_field_with(const Action& popup) {
    phone().draw = [this, popup] {
      date_field();
      if (is_open) {
        popup();
      }
    };
  }

  void show_field_with_calendar() {
    show_field_with([this] { draw_calendar(); });
  }

  std::vector<std::string> month_names =
      split("January February March April May June July August September October November December", ' ');
  std::function<std::string(int, int, int)> format_date = [](int year, int month, int day) {
    return fmt::format("{}-{:02}-{:02}", year, month, day);
  };
  int shown = 2030 * 12;  ///< In months since the year 0.
  int selected_day = 0;
  bool has_year_buttons = false;
  bool is_open = false;
  std::string value;
};

TEST_F(Dates, ACalendarIsPagedToTheMonthInEitherDirection) {
  show_field_with_calendar();
  EXPECT_EQ(json("fill Arrival 2030-03-20", "readBack"), R"("exact")");
  EXPECT_EQ(value, "2030-03-20");
  EXPECT_THAT(ok("fill Arrival 2030-02-01"), testing::ContainsRegex(R"(tapped .*Button "1")"));
  EXPECT_EQ(pressed(), "Arrival, Next month, Next month, 20, Arrival, Previous month, 1");
}

TEST_F(Dates, AFarMonthIsReachedByYears) {
  has_year_buttons = true;
  show_field_with_calendar();
  ok("fill Arrival 2032-02-09");
  EXPECT_EQ(pressed(), "Arrival, Next year, Next year, Next month, 9");
}

TEST_F(Dates, MonthsMayBeNamedInAnotherLanguage) {
  month_names = split("Januar Februar März April Mai Juni Juli August September Oktober November Dezember", ' ');
  shown += 1;
  show_field_with_calendar();
  ok("fill Arrival 2030-03-05");
  EXPECT_EQ(value, "2030-03-05");
}

TEST_F(Dates, TheFieldMayShowTheDateInItsOwnFormat) {
  show_field_with_calendar();
  for (const char* text : {"Jan 20, 2030", "20 de enero de 2030", "20.01.30", "2030年1月20日", "Sun 20/1"}) {
    format_date = [text](int /*year*/, int /*month*/, int /*day*/) { return text; };
    EXPECT_EQ(json("fill Arrival 2030-01-20", "readBack"), R"("exact")") << text;
  }
}

TEST_F(Dates, AnotherDateInTheFieldIsAnError) {
  show_field_with_calendar();
  for (const char* text : {"Jan 19, 2030", "20 February 2030", "2031-01-20", ""}) {
    format_date = [text](int /*year*/, int /*month*/, int /*day*/) { return text; };
    refused(Code::text_mismatch, "fill Arrival 2030-01-20");
  }
}

TEST_F(Dates, ADayThatTheCalendarLacksIsNotFound) {
  show_field_with_calendar();
  refused(Code::not_found, "fill Arrival 2030-01-30");
  EXPECT_EQ(pressed(), "Arrival");
}

TEST_F(Dates, AFieldThatOpensNoCalendarIsAnError) {
  show_field_with([] {});
  refused(Code::not_found, "fill Arrival 2030-01-20");
}

TEST_F(Dates, AButtonThatIsNoDateFieldIsNotTapped) {
  phone().draw = [this] { button({10, 120, 380, 48}, "Pay now"); };
  EXPECT_FALSE(run(command("fill 'Pay now' 2030-01-20")));
  EXPECT_EQ(pressed(), "");
}

TEST_F(Dates, ACalendarThatStandsAloneIsNamedByItsTitle) {
  phone().draw = [this] { draw_calendar(); };
  EXPECT_EQ(json("fill 'January 2030' 2030-02-04", "readBack"), R"("exact")");
  EXPECT_EQ(pressed(), "Next month, 4");
}

TEST_F(Dates, ACalendarThatIsAlwaysShownSetsTheFieldAboveIt) {
  phone().draw = [this] {
    date_field();
    draw_calendar();
  };
  ok("fill Arrival 2030-02-04");
  EXPECT_EQ(value, "2030-02-04");
}

TEST_F(Dates, MonthsMayBeListedOneUnderTheOther) {
  show_field_with([this] {
    for (const int index : {0, 1}) {
      text({110, 200.0 + 230 * index, 180, 40}, month_title(shown + index));
      draw_days(250 + 230 * index, shown + index);
    }
  });
  ok("fill Arrival 2030-02-11");
  EXPECT_EQ(value, "2030-02-11");
  refused(Code::not_found, "fill Arrival 2030-05-11");
}

TEST_F(Dates, WheelsAreTurnedAndConfirmed) {
  int day = 0;
  int month = 0;
  int year = 10;
  show_field_with([&] {
    dialog({0, 450, 400, 300}, [&] {
      button({300, 455, 90, 40}, "Done", [&] { choose(1970 + year, month + 1, day + 1); });
      draw_wheel({10, 500, 100, 200}, "", numbers(1, 31), day);
      draw_wheel({120, 500, 150, 200}, "", month_names, month);
      draw_wheel({280, 500, 100, 200}, "", numbers(1970, 2020), year);
    });
  });
  ok("fill Arrival 1988-09-23");
  EXPECT_EQ(value, "1988-09-23");
  EXPECT_EQ(pressed(), "Arrival, Done");
}

TEST_F(Dates, APagesOwnFieldIsSetByScript) {
  phone().is_page = true;
  phone().draw = [this] { field({10, 120, 380, 48}, "Arrival", value).is_date_field = true; };
  phone().page_tool = [this](std::string_view /*tool*/, const Json& request) {
    value = text_at(request, "date");
    return Json{{"value", value}, {"wanted", value}};
  };
  ok("fill Arrival '31 Jan 2030'");
  EXPECT_EQ(value, "2030-01-31");
  EXPECT_THAT(refused(Code::ambiguous, "fill Arrival 03/04/2030"), HasSubstr("2030-04-03"));
  EXPECT_EQ(value, "2030-01-31");
  EXPECT_EQ(pressed(), "");
}

}  // namespace
}  // namespace tapsight
