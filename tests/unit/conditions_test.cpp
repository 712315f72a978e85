#include "drawn_app.hpp"
#include "picture/codecs.hpp"

namespace tapsight {
namespace {

class ChangingConditions : public DrawnApp {
 protected:
  void SetUp() override {
    DrawnApp::SetUp();
    original = phone().settings;
    phone().draw = [this] { text({10, 200, 380, 40}, "Theme: " + setting(Condition::appearance)); };
    Image white({100, 200});
    std::ranges::fill(white.pixels, Colour{255, 255, 255});
    phone().screenshot = [png = *encode_image(white, ImageFormat::png)] { return png; };
  }

  std::string setting(Condition condition) { return phone().settings.at(condition); }
  bool is_restored() { return phone().settings == original; }
  Path undo_path() const { return device_folder() / "conditions.json"; }

  Conditions original;
};

TEST_F(ChangingConditions, PrintsTheDifferenceAndResetsToWhatTheDeviceFirstHad) {
  ok("ui");
  EXPECT_THAT(ok("conditions appearance=dark font-scale=1.50"), HasSubstr(R"("Theme: dark")"));
  EXPECT_EQ(setting(Condition::font_scale), "1.5");
  ok("conditions font-scale=2");
  EXPECT_EQ(ok("conditions"), "appearance=dark (set)\nfont-scale=2 (set)\nlocale=en-US\nsize=400x800");
  EXPECT_THAT(ok("open test://home"), HasSubstr(R"(! in force "appearance=dark, font-scale=2")"));
  EXPECT_EQ(json("conditions --reset", "reset"), R"(["appearance","font-scale"])");
  EXPECT_TRUE(is_restored());
  EXPECT_FALSE(std::filesystem::exists(undo_path()));
  EXPECT_EQ(json("conditions --reset", "reset"), "[]");
}

TEST_F(ChangingConditions, SetsNoneIfOneCannotBeSet) {
  refused(Code::unsupported, "conditions appearance=dark network=offline");
  EXPECT_TRUE(is_restored());
  phone().ignored_setting = Condition::locale;
  EXPECT_THAT(refused(Code::unsupported, "conditions appearance=dark locale=de-DE"), HasSubstr("en-US"));
  EXPECT_TRUE(is_restored());
}

TEST_F(ChangingConditions, RefusesAMalformedCondition) {
  for (const char* words : {"colour=red", "appearance=blue", "font-scale=9", "size=10x10", "locale=de locale=fr"}) {
    refused(Code::usage, std::string("conditions ") + words);
  }
}

TEST_F(ChangingConditions, AResetThatFailedCanBeRepeated) {
  ok("conditions appearance=dark");
  phone().fails_to_restore = true;
  refused(Code::device_unavailable, "conditions --reset");
  phone().fails_to_restore = false;
  ok("conditions --reset");
  EXPECT_TRUE(is_restored());
}

TEST_F(ChangingConditions, ReadsVersionOneOfItsFileAndRefusesANewerOne) {
  const std::string changes = R"("changes": [{"condition": "appearance", "app": "", "undo": "dark", "brief": false}]})";
  ASSERT_TRUE(write_file(undo_path(), R"({"version": 2, )" + changes));
  refused(Code::bad_input, "conditions --reset");
  ASSERT_TRUE(write_file(undo_path(), R"({"version": 1, )" + changes));
  ok("conditions --reset");
  EXPECT_EQ(setting(Condition::appearance), "dark");
}

TEST_F(ChangingConditions, ASweepListsOnlyTheFaultsThatAConditionAddsAndRestoresTheDevice) {
  phone().draw = [this] {
    text({10, 200, 380, 40}, "undefined");
    text({10, 300, 380, 40}, setting(Condition::locale) == "ar-EG" ? "cart.total.label" : "Total");
  };
  EXPECT_THAT(json("check", "faults"), HasSubstr("leaked-value"));
  Json faults = reply_to("check --sweep").data["faults"];
  ASSERT_EQ(faults.size(), 1U) << faults;
  EXPECT_EQ(text_at(faults[0], "condition"), "locale=ar-EG");
  EXPECT_EQ(text_at(faults[0], "label"), "cart.total.label");
  EXPECT_TRUE(is_restored());
}

TEST_F(ChangingConditions, ASweepNamesWhatItCouldNotTryAndKeepsWhatWasSet) {
  phone().settings.erase(Condition::size);
  phone().restart_setting = Condition::locale;
  ok("conditions font-scale=2");
  const Reply reply = reply_to("check --sweep");
  EXPECT_EQ(member(reply.data, "swept").dump(), R"(["appearance=dark","font-scale=1.5"])");
  EXPECT_THAT(reply.text, HasSubstr("size=320x568"));
  EXPECT_THAT(reply.text, HasSubstr("locale=ar-EG"));
  EXPECT_EQ(setting(Condition::font_scale), "2");
}

}  // namespace
}  // namespace tapsight
