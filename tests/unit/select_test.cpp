#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Selecting : public DrawnApp {
 protected:
  void drop_down() {
    add(Role::select, {10, 150, 380, 48}, "Plan", [this] { is_open = true; }).value = value;
  }

  void option(const Rect& frame, const std::string& label) {
    add(Role::option, frame, label, [this, label] {
      value = on_choice(label);
      is_open = false;
    });
  }

  void draw_options() {
    group({10, 200, 380, 350}, [this] {
      double y = 150;
      for (const std::string& label : options) {
        option({10, y += 50, 380, 50}, label);
      }
    });
  }

  void show_drop_down() {
    phone().draw = [this] {
      drop_down();
      if (is_open) {
        draw_options();
      }
    };
  }

  /// A page's <select>, whose list is outside the tree and takes only keys.
  void show_browser_select() {
    phone().is_page = true;
    phone().draw = [this] {
      const Rect frame{10, 150, 380, 48};
      Node& node = add(Role::select, frame, "Plan", [] {});
      node.value = value;
      node.options = options;
      node.measured = {frame};
    };
    phone().on_key = [this, highlighted = 0](Key key) mutable {
      if (key == Key::enter) {
        value = on_choice(options.at(highlighted));
      }
      highlighted = key == Key::down ? highlighted + 1 : 0;
    };
  }

  void show_suggestions() {
    value.clear();
    phone().on_text = [this] { is_open = true; };
    phone().draw = [this] {
      field({10, 150, 380, 48}, "To", value);
      if (is_open) {
        draw_options();
      }
    };
  }

  std::vector<std::string> options = {"Basic", "Pro", "Pro Plus"};
  std::string value = "Basic";
  bool is_open = false;
  std::function<std::string(const std::string&)> on_choice = [](const std::string& label) { return label; };
};

TEST_F(Selecting, TapsTheOptionWithTheWholeLabel) {
  show_drop_down();
  EXPECT_EQ(json("select Plan Pro", "readBack"), R"("exact")");
  EXPECT_EQ(value, "Pro");
  ok("select Plan plus --partial");
  EXPECT_EQ(value, "Pro Plus");
  EXPECT_EQ(pressed(), "Plan, Pro, Plan, Pro Plus");
}

TEST_F(Selecting, ListsTheOptionsIfNoneMatches) {
  show_drop_down();
  EXPECT_THAT(refused(Code::not_found, "select Plan Gold"), HasSubstr(R"("Basic" "Pro" "Pro Plus")"));
  EXPECT_EQ(pressed(), "Plan");
}

TEST_F(Selecting, RefusesTwoOptionsWithOneLabel) {
  options = {"Basic", "Pro", "Pro"};
  show_drop_down();
  refused(Code::ambiguous, "select Plan Pro");
  EXPECT_EQ(value, "Basic");
}

TEST_F(Selecting, FailsIfTheAppTakesAnotherOptionOrNone) {
  show_drop_down();
  on_choice = [](const std::string& /*label*/) { return "Basic"; };
  refused(Code::text_mismatch, "select Plan Pro");
  on_choice = [](const std::string& /*label*/) { return "Pro Plus"; };
  EXPECT_THAT(refused(Code::text_mismatch, "select Plan Pro"), HasSubstr("Pro Plus"));
}

TEST_F(Selecting, DoesNotTapAListThatIsOpenAlready) {
  is_open = true;
  phone().draw = [this] {
    drop_down();
    phone().reading.tree.nodes.back().expanded = tristate(is_open);
    if (is_open) {
      draw_options();
    }
  };
  ok("select Plan Pro");
  EXPECT_EQ(pressed(), "Pro");
}

TEST_F(Selecting, ScrollsALongListInEitherDirection) {
  DrawnList list{.frame = {10, 200, 380, 400}, .count = 60};
  phone().draw = [&] {
    drop_down();
    if (is_open) {
      draw_list(list, [&](int index, const Rect& frame) { option(frame, fmt::format("Store {}", index + 1)); });
    }
  };
  ok("select Plan 'Store 50'");
  ok("select Plan 'Store 2'");
  EXPECT_EQ(pressed(), "Plan, Store 50, Plan, Store 2");
}

TEST_F(Selecting, ClosesASheetOfRadioButtonsThatStaysOpen) {
  phone().draw = [this] {
    drop_down();
    if (is_open) {
      dialog({0, 400, 400, 300}, [this] {
        button({300, 405, 90, 40}, "Close", [this] { is_open = false; });
        double y = 400;
        for (const std::string& label : options) {
          add(Role::radio, {10, y += 50, 380, 50}, label, [this, label] { value = label; }).checked =
              tristate(value == label);
        }
      });
    }
  };
  ok("select Plan Pro");
  EXPECT_EQ(pressed(), "Plan, Pro, Close");
}

TEST_F(Selecting, NeverTapsACheckboxOrADeleteButtonToOpenIt) {
  phone().draw = [this] {
    add(Role::checkbox, {10, 150, 380, 48}, "Gift", [] {}).checked = Tristate::no;
    text({10, 300, 150, 48}, "Account");
    button({200, 300, 190, 48}, "Delete everything");
  };
  refused(Code::not_found, "select Gift Yes");
  refused(Code::not_found, "select Account Work");
  EXPECT_EQ(pressed(), "");
}

TEST_F(Selecting, FailsIfTheControlOpensNothing) {
  phone().draw = [this] { drop_down(); };
  refused(Code::not_found, "select Plan Pro");
}

TEST_F(Selecting, TypesAndTapsTheSuggestionThatNamesTheWords) {
  options = {"Oslo Fjord", "Oslo (create new)", "Oslo (OSL)"};
  show_suggestions();
  ok("select To Oslo");
  EXPECT_EQ(value, "Oslo (OSL)");
}

TEST_F(Selecting, TapsNoSuggestionThatIsAnotherThing) {
  options = {"Oslo Fjord", "Guinea-Bissau", "C++", "a@b.co.uk", "bug (new tag)", "Admin (read only)", "Paris, TX"};
  for (const char* words : {"Oslo", "Guinea", "C", "a@b.co", "bug", "Admin", "Paris"}) {
    is_open = false;
    show_suggestions();
    ok("ui");
    refused(Code::not_found, std::string("select To ") + words);
    EXPECT_EQ(value, words);
  }
}

TEST_F(Selecting, AcceptsAFieldThatShowsOnlyAPartOfTheChoice) {
  options = {"Oslo (OSL)"};
  on_choice = [](const std::string& /*label*/) { return "OSL"; };
  show_suggestions();
  EXPECT_EQ(json("select To Oslo", "readBack"), R"("exact")");
}

TEST_F(Selecting, UsesKeysInABrowsersOwnList) {
  show_browser_select();
  ok("select Plan 'pro plus'");
  EXPECT_EQ(value, "Pro Plus");
  phone().keys.clear();
  ok("select Plan 'Pro Plus'");
  refused(Code::ambiguous, "select Plan pr --partial");
  EXPECT_THAT(refused(Code::not_found, "select Plan Gold"), HasSubstr(R"("Basic" "Pro" "Pro Plus")"));
  EXPECT_TRUE(phone().keys.empty());
  on_choice = [](const std::string& /*label*/) { return "Basic"; };
  refused(Code::text_mismatch, "select Plan Pro");
}

TEST_F(Selecting, GoesByAPagesValueOrIndex) {
  show_browser_select();
  phone().page_tool = [](std::string_view /*tool*/, const Json& /*request*/) {
    return parse_json(R"({"options": [{"label": "Basic", "value": "b"}, {"label": "Pro", "value": "p"},
                                      {"label": "Pro Plus", "value": "pp"}]})");
  };
  ok("select Plan pp");
  EXPECT_EQ(value, "Pro Plus");
  ok("select Plan 1 --by=index");
  EXPECT_EQ(value, "Pro");
  refused(Code::not_found, "select Plan Basic --by=value");
}

TEST_F(Selecting, NeverTakesAnOptionForItsSubtitle) {
  DrawnList list{.frame = {10, 200, 380, 200}, .count = 12};
  phone().draw = [&] {
    drop_down();
    if (is_open) {
      draw_list(list, [&](int index, const Rect& frame) {
        const std::string title = index == 11 ? "New York" : fmt::format("Town {}", index);
        add(Role::option, frame, "", [this, title] {
          value = title;
          is_open = false;
        });
        phone().children([&] {
          text({frame.x, frame.y, 200, 25}, title);
          text({frame.x, frame.y + 25, 200, 25}, index == 0 ? "New York" : "USA");
        });
      });
    }
  };
  for (const bool recycles : {true, false}) {
    list.recycles = recycles;
    list.offset = 0;
    ok("select Plan 'New York'");
    EXPECT_EQ(value, "New York");
    ok("select Plan 'Town 0 New York'");
    EXPECT_EQ(value, "Town 0");
  }
  refused(Code::not_found, "select Plan USA");
}

TEST_F(Selecting, TapsNoSuggestionForThePlaceThatItIsIn) {
  options = {"Orly Airport (Paris)", "Oslo (OSL)"};
  show_suggestions();
  refused(Code::not_found, "select To Paris");
}

}  // namespace
}  // namespace tapsight
