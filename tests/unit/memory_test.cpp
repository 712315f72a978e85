#include "drawn_app.hpp"

namespace tapsight {
namespace {

class Remembering : public DrawnApp {
 protected:
  void SetUp() override {
    DrawnApp::SetUp();
    phone().draw = [this] {
      button({10, 200, 380, 48}, label);
      button({10, 300, 380, 48}, "Help");
    };
  }

  void report(Report::Kind kind, const std::string& text, Report::Level level = Report::Level::info) {
    phone().reports.push_back({kind, level, text});
  }

  std::string label = "Pay $10";
};

TEST_F(Remembering, RefsTheBaselineAndTheHistorySurviveAHandOver) {
  ok("ui");
  ok("tap Help");
  hand_over();
  EXPECT_EQ(ok("tap @1"), "no change");
  EXPECT_EQ(pressed(), "Help, Pay $10");
  EXPECT_THAT(json("history", "steps"), testing::ContainsRegex("tap Help.*tap .*Pay"));
}

TEST_F(Remembering, AnOlderHistoryIsKeptAndItsFlowMayActInDialogs) {
  ok("tap Help");
  hand_over([this] {
    const Path file = device_folder() / "memory.json";
    Json saved = Json::parse(read_file(file, 1000000).value());
    saved["history"]["steps"][0].erase("in_dialog");
    ASSERT_TRUE(write_file(file, saved.dump()));
  });
  EXPECT_THAT(ok("history"), testing::AllOf(HasSubstr("tap Help"), Not(HasSubstr("dialog"))));
}

TEST_F(Remembering, AChangeDuringAHandOverIsStillRefused) {
  ok("ui");
  hand_over([this] { label = "Erase"; });
  refused(Code::stale_ref, "tap @1");
  EXPECT_EQ(pressed(), "");
}

TEST_F(Remembering, ADamagedFileLosesTheRefsButNeverReusesTheirNumbers) {
  ok("ui");
  hand_over([this] { std::filesystem::resize_file(device_folder() / "memory.json", 100); });
  refused(Code::stale_ref, "tap @1");
  EXPECT_THAT(ok("ui"), HasSubstr(R"(@3 Button "Pay $10")"));
}

TEST_F(Remembering, TheLogIsReadOnceAndAFilterLeavesItUnread) {
  report(Report::Kind::log, "started");
  report(Report::Kind::log, "disk is low", Report::Level::warning);
  EXPECT_EQ(ok("logs --level=warning"), R"(warning "disk is low")");
  hand_over();
  EXPECT_EQ(ok("logs"), "info \"started\"\nwarning \"disk is low\"");
  EXPECT_EQ(json("logs", "lines"), "[]");
  EXPECT_EQ(ok("logs --all --grep=START"), R"(info "started")");
}

TEST_F(Remembering, TokensInTheLogAreRedacted) {
  report(Report::Kind::log, "GET https://shop.test/?api_key=abc123def&page=2");
  EXPECT_THAT(ok("logs"), HasSubstr("?api_key=[REDACTED]&page=2"));
}

TEST_F(Remembering, EachNoticeIsPrintedOnce) {
  ok("ui");
  report(Report::Kind::toast, "Sent");
  report(Report::Kind::toast, "Sent");
  report(Report::Kind::download, "bill.pdf");
  report(Report::Kind::uncaught, "TypeError: no cart\n  at pay (http://shop.test/app.js:7:3)", Report::Level::error);
  EXPECT_EQ(ok("tap Help"),
            "no change\n! toast \"Sent\"\n! download \"bill.pdf\"\n! error \"TypeError: no cart at app.js:7:3\"");
  EXPECT_EQ(ok("tap Help"), "no change");
}

TEST_F(Remembering, AToastThatTheAnswerShowsIsNoNotice) {
  ok("ui");
  label = "Paid";
  report(Report::Kind::toast, "Paid");
  EXPECT_THAT(ok("diff"), Not(HasSubstr("! toast")));
}

TEST_F(Remembering, ACrashFailsTheCommandEvenAmongManyNotices) {
  for (const std::string& number : numbers(1, 8)) {
    report(Report::Kind::toast, "Message " + number);
  }
  report(Report::Kind::crash, "NullPointerException", Report::Level::error);
  EXPECT_THAT(refused(Code::app_crashed, "tap Help"), HasSubstr(R"(! crash "NullPointerException")"));
}

class Answering : public DrawnApp {
 protected:
  void draw_question(const std::string& question) {
    dialog({30, 400, 340, 200}, [&] {
      text({40, 420, 320, 40}, question);
      button({260, 540, 100, 48}, "OK", [this] { is_shown = false; });
    });
  }

  /// A button whose tap makes the app draw `result` too.
  void show_button_with(const Action& result) {
    phone().draw = [this, result] {
      text({10, 120, 380, 40}, "Inbox");
      button({10, 200, 380, 48}, "Archive", [this] { is_shown = true; });
      if (is_shown) {
        result();
      }
    };
    ok("ui");
  }

  bool is_shown = false;
};

TEST_F(Answering, AKeyIsRefusedOnceUnderAQuestionThatCameByItself) {
  show_button_with([this] { draw_question("Erase all data?"); });
  is_shown = true;
  EXPECT_THAT(refused(Code::stale_ref, "button enter"), HasSubstr("Erase all data?"));
  EXPECT_TRUE(phone().keys.empty());
  ok("button enter");
  EXPECT_EQ(phone().keys, std::vector{Key::enter});
}

TEST_F(Answering, QuietStepsNameTheQuestionThatTheyAnswered) {
  show_button_with([this] { draw_question("Archive 3 mails?"); });
  ok("tap Archive --quiet");
  EXPECT_THAT(ok("tap OK --quiet"), HasSubstr(R"(! answered "Archive 3 mails?")"));
}

TEST_F(Answering, AMenuIsRefusedIfAnotherRowHasTakenThePlaceOfItsOwn) {
  std::vector<std::string> names = {"Apples", "Pears", "Plums"};
  DrawnList list{.count = 3};
  phone().draw = [&] {
    draw_list(list, [&](int index, const Rect& frame) {
      group(frame, [&] {
        text({10, frame.y, 200, 50}, names[index]);
        button({320, frame.y, 70, 50}, "More", [this] { is_shown = true; });
      });
    });
    if (is_shown) {
      add(Role::menu_item, {200, 720, 190, 48}, "Delete", [] {});
    }
  };
  ok("tap 'Pears >> More'");
  names[1] = "Figs";
  EXPECT_THAT(refused(Code::stale_ref, "tap Delete"), HasSubstr("Figs"));
  EXPECT_EQ(pressed(), "More");
}

TEST_F(Answering, ACountdownWithAnUndoIsNotWaitedOut) {
  int reads = 0;
  show_button_with([&] {
    ++reads;
    add(Role::progress, {10, 700, 40, 40});
    button({300, 700, 90, 40}, "Undo");
  });
  EXPECT_THAT(ok("tap Archive"), HasSubstr(R"(Button "Undo")"));
  EXPECT_LE(reads, 2);
}

TEST_F(Answering, ASpinnerThatTellsOfProgressIsWaitedOut) {
  int reads = 0;
  show_button_with([&] {
    if (++reads < 4) {
      add(Role::progress, {10, 700, 40, 40});
      text({60, 700, 200, 40}, "Saving");
      button({300, 700, 90, 40}, "Cancel");
    } else {
      text({60, 700, 200, 40}, "Saved");
    }
  });
  EXPECT_EQ(ok("tap Archive"), R"(+ "Saved")");
}

TEST_F(Answering, AnAppThatStaysBusyIsReportedAsUnsettled) {
  show_button_with([this] { phone().reading.app.busy = true; });
  EXPECT_THAT(ok("tap Archive --settle-timeout=30ms"), HasSubstr("nothing has changed yet\n! unsettled"));
}

TEST_F(Answering, ATextThatCameAndWentIsAToast) {
  show_button_with([this] { phone().reading.brief_texts = {"Copied"}; });
  EXPECT_THAT(ok("tap Archive"), HasSubstr(R"(! toast "Copied")"));
}

}  // namespace
}  // namespace tapsight
