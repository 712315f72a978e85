#include "engine/act/back.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/act/aim.hpp"
#include "screen/query/dates.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

/// Whether a control that can also mean "previous" may turn a calendar or a pager: its line has its opposite, a date or
/// a page number.
bool may_turn_pages(const Screen& screen, const Entry& control) {
  static const RE2 page_number(R"((?:\pL+ )?\d+ ?(?:/|\pL{1,3}) ?\d+)");
  const auto has_words = [](const Entry& entry) { return !alphanumerics(entry.label).empty(); };
  const auto is_pager_part = [&](const Entry& other) {
    if (!screen.visible(other) || !overlap_vertically(screen.node(other).frame, screen.node(control).frame)) {
      return false;
    }
    // A bar may have a back arrow and a "Next" that submits.
    const bool is_opposite =
        has_purpose(screen, other, Purpose::later) && (has_words(control) || fold_case(other.label) != "next");
    const bool is_month = month_in(other.label) && is_date_or_time(other.label + " 1");
    return is_opposite || is_month || (year_in(other.label) && is_date_or_time(other.label)) ||
           RE2::FullMatch(other.label, page_number);
  };
  return has_purpose(screen, control, Purpose::earlier) && std::ranges::any_of(screen.entries, is_pager_part);
}

}  // namespace

// This never uses an edge swipe, which can trigger a row's swipe action on a screen with no way back.
Result<> go_back(Session& session) {
  auto* browser = dynamic_cast<LocalBrowser*>(&session.device());
  const bool has_key = session.device().traits().back_key;
  if (has_key && (browser == nullptr || !browser->is_at_first_page(session.cancel()))) {
    return session.press(Key::back);
  }
  const View view = TRY(session.look({.max_wait = k_aim_timeout}));
  const Screen& screen = view.screen;
  const Rect& area = screen.tree.screen;
  std::vector<Entry> buttons;
  std::vector<Entry> candidates;
  for (const Entry& entry : screen.entries) {
    // Either corner counts: the back button is on the right in right-to-left languages.
    const bool in_corner = entry.tap.y < area.height / 5 && std::abs(entry.tap.x - area.centre().x) > area.width / 6;
    if (!is_control(entry.role) || !screen.place(entry).is_hittable()) {
      continue;
    }
    // UIKit gives its own back button this id, and the previous screen's title as its label.
    const bool is_uikit_back = screen.node(entry).id == "BackButton" && !screen.node(entry).origin.web && !has_key;
    if (is_uikit_back || (in_corner && has_purpose(screen, entry, Purpose::back) && !may_turn_pages(screen, entry))) {
      buttons.push_back(entry);
    } else if (in_corner) {
      candidates.push_back(entry);
    }
  }
  if (buttons.size() > 1) {
    return fail(Code::ambiguous, fmt::format("{} controls may lead back", buttons.size()),
                "tap one by its ref:" + show_candidates(session, screen, buttons));
  }
  if (!buttons.empty()) {
    return tap_entry(session, screen, buttons[0]);
  }
  Result<> result = fail(Code::not_found, "this device has no back key, and the screen has no back button",
                         "tap what closes this screen, or: tapsight gesture swipe-from-left-edge");
  if (has_key) {
    result = session.press(Key::back);
  }
  if (!result && result.error().code == Code::not_found && !candidates.empty()) {
    result.error().hint += "; one of these may lead back:" + show_candidates(session, screen, candidates);
  }
  return result;
}

}  // namespace tapsight
