#include "engine/look/idle.hpp"

#include <gtest/gtest.h>

namespace tapsight {
namespace {

using PendingKind = Pending::Kind;
using IdleStep = IdleDecision::Step;

IdleStep step_for(PendingKind kind, const IdleContext& question) {
  return decide_idle(std::vector<Pending>{{kind, "work"}}, question).step;
}

TEST(Idle, SureWorkIsAwaitedAndNamedWhenTimeIsUp) {
  for (const PendingKind kind : {PendingKind::busy, PendingKind::loading, PendingKind::request, PendingKind::motion,
                                 PendingKind::timer, PendingKind::blank}) {
    EXPECT_EQ(step_for(kind, {}), IdleStep::wait);
    EXPECT_EQ(step_for(kind, {.transient_ui = TransientUi::toast}), IdleStep::wait);
    const IdleDecision late = decide_idle(std::vector<Pending>{{kind, "work"}}, {.timed_out = true});
    EXPECT_EQ(late.step, IdleStep::report_unsettled);
    EXPECT_EQ(late.reason, "work");
  }
}

TEST(Idle, ABlankScreenIsNeverDone) {
  EXPECT_EQ(step_for(PendingKind::blank, {.was_blank = true}), IdleStep::report_unsettled);
  EXPECT_EQ(step_for(PendingKind::blank, {.after_input = true, .was_blank = true}), IdleStep::wait);
}

TEST(Idle, TheTimeOfAnOfferIsLeftToTheCaller) {
  EXPECT_EQ(step_for(PendingKind::slow_timer, {.awaits_slow_work = true}), IdleStep::wait);
  EXPECT_EQ(step_for(PendingKind::slow_timer, {.awaits_slow_work = true, .transient_ui = TransientUi::control}),
            IdleStep::report_unsettled);
  EXPECT_EQ(step_for(PendingKind::slow_timer, {.awaits_slow_work = true, .transient_ui = TransientUi::toast}),
            IdleStep::done);
}

TEST(Idle, OnlyAPictureWaitsForDecoration) {
  EXPECT_EQ(step_for(PendingKind::cosmetic, {.after_input = true}), IdleStep::done);
  EXPECT_EQ(step_for(PendingKind::cosmetic, {.for_screenshot = true}), IdleStep::wait);
}

}  // namespace
}  // namespace tapsight
