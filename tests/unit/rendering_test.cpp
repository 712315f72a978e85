#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Rendering : public DrawnApp {
 protected:
  void show_settings() {
    phone().draw = [this] {
      Node& wifi = add(Role::switch_, {10, 200, 380, 48}, "Wi-Fi");
      wifi.checked = Tristate::yes;
      wifi.id = "wifi";
      wifi.origin = {"android.widget.Switch", "com.shop:id/wifi", "", "Wi-Fi"};
      field({10, 300, 380, 48}, "Name", name).origin.type = "android.widget.EditText";
      text({10, 400, 200, 30}, "Version 2");
    };
  }

  /// The outline without its header.
  std::string lines(const std::string& options = "") {
    const std::string outline = ok("ui " + options);
    return outline.substr(outline.find('\n') + 1);
  }

  std::string name = "A & B";
};

TEST_F(Rendering, AddsIdsAndFramesOnRequest) {
  show_settings();
  EXPECT_EQ(lines(), "@1 Switch \"Wi-Fi\" on\n@2 TextField \"Name\" value=\"A & B\"\n\"Version 2\"");
  EXPECT_THAT(lines("--ids"), HasSubstr("#wifi"));
  EXPECT_THAT(lines("--frames"), HasSubstr("(10,200 380x48)"));
}

TEST_F(Rendering, JsonHasEachEntrysRefStatesAndTapPoint) {
  show_settings();
  Json data = reply_to("ui --json").data;
  EXPECT_EQ(text_at(data, "platform"), "android");
  ASSERT_EQ(data["entries"].size(), 3U);
  EXPECT_EQ(data["entries"][0]["states"].dump(), R"(["on"])");
  Json& entry = data["entries"][1];
  EXPECT_EQ(entry["aliases"].dump(), R"({"at":2})");
  EXPECT_EQ(entry["tap"].dump(), R"({"x":200,"y":324})");
  EXPECT_EQ(text_at(entry, "value"), "A & B");
}

TEST_F(Rendering, SpeaksSimUsesGrammar) {
  show_settings();
  const std::string outline = ok("ui --format=sim-use");
  EXPECT_THAT(outline, HasSubstr("App: Test  400x800\n\n[Content  y="));
  EXPECT_THAT(outline, HasSubstr(R"(@1  Switch  "Wi-Fi"  :wifi:  (10,200 380x48)  selected)"));
  EXPECT_THAT(outline, HasSubstr(R"(TextView  "Version 2"  (10,400 200x30))"));
}

TEST_F(Rendering, AndroidsXmlIsTheTreeThatXpathSearches) {
  show_settings();
  const std::string xml = ok("ui --format=xml");
  EXPECT_THAT(xml, HasSubstr(R"(resource-id="com.shop:id/wifi")"));
  EXPECT_THAT(xml, HasSubstr(R"(text="A &amp; B")"));
  EXPECT_THAT(xml, HasSubstr(R"(bounds="[10,200][390,248]")"));
  EXPECT_THAT(ok(R"(assert 'xpath=//*[@checked="true"]')"), HasSubstr(R"(Switch "Wi-Fi")"));
}

TEST_F(Rendering, IosXmlHasAppiumsAttributes) {
  phone().draw = [this] {
    phone().reading.tree.conventions = k_ios_conventions;
    Node& wifi = add(Role::switch_, {10, 200, 380, 48}, "Wi-Fi");
    wifi.checked = Tristate::yes;
    wifi.origin = {"XCUIElementTypeSwitch", "wifi", "Wi-Fi"};
  };
  EXPECT_THAT(ok("ui --format=xml"), HasSubstr(R"(type="XCUIElementTypeSwitch" name="wifi" label="Wi-Fi" value="1")"));
}

TEST_F(Rendering, ANamelessControlTakesTheCaptionBesideOrAboveIt) {
  phone().draw = [this] {
    group({0, 200, 400, 48}, [this] {
      text({10, 200, 100, 48}, "Name");
      field({120, 200, 270, 48}, "", name);
    });
    group({0, 300, 400, 80}, [this] {
      text({10, 300, 100, 24}, "Volume");
      add(Role::slider, {10, 330, 380, 30}).value = "40";
    });
    group({0, 450, 400, 40}, [this] {
      add(Role::checkbox, {10, 450, 40, 40}).checked = Tristate::yes;
      text({60, 450, 200, 40}, "Gift wrap");
    });
  };
  EXPECT_EQ(
      lines(),
      "@1 TextField \"Name\" value=\"A & B\"\n@2 Slider \"Volume\" value=\"40\"\n@3 Checkbox \"Gift wrap\" checked");
}

TEST_F(Rendering, APagesMarksAndNamelessControlsArePrinted) {
  phone().is_page = true;
  phone().draw = [this] {
    text({10, 150, 100, 30}, "$9").struck = true;
    add(Role::menu_item, {10, 200, 200, 48}, "Share").submenu = true;
    button({10, 300, 48, 48}, "").icon = "back";
    button({10, 500, 60, 48}, "").id = "login";
  };
  EXPECT_EQ(lines(), "\"$9\" struck\n@1 MenuItem \"Share\" submenu\n@2 Button icon=back\n@3 Button #login");
}

TEST_F(Rendering, ADeclaredTablePrintsALineForEachRow) {
  phone().is_page = true;
  phone().draw = [this] {
    double y = 160;
    for (const char* line : {"Name,Admin,Quota", "ann,yes,10", "bob,,20"}) {
      Node& row = add(Role::group, {10, y += 40, 360, 40});
      row.is_header_row = y == 200;
      phone().children([&] {
        for (const std::string& cell : split(line, ',')) {
          row.cells.push_back({10 + 120 * static_cast<double>(row.cells.size()), y, 120, 40});
          if (!cell.empty()) {
            text(row.cells.back().inset(4), cell);
          }
        }
      });
    }
  };
  EXPECT_EQ(lines(), "Table \"Name\" | \"Admin\" | \"Quota\"\n\"ann\" | \"yes\" | \"10\"\n\"bob\" | - | \"20\"");
  ok("assert 'bob >> Quota' --value=20");
  refused(Code::assertion_failed, "assert 'ann >> Quota' --value=20");
}

TEST_F(Rendering, WhatTheKeyboardCoversIsLeftOutAndNotTapped) {
  phone().draw = [this] {
    field({10, 200, 380, 48}, "Name", name);
    button({10, 600, 380, 48}, "Submit");
    add(Role::keyboard, {0, 500, 400, 300}).occludes = true;
  };
  EXPECT_THAT(lines(), Not(HasSubstr("Submit")));
  EXPECT_THAT(lines("--all"), HasSubstr("Submit"));
  EXPECT_THAT(refused(Code::covered, "tap Submit"), HasSubstr("keyboard"));
  EXPECT_EQ(pressed(), "");
}

TEST_F(Rendering, ADifferenceTellsLiveTextFromAChange) {
  std::string clock = "10:41";
  phone().draw = [&] {
    text({10, 200, 100, 30}, clock).ticking = true;
    button({10, 500, 380, 48}, "Refresh");
  };
  ok("ui");
  clock = "10:42";
  const Reply reply = reply_to("diff");
  EXPECT_THAT(reply.text, HasSubstr("no change, except live text:"));
  EXPECT_EQ(member(reply.data, "changed").dump(), "false");
}

TEST_F(Rendering, ADragSaysWhatHasMoved) {
  double y = 300;
  phone().draw = [&] {
    button({10, y, 100, 48}, "Pin");
    phone().on_drag([&](const Stroke& stroke) { y = stroke.back().point.y - 24; });
  };
  ok("ui");
  EXPECT_THAT(ok("drag Pin 60,500"), testing::ContainsRegex(R"(~ @1 Button "Pin".* moved)"));
  EXPECT_EQ(y, 476);
}

}  // namespace
}  // namespace tapsight
