#include "drawn_app.hpp"

namespace tapsight {
namespace {

/// A shop with a bar, a list of fruit and a form. `log` records which of two equal buttons was tapped.
class Targeting : public DrawnApp {
 protected:
  void SetUp() override {
    DrawnApp::SetUp();
    phone().draw = [this] {
      add(Role::heading, {10, 50, 200, 40}, "Shop");
      logged_button({340, 50, 48, 40}, "", "trash").icon = "trash";
      draw_list(list, [this](int index, const Rect& frame) {
        add(Role::cell, frame, "", [this, index] { log = fruit[index]; });
        phone().children([&] {
          text({10, frame.y, 200, 50}, fruit[index]);
          logged_button({320, frame.y, 70, 50}, "Delete", "delete " + fruit[index]);
        });
      });
      field({10, 400, 380, 48}, "Coupon:", coupon).hint = "Your code";
      add(Role::group, {0, 500, 400, 100}, "Payment");
      phone().children([this] { logged_button({10, 520, 180, 48}, "Save", "save card").id = "save_card"; });
      logged_button({10, 620, 180, 48}, "Save", "save order").origin = {"android.widget.Button", "", "", "Save"};
      logged_button({210, 620, 180, 48}, "Delete account", "delete account");
    };
  }

  Node& logged_button(const Rect& frame, const std::string& label, const std::string& entry) {
    return button(frame, label, [this, entry] { log = entry; });
  }

  std::string tapped_by(const std::string& target) {
    log.clear();
    ok("tap " + target);
    return log;
  }

  std::vector<std::string> fruit = {"Apples", "Pears", "Plums"};
  DrawnList list{.frame = {0, 150, 400, 150}, .count = 3};
  std::string coupon = "SPRING";
  std::string log;
};

TEST_F(Targeting, EachSpellingNamesItsElement) {
  ok("ui");
  const std::vector<std::pair<std::string, std::string>> cases = {{"ref=1", "trash"},
                                                                  {"icon=trash", "trash"},
                                                                  {"#2", "Pears"},
                                                                  {"row=3@1", "Plums"},
                                                                  {"text=apples", "Apples"},
                                                                  {"'Pears >> Delete'", "delete Pears"},
                                                                  {"'Plums >> role=Button'", "delete Plums"},
                                                                  {"#save_card", "save card"},
                                                                  {"id=com.shop:id/save_card", "save card"},
                                                                  {"Save --container=Payment", "save card"},
                                                                  {"Save --frame=minY=0.75r", "save order"},
                                                                  {"xpath=//android.widget.Button", "save order"},
                                                                  {"'role=Button:Delete account'", "delete account"},
                                                                  {R"('Button "Delete account"')", "delete account"},
                                                                  {"--label-contains=account", "delete account"},
                                                                  {"--label-regex=^D.*t$", "delete account"},
                                                                  {"300,640", "delete account"}};
  for (const auto& [target, expected] : cases) {
    EXPECT_EQ(tapped_by(target), expected) << target;
  }
}

TEST_F(Targeting, AFieldGoesByItsCaptionItsHintOrItsValue) {
  for (const char* target : {"Coupon", "'Your code'", "SPRING", "value=SPRING", "--value-contains=PRI"}) {
    phone().focus = nullptr;
    ok(std::string("tap ") + target);
    EXPECT_EQ(phone().focus, &coupon) << target;
  }
}

TEST_F(Targeting, AMalformedTargetIsAUsageError) {
  for (const char* target : {"ref=A!", "row=x", "role=Gizmo", "text=", "xpath=//[", "xpath=1+1", "--label-regex=(",
                             "Save --frame=top=3", "'row=1 >> Delete'", "900,900"}) {
    refused(Code::usage, std::string("tap ") + target);
  }
  EXPECT_EQ(pressed(), "");
}

TEST_F(Targeting, SeveralMatchesAreListedWithTheirRows) {
  EXPECT_THAT(refused(Code::ambiguous, "tap Delete"), testing::ContainsRegex(R"(@[0-9]+ Button "Delete" .*"Pears")"));
  refused(Code::ambiguous, "tap Save");
  EXPECT_EQ(pressed(), "");
}

TEST_F(Targeting, AMissListsTheClosestLabelsAndTapsNothing) {
  ok("ui");
  EXPECT_THAT(refused(Code::not_found, "tap account"), HasSubstr(R"(Button "Delete account")"));
  EXPECT_THAT(refused(Code::not_found, "tap 'Pearz >> Delete'"), HasSubstr(R"("Pears")"));
  EXPECT_THAT(refused(Code::not_found, "tap 3"), HasSubstr("@3"));
  for (const char* target : {"@99", "#9", "ref=btn_gone", "'Pears >> Save'", "--label-regex=^zz", "id=gone"}) {
    refused(Code::not_found, std::string("tap ") + target);
  }
  EXPECT_EQ(pressed(), "");
}

TEST_F(Targeting, ARowNumberMeansTheRowThatWasPrinted) {
  ok("ui");
  std::ranges::rotate(fruit, fruit.begin() + 1);
  EXPECT_EQ(tapped_by("#1"), "Apples");
}

TEST_F(Targeting, ASnapshotsNameStaysWithItsElement) {
  const std::string nodes = json("snapshot", "nodes");
  EXPECT_THAT(nodes, HasSubstr(R"("btn_delete_3")"));
  EXPECT_EQ(tapped_by("btn_delete_account"), "delete account");
  EXPECT_EQ(tapped_by("ref=save_card"), "save card");
  EXPECT_EQ(tapped_by("btn_delete_2"), "delete Pears");
  hand_over();
  list.count = 2;
  ok("ui");
  refused(Code::stale_ref, "tap btn_delete_3");
}

TEST_F(Targeting, TheHistoryHasLabelsInPlaceOfRefs) {
  Json entries = reply_to("ui --json").data["entries"];
  std::vector<std::string> refs;
  for (Json& entry : entries) {
    if (text_at(entry, "role") == "Button") {
      refs.push_back("@" + entry["aliases"]["at"].dump());
    }
  }
  ASSERT_EQ(refs.size(), 7U);
  for (const int index : {0, 2, 4, 6}) {
    ok("tap " + refs[index]);
  }
  EXPECT_EQ(json("history", "steps"),
            R"(["tap icon=trash","tap \"Pears >> Delete\"","tap id=save_card","tap \"Delete account\""])");
}

}  // namespace
}  // namespace tapsight
