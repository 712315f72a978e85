#include "engine/widgets/stepper.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/act/aim.hpp"
#include "engine/look/answer.hpp"
#include "screen/query/purposes.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr int k_most_steps = 200;

bool on_one_line(const Rect& a, const Rect& b) {
  return std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y) > std::min(a.height, b.height) / 4;
}

/// A price is no count.
std::optional<double> count_shown(const Screen& screen, const Entry& entry) {
  static const RE2 currency(R"(\p{Sc})");
  const std::string& value = screen.node(entry).value;
  const std::string text = value.empty() ? wording_of(screen, entry) : value;
  return RE2::PartialMatch(text, currency) ? std::nullopt : sole_number(text);
}

bool is_caption(const Screen& screen, const Entry& entry) {
  return !is_control(entry.role) && !count_shown(screen, entry) && !alphanumerics(without_digits(entry.label)).empty();
}

using Entries = std::vector<const Entry*>;

Entries entries_on_line(const Screen& screen, const Rect& line) {
  Entries found;
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry) && on_one_line(screen.node(entry).frame, line) &&
        screen.node(entry).frame.height < line.height * 6) {
      found.push_back(&entry);
    }
  }
  std::ranges::stable_sort(found, {}, [&](const Entry* entry) { return entry->node; });
  return found;
}

/// The lines that may belong to an entry's stepper: those of the smallest part of the tree around it that has both
/// buttons, and that lie between it and the next caption.
Entries stepper_parts(const Screen& screen, const Entry& entry) {
  const auto has_button = [&](const Entries& entries) {
    return std::ranges::any_of(entries, [&](const Entry* one) { return has_purpose(screen, *one, Purpose::increase); });
  };
  Entries line = entries_on_line(screen, screen.node(entry).frame);
  if (!has_button(line)) {  // It may be a caption above the stepper, if the stepper has none of its own.
    const auto own = std::ranges::find(screen.entries, entry.node, &Entry::node);
    if (is_control(entry.role) || own == screen.entries.end() || own + 1 == screen.entries.end() ||
        screen.node(*(own + 1)).frame.y - screen.node(entry).frame.bottom() > screen.node(entry).frame.height * 1.5) {
      return {};
    }
    line = entries_on_line(screen, screen.node(*(own + 1)).frame);
    const auto starts_own_row = [&](const Entry* one) {
      return one->node != entry.node && is_caption(screen, *one) &&
             screen.node(*one).parent != screen.node(entry).parent;
    };
    const bool is_list =
        std::ranges::any_of(line,
                            [&](const Entry* one) { return is_caption(screen, *one) && one->node != entry.node; }) &&
        screen.node(*(own + 1)).frame.height >= screen.node(entry).frame.height;
    if (is_list || std::ranges::any_of(line, starts_own_row)) {
      return {};
    }
  }
  for (int around = entry.node; around >= 0; around = screen.tree.nodes[around].parent) {
    Entries inside;
    std::ranges::copy_if(line, std::back_inserter(inside),
                         [&](const Entry* one) { return screen.tree.holds(around, one->node); });
    if (has_button(inside)) {
      line = std::move(inside);
      break;
    }
  }
  // Of two steppers on one line, each follows its caption.
  if (std::ranges::count_if(line, [&](const Entry* one) { return has_purpose(screen, *one, Purpose::increase); }) > 1) {
    const auto is_other_caption = [&](const Entry* one) { return one->node != entry.node && is_caption(screen, *one); };
    const auto own = std::ranges::lower_bound(line, entry.node, {}, &Entry::node);
    const auto first = is_caption(screen, entry)
                           ? own
                           : std::find_if(std::make_reverse_iterator(own), line.rend(), is_other_caption).base();
    line = Entries(first, std::find_if(own, line.end(), is_other_caption));
  }
  return line;
}

/// The one control with this purpose. A sign or an icon is surer than a word such as "More".
const Entry* only_button(const Screen& screen, const Entries& parts, Purpose purpose) {
  Entries found;
  std::ranges::copy_if(parts, std::back_inserter(found),
                       [&](const Entry* one) { return has_purpose(screen, *one, purpose); });
  if (found.size() > 1) {
    std::erase_if(found, [](const Entry* one) { return fold(one->label) == "more" || fold(one->label) == "less"; });
  }
  return found.size() == 1 ? found[0] : nullptr;
}

/// The text that says what a stepper counts; empty if there is none.
std::string subject_of(const Screen& screen, const Stepper& stepper) {
  const Context context = Contexts(screen).of(stepper.increase);
  for (const Part part : {Part::row, Part::beside}) {
    for (const Entry* other : context.parts[part]) {
      if (!count_shown(screen, *other) && alphanumerics(without_digits(other->label)).size() > 1 &&
          !has_purpose(screen, *other, Purpose::decrease)) {
        return other->label;
      }
    }
  }
  return {};
}

}  // namespace

std::optional<Stepper> find_stepper(const Screen& screen, const Entry& entry) {
  const Entries parts = stepper_parts(screen, entry);
  const Entry* increase = only_button(screen, parts, Purpose::increase);
  const Entry* decrease = only_button(screen, parts, Purpose::decrease);
  if (increase == nullptr || decrease == nullptr) {
    return std::nullopt;
  }
  Entries counts;
  std::ranges::copy_if(parts, std::back_inserter(counts), [&](const Entry* one) {
    return one != increase && one != decrease && count_shown(screen, *one);
  });
  const auto is_outside = [&](const Entry* one) {
    return (one->tap.x - increase->tap.x) * (one->tap.x - decrease->tap.x) >= 0;
  };
  if (!std::ranges::all_of(counts, is_outside)) {
    std::erase_if(counts, is_outside);
  }
  if (counts.size() != 1) {
    return std::nullopt;
  }
  return Stepper{*decrease, *increase, count_shown(screen, *counts[0]).value_or(0)};
}

Result<> set_stepper(Session& session, Found found, double value) {
  const std::string name = found.name();
  std::optional<double> before;
  std::optional<Stepper> stepper = find_stepper(found.view.screen, found.entry);
  const std::string subject = stepper ? subject_of(found.view.screen, *stepper) : "";
  for (int steps = 0;; ++steps) {
    // A row that reaches zero may go, and the next one then takes its place and its objects.
    if (!stepper || subject_of(found.view.screen, *stepper) != subject) {
      if (before == 1 && value == 0) {
        return {};
      }
      return fail(Code::stale_ref,
                  fmt::format("the buttons of {} went away while it was being set, after it showed {}", name,
                              before.value_or(0)),
                  "tapsight ui");
    }
    if (std::abs(stepper->value - value) < 1e-9) {
      return {};
    }
    const Entry button = stepper->value < value ? stepper->increase : stepper->decrease;
    const bool passed_it = before && (*before - value) * (stepper->value - value) < 0;
    if (before == stepper->value || passed_it || steps == k_most_steps || found.view.screen.node(button).disabled) {
      return fail(Code::text_mismatch, fmt::format("{} shows {}, not {}", name, stepper->value, value),
                  passed_it               ? "it moves in larger steps"
                  : steps == k_most_steps ? "run the command again to go on"
                                          : "it goes no further");
    }
    before = stepper->value;
    TRY(tap_seen(session, found.view.screen, button));
    View view = TRY(look_for_answer(session, {}));
    // The named entry may be the count itself, which an app may draw anew.
    std::optional<Found> same = follow_widget(view, found);
    if (!same) {
      found.entry = button;
      same = follow_widget(std::move(view), found);
    }
    stepper = same ? find_stepper(same->view.screen, same->entry) : std::nullopt;
    found = std::move(same).value_or(Found());
  }
}

}  // namespace tapsight
