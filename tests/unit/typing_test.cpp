#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Typing : public DrawnApp {
 protected:
  void SetUp() override {
    DrawnApp::SetUp();
    phone().draw = [this] {
      field({10, 150, 380, 48}, "City", city);
      field({10, 250, 380, 48}, "Street", street);
      field({10, 350, 380, 48}, "Pin", pin).password = true;
      text({10, 450, 380, 48}, status);
      button({10, 550, 380, 48}, "Clear", [this] { city.clear(); });
    };
  }

  /// Four boxes, each of which passes the focus on once it has a character.
  void show_code_boxes() {
    phone().draw = [this] {
      double x = -40;
      for (std::string& box : boxes) {
        field({x += 60, 300, 48, 48}, &box == boxes.data() ? "Code" : "", box);
      }
    };
    phone().on_text = [this] { phone().focus = phone().focus == &boxes.back() ? nullptr : phone().focus + 1; };
  }

  std::string city;
  std::string street;
  std::string pin;
  std::string status = "Address";
  std::vector<std::string> boxes{"0", "0", "0", "0"};
};

TEST_F(Typing, NeedsAFocusedEditableField) {
  refused(Code::no_focus, "type Oslo");
  refused(Code::no_focus, "fill Clear Oslo");
  phone().draw = [this] {
    field({10, 150, 380, 48}, "City", city).readonly = true;
    add(Role::text_field, {10, 250, 380, 48}, "Street", [] {});
  };
  ok("ui");
  refused(Code::disabled, "fill City Oslo");
  refused(Code::no_focus, "fill Street Storgata");
  EXPECT_EQ(city + street, "");
}

TEST_F(Typing, PastesAndPressesEnter) {
  city = "Bergen";
  ok("paste Tromsø --in=City --replace --enter");
  EXPECT_EQ(city, "Tromsø");
  EXPECT_EQ(phone().clipboard, "Tromsø");
  EXPECT_EQ(phone().keys.back(), Key::enter);
}

TEST_F(Typing, SlowlyStopsWhenTheFocusIsLost) {
  phone().on_text = [this] { phone().focus = city.size() == 2 ? nullptr : &city; };
  refused(Code::no_focus, "fill City Oslo --slowly");
  EXPECT_EQ(city, "Os");
}

TEST_F(Typing, SendsNoSpaceToADialogThatAnEarlierKeyOpened) {
  phone().draw = [this] {
    field({60, 320, 200, 48}, "City", city);
    if (city.starts_with("New")) {
      dialog({30, 300, 340, 200}, [this] {
        text({40, 320, 320, 40}, "Erase all data?");
        button({260, 440, 100, 48}, "OK");
      });
    }
  };
  ok("fill City 'San Luis Obispo'");
  EXPECT_EQ(city, "San Luis Obispo");
  EXPECT_THAT(refused(Code::no_focus, "fill City 'New York'"), HasSubstr("Erase all data?"));
  EXPECT_EQ(city, "New");
}

TEST_F(Typing, DoesNotPressEnterUnderADialog) {
  phone().draw = [this] {
    field({60, 320, 200, 48}, "City", city);
    if (!city.empty()) {
      dialog({30, 300, 340, 200}, [this] {
        text({40, 320, 320, 40}, "Erase all data?");
        button({260, 440, 100, 48}, "OK");
      });
    }
  };
  EXPECT_THAT(refused(Code::covered, "fill City Oslo --enter"), HasSubstr("Erase all data?"));
  EXPECT_TRUE(phone().keys.empty());
}

TEST_F(Typing, PutsOneCharacterInEachCodeBox) {
  show_code_boxes();
  EXPECT_EQ(json("fill Code 4821", "readBack"), R"("exact")");
  EXPECT_EQ(join(boxes, " "), "4 8 2 1");
  refused(Code::text_mismatch, "fill Code 123456");
}

TEST_F(Typing, AcceptsANumberThatFlowsIntoTheNextField) {
  phone().draw = [this] {
    field({10, 150, 180, 48}, "Card 1", city);
    field({210, 150, 180, 48}, "Card 2", street);
  };
  phone().on_text = [this] {
    street = city.substr(4);
    city.resize(4);
    phone().focus = &street;
  };
  EXPECT_EQ(json("fill 'Card 1' 42421111", "readBack"), R"("reformatted")");
}

TEST_F(Typing, KeepsTheOldTextIfAPagesFieldCannotTakeTheNew) {
  city = "Rome";
  phone().is_page = true;
  phone().draw = [this] { field({10, 150, 380, 48}, "City", city).max_length = 5; };
  refused(Code::text_mismatch, "fill City Trondheim");
  refused(Code::text_mismatch, "fill City 'a\nb'");
  EXPECT_EQ(city, "Rome");
}

TEST_F(Typing, SaysWhenALaterStepChangesAnEarlierValue) {
  ok("fill City Oslo --quiet");
  phone().on_text = [this] { city = "Bergen"; };
  EXPECT_THAT(ok("fill Street Storgata --quiet"), testing::ContainsRegex("! field .*Oslo.*Bergen"));
  EXPECT_THAT(ok("tap Clear --quiet"), HasSubstr("! changed"));
}

TEST_F(Typing, AValueThatWasSetQuietlyMustStillHoldAtTheNextTouch) {
  ok("fill City Oslo --quiet");
  city = "Bergen";
  EXPECT_THAT(refused(Code::stale_ref, "tap Clear"), HasSubstr("Bergen"));
  EXPECT_EQ(pressed(), "City");
}

TEST_F(Typing, SaysWhenABoxDoesNotTakeItsTap) {
  phone().draw = [this] { add(Role::checkbox, {10, 150, 380, 48}, "Terms", [] {}).checked = Tristate::no; };
  EXPECT_THAT(ok("tap Terms --quiet"), HasSubstr("! field"));
}

TEST_F(Typing, APasswordIsMaskedInTheOutlineTheLogAndTheHistory) {
  phone().on_text = [this] {
    status = "You typed " + pin;
    phone().reports = {{.text = "pin is " + pin.substr(0, 5)}, {.text = "pin is " + pin}};
  };
  EXPECT_EQ(json("fill Pin hunter22", "readBack"), R"("masked")");
  EXPECT_EQ(pin, "hunter22");
  EXPECT_THAT(ok("ui"), HasSubstr("You typed ••••••••"));
  EXPECT_EQ(ok("logs"), "info \"pin is •••••\"\ninfo \"pin is ••••••••\"");
  EXPECT_EQ(json("history", "steps"), R"(["fill Pin ${PASSWORD}"])");
  ok("assert 'You typed hunter22'");
}

TEST_F(Typing, APastedSecretIsMaskedAndLeavesTheClipboard) {
  EXPECT_THAT(ok("paste s3cret-key --in=City --secret"), Not(HasSubstr("s3cret")));
  EXPECT_EQ(city, "s3cret-key");
  EXPECT_EQ(phone().clipboard, "");
}

TEST_F(Typing, ASecretStaysMaskedInTheNextProcessAndIsInNoFile) {
  ok("fill City hunter22 --secret");
  hand_over([this] {
    for (const auto& file : std::filesystem::directory_iterator(device_folder())) {
      if (file.is_regular_file()) {
        EXPECT_THAT(*read_file(file.path(), 1000000), Not(HasSubstr("hunter22"))) << file.path();
      }
    }
  });
  EXPECT_THAT(ok("ui"), HasSubstr(R"("City" value="••••••••")"));
}

TEST_F(Typing, AddsAtTheEndUnlessTheCallerHasPlacedTheCaret) {
  city = "San";
  ok("type ' Luis' --in=City");
  ok("tap City");
  ok("type ' Obispo'");
  ok("button left");
  ok("type s");
  EXPECT_THAT(phone().keys, ElementsAre(Key::text_end, Key::text_end, Key::left));
}

TEST_F(Typing, SendsNoKeyToAFieldThatTookTheFocusByItself) {
  ok("fill City Os");
  phone().focus = &street;
  EXPECT_THAT(refused(Code::stale_ref, "type lo"), HasSubstr("Street"));
  EXPECT_EQ(street, "");
  ok("type lo");
  ok("fill City Oslo --quiet");
  phone().focus = &street;
  refused(Code::stale_ref, "button backspace");
  EXPECT_EQ(street, "lo");
}

TEST_F(Typing, StopsBeforeAFieldThatDropsCharactersSubmitsAnotherCode) {
  phone().draw = [this] {
    if (city.size() < 4) {
      field({10, 150, 380, 48}, "Code", city);
    }
    text({10, 450, 380, 48}, status);
  };
  phone().on_text = [this] { std::erase_if(city, [](char c) { return c > '9'; }); };
  refused(Code::text_mismatch, "fill Code 12A345");
  EXPECT_EQ(city, "12");
  EXPECT_EQ(json("fill Code 1234", "readBack"), R"("unread")");
}

}  // namespace
}  // namespace tapsight
