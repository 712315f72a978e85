// One test for each rule that licenses a touch. In all of them the objects stay, so that pairing keeps the ref.
#include "fake_phone.hpp"

namespace tapsight {
namespace {

/// Shows what it is given. `on_read` and `on_touch` play the app.
class ScriptedPhone final : public IdlePhone {
 public:
  Tree tree = blank_tree(k_android_conventions);
  std::function<void()> on_read = [] {};
  std::function<void()> on_touch = [] {};
  int taps = 0;

  int add(Role role, const Rect& frame, std::string label = {}, int parent = 0) {
    return tree.add({.role = role, .frame = frame, .label = std::move(label), .handle = 100U + tree.nodes.size()},
                    parent);
  }

  Result<Reading> read(const ReadRequest& /*request*/, const Cancel& /*cancel*/) override {
    on_read();
    Reading reading{tree};
    reading.tree.finish();
    return reading;
  }

  Result<> touch(const TouchPath& path, const Cancel& /*cancel*/) override {
    taps += path.strokes[0].front().point == path.strokes[0].back().point ? 1 : 0;
    on_touch();
    return {};
  }
};

class Touching : public OnPhone<ScriptedPhone> {
 protected:
  Node& node(int index) { return phone().tree.nodes[index]; }
  int button(double y, const char* label, int parent = 0) {
    return phone().add(Role::button, {300, y, 90, 40}, label, parent);
  }
  int text(double y, const char* label, int parent = 0) {
    return phone().add(Role::text, {10, y, 200, 40}, label, parent);
  }

  void expect_refusal_then_tap(const char* target, const char* words) {
    const Result<Reply> refused = run({"tap", {target}});
    ASSERT_FALSE(refused);
    EXPECT_EQ(refused.error().code, Code::stale_ref);
    EXPECT_THAT(refused.error().message, HasSubstr(words));
    EXPECT_EQ(phone().taps, 0);
    EXPECT_TRUE(run({"tap", {target}}));
    EXPECT_EQ(phone().taps, 1);
  }

  /// A button below a list's end, which one drag brings into view.
  int button_out_of_view(const char* label, const std::function<void(Node&)>& meanwhile) {
    const int list = phone().add(Role::scroll, {0, 100, 400, 600});
    node(list).scrollable = true;
    node(list).position = {{0, 0}, {0, 200}};
    text(110, "Terms", list);
    const int target = button(720, label, list);
    phone().on_touch = [this, list, target, meanwhile] {
      node(list).position->offset.y = 200;
      node(target).frame.y = 520;
      meanwhile(node(target));
    };
    return target;
  }
};

TEST_F(Touching, NeedsTheSameLabel) {
  const int target = button(300, "Cancel");
  run({"ui"});
  node(target).label = "Erase everything";
  expect_refusal_then_tap("@1", R"(@1 now reads Button "Erase everything")");
}

TEST_F(Touching, NeedsTheSameDigits) {
  const int target = button(300, "Pay $10");
  run({"ui"});
  node(target).label = "Pay $100";
  EXPECT_FALSE(run({"tap", {"@1"}}));
  node(target).label = "Pay $1000";
  expect_refusal_then_tap("@1", "Pay $1000");
}

TEST_F(Touching, NeedsTheSameState) {
  const int target = phone().add(Role::switch_, {10, 300, 380, 40}, "Wi-Fi");
  node(target).checked = Tristate::no;
  run({"ui"});
  node(target).checked = Tristate::yes;
  expect_refusal_then_tap("@1", R"("Wi-Fi" on)");
}

TEST_F(Touching, NeedsTheSameValue) {
  const int target = phone().add(Role::select, {10, 300, 380, 40}, "Account");
  node(target).value = "Savings";
  run({"ui"});
  node(target).value = "Business";
  expect_refusal_then_tap("@1", "Business");
}

TEST_F(Touching, NeedsTheSameRow) {
  const int list = phone().add(Role::list, {0, 200, 400, 300});
  int status = 0;
  for (const auto& [y, name] : {std::pair{200.0, "Ash"}, {300.0, "Birch"}, {400.0, "Cedar"}}) {
    const int row = phone().add(Role::group, {0, y, 400, 100}, "", list);
    button(y, "Refund", row);
    text(y, name, row);
    status = text(y + 50, "Paid", row);
  }
  run({"ui"});
  node(status).label = "Refunded already";
  expect_refusal_then_tap("@3", R"(is now in a row with "Cedar" "Refunded already")");
}

TEST_F(Touching, NeedsTheSameQuestion) {
  const int dialog = phone().add(Role::dialog, {0, 100, 400, 600});
  text(110, "Careful", dialog);
  text(150, "Read this first", dialog);
  button(600, "Yes", dialog);
  const int last = text(650, "Nothing is charged", dialog);
  run({"ui"});
  node(last).label = "You pay at once";
  expect_refusal_then_tap("@1", "You pay at once");
}

TEST_F(Touching, ByLabelNeedsTheQuestionThatWasSeen) {
  const int dialog = phone().add(Role::dialog, {0, 200, 400, 300});
  const int question = text(210, "Discard the draft?", dialog);
  button(400, "Yes", dialog);
  run({"ui"});
  node(question).label = "Delete the account?";
  expect_refusal_then_tap("Yes", R"(is now under the question "Delete the account?")");
}

TEST_F(Touching, NeedsTheSameTextBeside) {
  const int name = text(300, "Wedding photos");
  button(300, "Delete");
  run({"ui"});
  node(name).label = "Tax returns";
  expect_refusal_then_tap("@1", R"(is now beside "Tax returns")");
}

TEST_F(Touching, NeedsTheSameTextAbove) {
  const int question = text(300, "Keep the files?");
  text(350, "You can change this later");
  button(400, "Next");
  run({"ui"});
  node(question).label = "Erase the disk?";
  expect_refusal_then_tap("@1", "Erase the disk?");
}

TEST_F(Touching, NeedsTheSameHeadingAndTitle) {
  const int title = phone().add(Role::heading, {10, 60, 300, 40}, "Invoice 1041");
  const int heading = phone().add(Role::heading, {10, 130, 300, 40}, "Item 1");
  button(700, "Delete");
  run({"ui"});
  node(title).label = "Invoice 1042";
  expect_refusal_then_tap("@1", "Invoice 1042");
  phone().taps = 0;
  node(heading).label = "Item 2";
  expect_refusal_then_tap("@1", "Item 2");
}

TEST_F(Touching, NeedsEnoughOfTheRowInView) {
  const int list = phone().add(Role::list, {0, 200, 400, 300});
  node(list).scrollable = true;
  const int row = phone().add(Role::group, {0, 250, 400, 100}, "", list);
  const int name = text(250, "Ash", row);
  text(300, "Yesterday", row);
  button(300, "Delete", row);
  const int next = phone().add(Role::group, {0, 350, 400, 100}, "", list);
  text(350, "Birch", next);
  button(400, "Delete", next);
  run({"ui"});
  node(row).frame = {0, 200, 400, 150};
  node(name).label.clear();
  expect_refusal_then_tap("@1", "Yesterday");
}

TEST_F(Touching, NeedsItEnabledAtTheLastMoment) {
  button_out_of_view("Send", [](Node& target) { target.disabled = true; });
  EXPECT_EQ(run({"tap", {"Send"}}).error().code, Code::disabled);
  EXPECT_EQ(phone().taps, 0);
}

TEST_F(Touching, NeedsALabelToMatchAtTheLastMoment) {
  button_out_of_view("Cancel", [](Node& target) { target.label = "Erase everything"; });
  EXPECT_THAT(said({"tap", {"Cancel"}}), HasSubstr(R"(has become Button "Erase everything")"));
  EXPECT_EQ(phone().taps, 0);
}

TEST_F(Touching, NeedsItUncovered) {
  button(300, "Send");
  run({"ui"});
  phone().tree.add({.frame = k_test_screen, .label = "Wait", .occludes = true}, -1);
  EXPECT_EQ(run({"tap", {"@1"}}).error().code, Code::covered);
}

TEST_F(Touching, ScrollsToNothingThatItWouldRefuse) {
  const int target = button_out_of_view("Cancel", [](Node&) {});
  run({"ui", {}, {{"--all", {}}}});
  node(target).label = "Erase everything";
  EXPECT_EQ(run({"tap", {"@1"}}).error().sent, Sent::no);
}

TEST_F(Touching, ADragNeedsItsEndToReadTheSame) {
  button(200, "Report");
  const int end = button(500, "Archive");
  run({"ui"});
  node(end).label = "Shredder";
  EXPECT_EQ(run({"drag", {"@1", "@2"}}).error().code, Code::stale_ref);
}

TEST_F(Touching, ACounterTakesTwoCallsAndOneNearbyTakesOne) {
  const int clock = text(200, "");
  button(250, "Save");
  const int counter = button(700, "");
  phone().on_read = [&, reads = 0]() mutable {
    node(clock).label = fmt::format("12:00:{:02}", ++reads);
    node(counter).label = fmt::format("{} online", 995 + reads);
  };
  run({"ui"});
  expect_refusal_then_tap("@2", "online");
  EXPECT_TRUE(run({"tap", {"@1"}}));
}

TEST_F(Touching, OneNumberThatTicksExcusesNoOther) {
  const int total = text(200, "Total $10");
  const int offer = text(250, "");
  button(300, "Pay");
  const int bid = button(700, "");
  int lot = 17;
  phone().on_read = [&, reads = 0]() mutable {
    node(offer).label = fmt::format("Offer ends in {}", 900 - ++reads);
    node(bid).label = fmt::format("Lot {} ends in {} s", lot, 900 - reads);
    node(bid).ticking = true;
  };
  run({"ui"});
  EXPECT_FALSE(run({"tap", {"@2"}}));
  lot = 99;
  expect_refusal_then_tap("@2", "Lot 99");
  phone().taps = 0;
  node(total).label = "Total $1000";
  expect_refusal_then_tap("@1", "Total $1000");
}

TEST_F(Touching, AFeedNearbyCostsOneRefusal) {
  const int latest = text(250, "");
  phone().add(Role::text_field, {10, 300, 200, 40}, "Message");
  button(300, "Send");
  phone().on_read = [&, reads = 0U]() mutable { node(latest).label = "Hi" + std::string(++reads, '!'); };
  run({"ui"});
  expect_refusal_then_tap("@2", "Hi!");
}

TEST_F(Touching, AQuietActionDoesNotExcuseAnotherControlsNewName) {
  const int more = button(200, "More");
  const int other = button(300, "Cancel");
  phone().on_touch = [&] {
    node(more).label = "Less";
    node(other).label = "Erase everything";
  };
  run({"ui"});
  EXPECT_TRUE(run({"tap", {"@1"}, {{"--quiet", {}}}}));
  EXPECT_TRUE(run({"tap", {"@1"}, {{"--quiet", {}}}}));
  phone().taps = 0;
  expect_refusal_then_tap("@2", "Erase everything");
}

TEST_F(Touching, NeedsTheSameLineWhereRowsHaveNoNode) {
  const int field = phone().add(Role::text_field, {10, 300, 200, 40});
  button(300, "Delete");
  phone().add(Role::text_field, {10, 350, 200, 40});
  button(350, "Delete");
  node(field).value = "Milk";
  run({"ui"});
  node(field).value = "Eggs";
  expect_refusal_then_tap("@2", R"(in a row with "Eggs")");
}

TEST_F(Touching, NeedsTheSameTextBelowInACard) {
  text(40, "Applicants");
  const int card = phone().add(Role::group, {0, 300, 400, 150});
  button(300, "Reject", card);
  const int name = text(350, "Alice", card);
  run({"ui"});
  node(name).label = "Bob";
  expect_refusal_then_tap("@1", R"(above "Bob")");
}

TEST_F(Touching, ALayerThatDoesNotSayItIsADialogIsOne) {
  text(100, "Files");
  const int layer = phone().tree.add({.frame = k_test_screen, .occludes = true}, -1);
  text(300, "Delete", layer);
  const int link = phone().add(Role::link, {220, 300, 70, 40}, "draft.txt", layer);
  button(400, "Yes", layer);
  run({"ui"});
  node(link).label = "taxes.pdf";
  expect_refusal_then_tap("Yes", "taxes.pdf");
}

TEST_F(Touching, AQuietActionExcusesOnlyWhatItChanged) {
  const int count = button(200, "Count 0");
  const int other = button(300, "Cancel");
  phone().on_touch = [&] { node(count).label = fmt::format("Count {}", phone().taps); };
  run({"ui"});
  node(other).label = "Erase everything";
  for (int taps = 0; taps < 3; ++taps) {
    EXPECT_TRUE(run({"tap", {"@1"}, {{"--quiet", {}}}}));
  }
  phone().taps = 0;
  expect_refusal_then_tap("@2", "Erase everything");
}

TEST_F(Touching, GoesByWhatThisCallerWasTold) {
  const int target = button(300, "Cancel");
  run({"ui"});
  node(target).label = "Erase everything";
  run({"ui"}, "other");
  expect_refusal_then_tap("@1", "Erase everything");
  node(target).label = "Cancel";
  EXPECT_FALSE(run({"tap", {"@1"}}, "one who was passed the ref"));
}

TEST_F(Touching, FindDoesNotVouchForWhatItLeavesOut) {
  const int name = text(300, "Wedding photos");
  button(300, "Delete");
  run({"ui"});
  node(name).label = "Tax returns";
  run({"find", {"Delete"}});
  expect_refusal_then_tap("@1", "Tax returns");
}

TEST_F(Touching, WaitingDoesNotTalkItselfIntoIt) {
  const int target = button(300, "Cancel");
  run({"ui"});
  node(target).label = "Erase everything";
  EXPECT_FALSE(run({"tap", {"@1"}, {{"--wait-timeout", {"5s"}}}}));
  EXPECT_EQ(phone().taps, 0);
}

TEST_F(Touching, IsNotHinderedByOtherButtonsOrByTextBelow) {
  button(300, "Keep");
  const int other = phone().add(Role::button, {10, 300, 90, 40}, "Cancel");
  const int status = text(400, "Saving");
  const std::string outline = said({"ui"});
  node(other).label = "Close";
  node(status).label = "Saved";
  EXPECT_TRUE(run({"tap", {outline.find(R"(@1 Button "Keep")") == std::string::npos ? "@2" : "@1"}}));
}

TEST_F(Touching, ASpinnerIsWaitedForOnlyIfTheActionBroughtIt) {
  button(300, "Load");
  const int spinner = phone().add(Role::progress, {});
  int reads_left = 0;
  phone().on_touch = [&] { reads_left = 3; };
  phone().on_read = [&] { node(spinner).frame = reads_left-- > 0 ? Rect{180, 400, 40, 40} : Rect(); };
  EXPECT_THAT(said({"tap", {"Load"}}), Not(HasSubstr("Progress")));
  phone().on_touch = [&] { reads_left = 1 << 30; };
  EXPECT_THAT(said({"tap", {"Load"}, {{"--settle-timeout", {"20ms"}}}}),
              HasSubstr("unsettled: a spinner has appeared"));
  EXPECT_EQ(said({"tap", {"Load"}}), "no change");
}

TEST_F(Touching, ABlankNativeScreenIsNeverSettled) {
  phone().add(Role::canvas, k_test_screen);
  const Arguments look{"ui", {}, {{"--settle-timeout", {"20ms"}}}};
  EXPECT_THAT(said(look), HasSubstr("unsettled: the screen is blank, and may be loading"));
  EXPECT_THAT(said(look), HasSubstr("unsettled: the screen is blank"));
}

TEST_F(OnFakePhone, ACancelTakesAwayAFingerThatWasDown) {
  run({"touch", {"200,300"}, {{"--down", {}}}});
  phone().tapped.clear();
  cancel().raise();
  EXPECT_FALSE(run({"touch", {}, {{"--up", {}}}}));
  EXPECT_THAT(phone().tapped, ElementsAre("abandoned"));
}

}  // namespace
}  // namespace tapsight
