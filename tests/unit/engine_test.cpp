#include "base/text.hpp"
#include "engine/values/read_back.hpp"
#include "fake_phone.hpp"

namespace tapsight {
namespace {

using testing::StartsWith;

TEST_F(OnFakePhone, ScrollMeasuresByTheRowsAndCorrectsAWrongSlop) {
  phone().true_slop = 8;
  EXPECT_THAT(said({"scroll", {"down", "700"}}), StartsWith("moved 700\n"));
  EXPECT_EQ(phone().offset, 700);
  phone().true_slop = 2;
  EXPECT_THAT(said({"scroll", {"up", "100"}}), StartsWith("moved 99\n"));
  EXPECT_EQ(phone().offset, 601);
  phone().true_slop = 30;
  EXPECT_THAT(said({"scroll", {"down", "200"}}), StartsWith("moved 200\n"));
  EXPECT_EQ(phone().offset, 801);
  phone().true_slop = 8;
  EXPECT_THAT(said({"scroll", {"up", "5000"}}), StartsWith("moved 801, reached the end\n"));
  for (const TouchPath& path : phone().paths) {
    EXPECT_GT((path.strokes[0].back().point - path.strokes[0].front().point).length(), phone().traits().touch_slop);
  }
}

TEST_F(OnFakePhone, ARowThatHasLeftTheTreeIsStaleAndTheHintLeadsBack) {
  said({"ui"});
  said({"scroll", {"down", "1000"}});
  EXPECT_EQ(said({"tap", {"@3"}}),
            "error: @3 Cell \"Contact 1\" is no longer on screen; nothing was sent\nhint: tapsight scroll up --until "
            "'Contact 1'");
  said({"scroll", {"up"}, {{"--until", {"Contact 1"}}}});
  said({"tap", {"@4"}});
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 1/Delete"));
}

TEST_F(OnFakePhone, ATapWaitsForEqualTrees) {
  phone().coasting = {2, 5, 20, 40, 80};
  said({"tap", {"Contact 4"}});
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 4"));
}

/// Renames a row at a tap, and again after a pause.
class LatePhone : public FakePhone {
 public:
  Result<Reading> read(const ReadRequest& request, const Cancel& cancel) override {
    if (m_saved_at && passed(*m_saved_at)) {
      names[2] = "Saved";
    }
    return FakePhone::read(request, cancel);
  }

  Result<> touch(const TouchPath& path, const Cancel& cancel) override {
    names[2] = "Saving";
    m_saved_at = after(200ms);
    return FakePhone::touch(path, cancel);
  }

 private:
  std::optional<Instant> m_saved_at;
};

using OnLatePhone = OnPhone<LatePhone>;

TEST_F(OnLatePhone, AnAnswerWaitsOutAPauseBetweenTwoChanges) {
  said({"ui"});
  EXPECT_THAT(said({"tap", {"Contact 4"}}), HasSubstr("\"Saved\""));
}

TEST_F(OnFakePhone, AMissingAbilityAndABrokenLinkAreErrors) {
  EXPECT_EQ(run({"open", {"app://x"}}).error().code, Code::unsupported);
  EXPECT_EQ(run({"button", {"back"}}).error().sent, Sent::unknown);
}

TEST(ReadBack, TellsTheOutcomesApart) {
  EXPECT_EQ(compare_typed_text("", "abc", "abc"), ReadBack::exact);
  EXPECT_EQ(compare_typed_text("ad", "bc", "abcd"), ReadBack::exact);
  EXPECT_EQ(compare_typed_text("", "5551234", "(555) 123-4"), ReadBack::reformatted);
  EXPECT_EQ(compare_typed_text("•", "ab", "•••"), ReadBack::masked);
  EXPECT_EQ(compare_typed_text("", "abcd", "•••"), ReadBack::lost);
  EXPECT_EQ(compare_typed_text("", "abc", "ab"), ReadBack::lost);
  EXPECT_EQ(compare_typed_text("abc", "abc", "abc"), ReadBack::lost);
  EXPECT_EQ(compare_typed_text("", "", "left over"), ReadBack::lost);
  EXPECT_EQ(compare_typed_text("", "-5", "5"), ReadBack::lost);
  EXPECT_EQ(compare_typed_text("", "12.50", "1250"), ReadBack::lost);
  EXPECT_EQ(compare_typed_text("", "hi 😀", "hi "), ReadBack::lost);
  EXPECT_EQ(compare_typed_text("", "555-1234", "555 1234"), ReadBack::reformatted);
}

TEST(Durations, TakeAUnitOrMeanSeconds) {
  EXPECT_EQ(parse_duration("300ms"), 300ms);
  EXPECT_EQ(parse_duration("1.5s"), 1500ms);
  EXPECT_EQ(parse_duration("0.8"), 800ms);
  for (const char* bad : {"", "s", "-1s", "1h", "1sm"}) {
    EXPECT_EQ(parse_duration(bad), std::nullopt) << bad;
  }
}

}  // namespace
}  // namespace tapsight
