#include "engine/values/read_back.hpp"
#include "form_phone.hpp"

namespace tapsight {
namespace {

using Form = OnPhone<FormPhone>;

TEST_F(Form, FillReplacesTheText) {
  phone().amount = "12";
  EXPECT_EQ(run({"fill", {"Amount", "34"}})->data["readBack"], "exact");
  EXPECT_EQ(phone().amount, "34");
  EXPECT_TRUE(run({"type", {"5"}}));
  EXPECT_EQ(phone().amount, "345");
  EXPECT_TRUE(run({"fill", {"Amount", ""}}));
  EXPECT_EQ(phone().amount, "");
}

TEST_F(Form, AMaskThatShiftsTheAmountFails) {
  phone().mask = [](const std::string& text) { return fmt::format("{:.2f}", std::stod(text) / 100); };
  EXPECT_THAT(said({"fill", {"Amount", "50"}}), HasSubstr(R"(did not keep what was typed: it holds "0.50")"));
}

TEST_F(Form, TextThatCannotBeTypedErasesNothing) {
  phone().amount = "12";
  phone().takes_only_ascii = true;
  EXPECT_FALSE(run({"fill", {"Amount", "十二"}}));
  EXPECT_TRUE(run({"type", {"3"}}));
  EXPECT_EQ(phone().amount, "123");
}

TEST_F(Form, AStepperPressesOnlyItsPlusAndSaysSo) {
  const Result<Reply> reply = run({"fill", {"Guests", "3"}});
  ASSERT_TRUE(reply) << reply.error().message;
  EXPECT_THAT(reply->text, HasSubstr(R"(Button "+" 2 times)"));
  EXPECT_THAT(phone().pressed, ElementsAre("+", "+"));
}

TEST_F(Form, SelectLeavesTheFormsOwnConfirmAlone) {
  EXPECT_THAT(said({"select", {"Plan", "Plus"}}), Not(HasSubstr("error")));
  EXPECT_EQ(phone().plan, "Plus");
  EXPECT_THAT(phone().pressed, ElementsAre("Plan", "Plus"));
}

TEST_F(Form, SelectNamesTheOkOfItsSheet) {
  phone().needs_ok = true;
  EXPECT_THAT(said({"select", {"Plan", "Max"}}), testing::ContainsRegex(R"(tapped @[0-9]+ Button "OK")"));
  EXPECT_EQ(phone().plan, "Max");
}

TEST_F(Form, SelectStopsAtAQuestion) {
  phone().question = "This ends your trial. Go on?";
  for (const bool needs_ok : {false, true}) {
    phone().needs_ok = needs_ok;
    const Result<Reply> reply = run({"select", {"Plan", "Max"}});
    ASSERT_FALSE(reply);
    EXPECT_EQ(reply.error().code, Code::covered);
    EXPECT_THAT(reply.error().message, HasSubstr("This ends your trial. Go on?"));
    EXPECT_EQ(phone().plan, "Basic");
    EXPECT_TRUE(run({"tap", {"Cancel"}}));
  }
}

TEST(ReadBack, GroupingAndCaseMayDiffer) {
  for (const auto& [typed, held] : std::vector<std::pair<std::string, std::string>>{{"5", "$5.00"},
                                                                                    {"1250", "1,250"},
                                                                                    {"1250.5", "1.250,50 €"},
                                                                                    {"ab12cd", "AB1 2CD"},
                                                                                    {"42424242", "4242 4242"},
                                                                                    {"5551234567", "(555) 123-4567"},
                                                                                    {"2030-01-20", "Jan 20, 2030"}}) {
    EXPECT_EQ(compare_typed_text("", typed, held), ReadBack::reformatted) << typed << " as " << held;
  }
}

TEST(ReadBack, TheMeaningMayNot) {
  for (const auto& [typed, held] :
       std::vector<std::pair<std::string, std::string>>{{"5", "0.05"},
                                                        {"12,50", "1250"},
                                                        {"12.50", "1,250"},
                                                        {"-5", "5"},
                                                        {"007", "7"},
                                                        {"1 1/2", "112"},
                                                        {"12-14 High St", "1214 High St"},
                                                        {"10.0.1.12", "100112"},
                                                        {"Temp -5 C", "Temp 5 C"},
                                                        {"v1.2.3", "v123"},
                                                        {"https://a.b/Cd", "https://a.b/cd"},
                                                        {"4155550123", "+4155550123"},
                                                        {"a.b@c.de", "ab@c.de"},
                                                        {"Anne-Marie Holm", "AnneMarie Holm"},
                                                        {"the rapist", "therapist"},
                                                        {"2030-01-20", "02/20/2031"},
                                                        {"- a\n- b", "- a\n- - b"}}) {
    EXPECT_EQ(compare_typed_text("", typed, held), ReadBack::lost) << typed << " as " << held;
  }
}

}  // namespace
}  // namespace tapsight
