#include "drawn_app.hpp"

namespace tapsight {
namespace {

/// A page whose button shows a text and starts timers.
class StartingTimers : public DrawnApp {
 protected:
  using Kind = Pending::Kind;

  /// The `unsettled` line of the tap's answer, as JSON.
  std::string unsettled_after(const std::string& label, const std::vector<Pending>& timers, bool is_toast = false) {
    phone().is_page = true;
    phone().reading = {};
    phone().draw = [=, this] {
      button({10, 120, 100, 40}, "Go", [=, this] {
        phone().reading.pending = timers;
        phone().reading.toast = is_toast ? label : "";
      });
      text({10, 200, 380, 40}, phone().reading.pending.empty() ? "Ready" : label);
    };
    ok("ui");
    return json("tap Go", "unsettled");
  }
};

TEST_F(StartingTimers, AToastAccountsForOnlyOneTimer) {
  EXPECT_EQ(unsettled_after("Saved", {{Kind::long_timer, "3 s"}}, true), "null");
  EXPECT_EQ(unsettled_after("Saved", {{Kind::long_timer, "3 s"}, {Kind::long_timer, "9 s"}}, true),
            R"("! unsettled: 9 s")");
}

TEST_F(StartingTimers, AnyTimerIsReportedIfTheScreenAnnouncesADelay) {
  for (const char* label : {"Deleting in 8 s", "Sending in 5…", "Ends in 0:45", "Noch 30 Sekunden", "8秒後に削除"}) {
    EXPECT_EQ(unsettled_after(label, {{Kind::lingering, "a loop"}}), R"("! unsettled: a loop")") << label;
    EXPECT_EQ(unsettled_after(label, {{Kind::long_timer, "8 s"}}, true), R"("! unsettled: 8 s")") << label;
  }
  for (const char* label : {"Feed", "12 seconds ago", "In 3 stores", "Founded in 1999", "5 songs"}) {
    EXPECT_EQ(unsettled_after(label, {{Kind::lingering, "a poll"}}), "null") << label;
  }
}

}  // namespace
}  // namespace tapsight
