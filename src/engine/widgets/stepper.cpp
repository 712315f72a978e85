#include "engine/widgets/stepper.hpp"

#include "engine/act/aim.hpp"
#include "screen/query/purposes.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

constexpr int k_most_steps = 200;

bool on_one_line(const Rect& a, const Rect& b) {
  return a.y < b.bottom() && b.y < a.bottom();
}

/// Of the entries that pass, the one nearest to a point.
template <typename Test>
const Entry* nearest_to(const Screen& screen, Point point, Test passes) {
  const Entry* best = nullptr;
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry) && (best == nullptr || (entry.tap - point).length() < (best->tap - point).length()) &&
        passes(entry)) {
      best = &entry;
    }
  }
  return best;
}

std::optional<double> count_shown(const Screen& screen, const Entry& entry) {
  const std::string& value = screen.node(entry).value;
  return sole_number(value.empty() ? wording_of(screen, entry) : value);
}

}  // namespace

std::optional<Stepper> find_stepper(const Screen& screen, const Entry& entry) {
  const Rect& own = screen.node(entry).frame;
  const auto button = [&](Purpose purpose, const Rect& line) {
    return nearest_to(screen, entry.tap, [&](const Entry& other) {
      return on_one_line(screen.node(other).frame, line) && has_purpose(screen, other, purpose);
    });
  };
  // The entry may be a caption above the stepper.
  const Rect line =
      button(Purpose::increase, own) != nullptr || entry.role != Role::text ? own : own.moved({0, own.height * 1.5});
  const Entry* increase = button(Purpose::increase, line);
  const Entry* decrease = button(Purpose::decrease, line);
  if (increase == nullptr || decrease == nullptr) {
    return std::nullopt;
  }
  const Rect both = screen.node(*increase).frame.unite(screen.node(*decrease).frame);
  const Entry* count = nearest_to(screen, both.centre(), [&](const Entry& other) {
    return &other != increase && &other != decrease && on_one_line(screen.node(other).frame, both) &&
           count_shown(screen, other);
  });
  return count == nullptr ? std::nullopt
                          : std::optional(Stepper{*decrease, *increase, count_shown(screen, *count).value_or(0)});
}

Result<> set_stepper(Session& session, Found found, double value) {
  const std::string name = found.name();
  std::optional<double> before;
  std::optional<Stepper> stepper = find_stepper(found.view.screen, found.entry);
  for (int steps = 0;; ++steps) {
    if (!stepper) {
      return fail(Code::stale_ref, fmt::format("the buttons of {} went away while it was being set", name),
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
    found.entry = button;
    std::optional<Found> same = follow_widget(TRY(session.look({.after_input = true})), found);
    stepper = same ? find_stepper(same->view.screen, same->entry) : std::nullopt;
    found = std::move(same).value_or(Found());
  }
}

}  // namespace tapsight
