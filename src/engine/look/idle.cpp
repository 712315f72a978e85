#include "engine/look/idle.hpp"

#include <algorithm>

namespace tapsight {

std::vector<Pending::Kind> blocking_kinds(const IdleContext& context) {
  using Kind = Pending::Kind;
  std::vector kinds{Kind::busy, Kind::loading, Kind::motion, Kind::unconfirmed, Kind::request, Kind::timer};
  if (context.for_screenshot) {
    kinds.push_back(Kind::cosmetic);
  }
  return kinds;
}

IdleDecision decide_idle(std::span<const Pending> pending, const IdleContext& context) {
  using Kind = Pending::Kind;
  std::vector<Kind> awaited = blocking_kinds(context);
  std::vector<Kind> reported;
  // Do not wait for a toast or a countdown to end, because the caller may want to act on it.
  if (context.transient_ui != TransientUi::toast) {
    std::vector<Kind>& kinds = context.transient_ui == TransientUi::none ? awaited : reported;
    if (context.after_input) {
      kinds.push_back(Kind::spinner);
    }
    if (context.awaits_slow_work) {
      kinds.push_back(Kind::slow_timer);
    }
  }
  // A screen that was blank before is not waited for again, but it is still reported as unsettled.
  if (context.was_blank && !context.after_input) {
    reported.push_back(Kind::blank);
  } else {
    awaited.push_back(Kind::blank);
  }
  for (const Kind kind : awaited) {
    if (const auto found = std::ranges::find(pending, kind, &Pending::kind); found != pending.end()) {
      return {context.timed_out ? IdleDecision::Step::report_unsettled : IdleDecision::Step::wait, found->what};
    }
  }
  const auto found = std::ranges::find_first_of(pending, reported, {}, &Pending::kind);
  return found == pending.end() ? IdleDecision() : IdleDecision{IdleDecision::Step::report_unsettled, found->what};
}

std::string unawaited_work(std::span<const Pending> pending, bool changed) {
  using Kind = Pending::Kind;
  const auto found = std::ranges::find_if(pending, [&](const Pending& one) {
    return one.kind == Kind::late_request || one.kind == Kind::long_timer ||
           (!changed && (one.kind == Kind::slow_timer || one.kind == Kind::lingering));
  });
  return found == pending.end() ? "" : found->what;
}

}  // namespace tapsight
