#include "engine/answer/filled.hpp"

#include "base/text.hpp"
#include "engine/values/read_back.hpp"
#include "engine/values/stepper_parts.hpp"
#include "screen/query/dates.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

std::string toggle_name(const Entry& toggle) {
  return toggle.label.empty() ? std::string(role_name(toggle.role)) : toggle.label;
}

std::string widget_value(const Screen& screen, const Entry& widget) {
  const Node& node = screen.node(widget);
  if (node.checked != Tristate::none) {
    return fmt::format("{} {}", toggle_name(widget), node.checked == Tristate::no ? "off" : "on");
  }
  if (!node.value.empty() || widget.role == Role::text_field) {
    return node.value;
  }
  const std::optional<Stepper> stepper = widget.role == Role::select ? std::nullopt : find_stepper(screen, widget);
  return stepper ? fmt::format("{}", stepper->value) : normalize_space(full_text(screen, widget));
}

/// Takes the widgets' current values as the expected ones, after a button that may be meant to change them. Adds a
/// notice for a value that has changed and is shown nowhere else.
void accept_values(Session& session, const Screen& screen) {
  Record& record = session.edit_record();
  std::erase_if(record.filled, [&](const auto& one) { return screen.entry_with_uid(one.first) == nullptr; });
  for (auto& [uid, text] : record.filled) {
    const std::string before = std::exchange(text, widget_value(screen, *screen.entry_with_uid(uid)));
    const auto shows_old_value = [&](const Entry& entry) { return contains_words(full_text(screen, entry), before); };
    const bool is_checkable = screen.node(*screen.entry_with_uid(uid)).checked != Tristate::none;
    if (!is_checkable && !has_same_meaning(before, text) && std::ranges::none_of(screen.entries, shows_old_value)) {
      session.memory().journal.notify({Notice::Kind::changed, describe_rewrite(before, text)});
    }
  }
}

/// On blur, a field may rewrite a date in an order that its own hint contradicts.
void notify_swapped_dates(Session& session, const Screen& screen) {
  for (const auto& [uid, text] : session.record().filled) {
    const Entry* field = screen.entry_with_uid(uid);
    const std::optional<Date> date = parse_iso_date(text);
    if (field == nullptr || !date) {
      continue;
    }
    if (const Node& node = screen.node(*field); swaps_day_and_month(node.value, node.hint, *date)) {
      session.memory().journal.notify({Notice::Kind::field, describe_rewrite(text, node.value), node.value});
    }
  }
}

/// Whether the tap on a checkbox has raised a question, so that its state changes only after the answer.
bool has_asked_first(const Screen& screen, const Entry& checkbox) {
  return !screen.place(checkbox).is_hittable();
}

}  // namespace

void check_filled_widgets(Session& session, const Screen& screen, bool is_settled) {
  using Effect = CommandEffects::Effect;
  CommandEffects& effects = session.effects();
  effects.has_checked_widgets = true;
  notify_swapped_dates(session, screen);
  const Entry* widget = screen.entry_with_uid(effects.widget);
  if (widget == nullptr) {
    if (session.sent() != Sent::no) {
      accept_values(session, screen);
    }
    return;
  }
  const Tristate checked = screen.node(*widget).checked;
  if (is_settled && effects.effect == Effect::toggled && checked == effects.was_checked &&
      !has_asked_first(screen, *widget) && (widget->role != Role::radio || checked == Tristate::no)) {
    session.memory().journal.notify(
        {Notice::Kind::field, fmt::format("it was tapped, and is still {}", widget_value(screen, *widget))});
  }
  std::map<uint64_t, std::string> filled = session.record().filled;
  const auto is_out_of_view = [&](const auto& one) { return screen.entry_with_uid(one.first) == nullptr; };
  std::optional<Screen> whole_screen;
  if (screen.tree.conventions.is_web_page && screen.more.any() && std::ranges::any_of(filled, is_out_of_view)) {
    Result<View> view = session.look({{.whole = true}, 0ms});
    if (view) {
      whole_screen = std::move(view->screen);
    } else {
      session.memory().journal.notify(
          {Notice::Kind::field, "the earlier fields could not be read: " + view.error().message});
    }
  }
  const Screen& now = whole_screen ? *whole_screen : screen;
  for (auto& [uid, text] : filled) {
    const Entry* other = now.entry_with_uid(uid);
    if (other == nullptr) {
      continue;
    }
    const std::string before = std::exchange(text, widget_value(now, *other));
    // One checkbox or radio button may turn others on or off.
    const bool are_both_checkable = checked != Tristate::none && now.node(*other).checked != Tristate::none;
    if (uid != widget->uid && !effects.aimed_at.contains(uid) && !are_both_checkable) {
      session.memory().journal.check_field(before, text);
    }
  }
  if (!effects.typed_secret && !screen.node(*widget).password && effects.effect != Effect::focused) {
    filled[widget->uid] = widget_value(screen, *widget);
  }
  session.edit_record().filled = std::move(filled);
}

Result<> refuse_changed_widgets(Session& session, const Screen& screen) {
  std::vector<std::string> changes;
  for (auto& [uid, text] : session.edit_record().filled) {
    const Entry* widget = screen.entry_with_uid(uid);
    if (widget == nullptr || session.effects().aimed_at.contains(uid)) {
      continue;
    }
    const std::string before = std::exchange(text, widget_value(screen, *widget));
    const bool is_recycled =
        screen.node(*widget).checked != Tristate::none && !before.starts_with(toggle_name(*widget) + " ");
    if (!has_same_meaning(before, text) && !is_recycled) {
      changes.push_back(fmt::format("{} held {}, and has changed to {}", entry_name(screen, *widget),
                                    quote(cut(before, 80)), quote(cut(text, 80))));
    }
  }
  if (changes.empty()) {
    return {};
  }
  return fail(Code::stale_ref, join(changes, "; "), "set it again, or run the same command again");
}

}  // namespace tapsight
