#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Asserting : public DrawnApp {
 protected:
  std::string fails(const std::string& line) { return refused(Code::assertion_failed, line); }

  void show_text(const std::string& label) {
    phone().draw = [=, this] {
      button({10, 120, 100, 40}, "Menu");
      text({10, 200, 380, 40}, label);
    };
  }

  /// A slow wait gives up its turn with an empty reply, and is then sent again.
  Result<Reply> wait(const std::string& words) {
    Result<Reply> reply = Reply();
    while (reply && reply->text.empty()) {
      reply = run(command("wait " + words));
    }
    return reply;
  }
};

TEST_F(Asserting, ComparesStatesAndValues) {
  std::string name = "Ana";
  phone().draw = [&] {
    add(Role::switch_, {10, 150, 380, 40}, "Wi-Fi").checked = Tristate::yes;
    button({10, 220, 380, 40}, "Save").disabled = true;
    field({10, 290, 380, 40}, "Name", name);
    text({10, 360, 380, 40}, "42").id = "total";
  };
  for (const char* line : {"Wi-Fi --state=on", "Save --state=disabled", "Name --state=enabled", "Name --value=Ana",
                           "id=total --value=42"}) {
    ok(std::string("assert ") + line);
  }
  for (const char* line : {"Wi-Fi --state=off", "Save --state=enabled", "Name --state=focused", "Name --value=An",
                           "id=total --value=4", "Cancel"}) {
    fails(std::string("assert ") + line);
  }
}

TEST_F(Asserting, ComparesTheWhiteSpaceInAField) {
  std::string note = " a  b\nc";
  phone().draw = [&] { field({10, 290, 380, 40}, "Note", note); };
  const auto has_value = [&](const std::string& value) {
    return run({"assert", {"Note"}, {{"--value", {value}}}}).has_value();
  };
  EXPECT_TRUE(has_value(note));
  EXPECT_TRUE(has_value(R"( a  b\nc)"));
  for (const char* value : {"a  b\nc", " a b\nc", " a  b c", " a  b\nc "}) {
    EXPECT_FALSE(has_value(value)) << value;
  }
  note = "1\u202F000\u00A0€";
  EXPECT_TRUE(has_value("1 000 €"));
}

TEST_F(Asserting, ATextIsPrintedInItsDrawnCaseAndMatchesInBoth) {
  phone().draw = [&] {
    add(Role::heading, {10, 100, 380, 40}, "Sign in");
    button({10, 220, 380, 40}, "Sign in").drawn_label = "SIGN IN";
    Node& code = text({10, 300, 380, 40}, "aB3x");
    code.drawn_label = "AB3X";
    code.id = "code";
  };
  EXPECT_THAT(ok("ui"), testing::EndsWith("Button \"SIGN IN\"\n\"AB3X\""));
  ok("tap 'Sign in'");
  ok("tap 'SIGN IN'");
  EXPECT_EQ(pressed(), "Sign in, Sign in");
  ok("assert id=code --value=aB3x");
  ok("assert id=code --value=AB3X");
  fails("assert id=code --value=ab3x");
}

TEST_F(Asserting, ASecretIsMaskedInAnyDrawnCase) {
  std::string token;
  phone().draw = [&] {
    field({10, 200, 380, 40}, "Key", token);
    text({10, 300, 380, 40}, token).drawn_label = token.empty() ? "" : "HUNTER22";
  };
  EXPECT_THAT(ok("fill Key hunter22 --secret") + ok("ui"), Not(HasSubstr("HUNTER22")));
}

TEST_F(Asserting, NeverReadsAPassword) {
  std::string pin = "hunter22";
  phone().draw = [&] { field({10, 290, 380, 40}, "Pin", pin).password = true; };
  EXPECT_THAT(refused(Code::unsupported, "assert Pin --value=hunter22"), Not(HasSubstr("hunter22")));
}

TEST_F(Asserting, ReadsTheValuesThatTheAppPublishes) {
  show_text("Cart");
  phone().reading.app.values = parse_json(R"({"cart": {"items": 3}, "tab": "home"})");
  EXPECT_EQ(ok("assert state=tab --value=home"), R"(ok state tab="home")");
  ok("assert state=cart.items --value=3");
  ok("assert state=coupon --gone");
  EXPECT_THAT(fails("assert state=cart.items --value=4"), HasSubstr("cart.items=3"));
  fails("assert state=tab --gone");
  fails("assert state=coupon");
  EXPECT_EQ(ok("state cart"), "cart.items=3");
}

TEST_F(Asserting, AnActionPrintsTheValuesThatItChanged) {
  Json& values = phone().reading.app.values;
  values = parse_json(R"({"tab": "home", "coupon": "A", "user": 1})");
  phone().draw = [&] {
    button({10, 120, 100, 40}, "Go", [&] { values = parse_json(R"({"tab": "cart", "items": 1, "user": 1})"); });
  };
  ok("ui");
  EXPECT_EQ(ok("tap Go"), "+ state items=1\n~ state tab=\"cart\"\n- state coupon");
}

TEST_F(Asserting, WhatIsOutOfViewIsNeitherFoundNorGone) {
  DrawnList list{.recycles = false};
  phone().draw = [&] {
    draw_list(list, [this](int index, const Rect& frame) { button(frame, fmt::format("Row {}", index + 1)); });
  };
  ok("ui");
  EXPECT_THAT(fails("assert 'Row 30'"), HasSubstr("scroll down --until 'Row 30'"));
  fails("assert 'Row 30' --gone");
  ok("assert 'Row 30' --state=offscreen");
  fails("assert 'Row 1' --gone");
  ok("scroll down 300");
  EXPECT_THAT(fails("assert 'Row 1' --gone"), HasSubstr("out of view"));
}

TEST_F(Asserting, WhatADialogCoversHasNotGone) {
  phone().draw = [this] {
    text({60, 320, 200, 40}, "Draft");
    dialog({30, 300, 340, 200}, [this] {
      text({40, 320, 320, 40}, "Are you sure?");
      button({260, 440, 100, 48}, "OK");
    });
  };
  fails("assert Draft");
  EXPECT_THAT(fails("assert Draft --gone"), HasSubstr("dialog"));
  ok("assert Draft --state=covered");
}

TEST_F(Asserting, ADialogThatIsAloneInTheTreeProvesNothingGone) {
  show_text("Draft");
  ok("ui");
  phone().draw = [this] { dialog({30, 300, 340, 200}, [this] { button({260, 440, 100, 48}, "OK"); }); };
  EXPECT_THAT(fails("assert Draft --gone"), HasSubstr("dialog"));
}

TEST_F(Asserting, ATextHasNotGoneBecauseOfItsSpelling) {
  for (const char* shown : {"Loading...", "Loading 40%", "Loading (3)", "Still loading your files"}) {
    show_text(shown);
    EXPECT_THAT(fails("assert Loading --gone"), HasSubstr(shown));
  }
  show_text("Reloading");
  ok("assert Loading --gone");
}

TEST_F(Asserting, ABlankScreenOrAServerErrorProvesNothingGone) {
  phone().draw = [] {};
  ok("ui --no-wait");
  EXPECT_THAT(fails("assert Draft --gone"), HasSubstr("blank"));
  phone().draw = [this] {
    text({10, 200, 380, 40}, "Bad gateway");
    phone().reading.tree.http_status = 502;
  };
  EXPECT_THAT(fails("assert Draft --gone"), HasSubstr("502"));
}

TEST_F(Asserting, ARefThatWasNeverGivenCannotHaveGone) {
  show_text("Draft");
  refused(Code::usage, "assert @99 --gone");
  refused(Code::usage, "assert ref=btn_nothing --gone");
}

TEST_F(Asserting, WaitEndsWhenTheScreenChangesOrTimeIsUp) {
  int reads = 0;
  phone().draw = [&] { text({10, 200, 380, 40}, ++reads < 4 ? "Working" : "Saved"); };
  ASSERT_TRUE(wait("Working --gone"));
  EXPECT_GE(reads, 4);
  EXPECT_TRUE(wait("Saved"));
  const Result<Reply> late = wait("Failed --timeout=20ms");
  ASSERT_FALSE(late);
  EXPECT_EQ(late.error().code, Code::timeout);
}

}  // namespace
}  // namespace tapsight
