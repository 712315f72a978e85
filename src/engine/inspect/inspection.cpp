#include "engine/inspect/inspection.hpp"

#include "base/text.hpp"
#include "engine/conditions/changes.hpp"
#include "inspect/fault.hpp"
#include "picture/codecs.hpp"

namespace tapsight {
namespace {

constexpr auto k_swept_conditions = std::to_array<std::pair<Condition, const char*>>({{Condition::appearance, "dark"},
                                                                                      {Condition::font_scale, "1.5"},
                                                                                      {Condition::size, "320x568"},
                                                                                      {Condition::size, "820x1180"},
                                                                                      {Condition::locale, "ar-EG"}});

Result<Inspected> inspect(Session& session, Millis max_wait, bool after_change, bool with_colours, bool give_refs) {
  View view = TRY(session.look(
      {.request = {.appearance = true}, .max_wait = max_wait, .after_input = after_change, .for_screenshot = true}));
  Screen& screen = view.screen;
  std::optional<Image> picture;
  if (with_colours || needs_picture_for_layout(screen)) {
    picture = TRY(decode_image(TRY(session.device().capture(true, session.cancel()))));
    // A window that forbids screenshots comes out black.
    if (std::ranges::count(picture->pixels, Colour{}) > std::ssize(picture->pixels) * 0.9 &&
        needs_picture_for_layout(screen) &&
        std::all_of(&picture->at(0, picture->size.height / 10), &picture->at(0, picture->size.height * 9 / 10),
                    [](const Colour& pixel) { return pixel == Colour{}; })) {
      picture.reset();
      session.memory().journal.notify(
          {Notice::Kind::note, "the picture is black, so nothing was checked that needs one"});
    }
  }
  const std::vector<Fault> faults = find_faults(screen, picture ? &*picture : nullptr);
  for (Entry& entry : screen.entries) {
    const auto is_in_entry = [&](const Fault& fault) { return screen.tree.contains(entry.node, fault.node); };
    if (give_refs && is_control(entry.role) && std::ranges::any_of(faults, is_in_entry)) {
      session.record_shown(screen, {&entry, 1});
    }
    entry.ref = give_refs ? entry.ref : 0;
  }
  Json listed = Json::array();
  std::ranges::transform(faults, std::back_inserter(listed),
                         [&](const Fault& fault) { return fault_json(screen, fault); });
  return Inspected{std::move(view), std::move(listed)};
}

/// A larger screen brings old faults into view, so a fault is blamed only on a condition that can cause its kind.
bool can_cause(Condition condition, const std::string& rule) {
  if (condition == Condition::appearance) {
    return rule == "contrast" || rule == "broken-image";
  }
  if (rule == "leaked-value") {
    return condition == Condition::locale;
  }
  return rule != "contrast" && rule != "no-name" && rule != "broken-image";
}

bool is_caused_by(Condition condition, const Json& fault, const Inspected& before) {
  const std::string rule = text_at(fault, "rule");
  // Text that was already faint counts as a new fault if it has become unreadable.
  const bool is_unreadable = rule == "contrast" && !(parse_number(split(text_at(fault, "detail"), ':')[0]) > 2);
  const auto is_same = [&](const Json& old) {
    const bool same_detail = old["detail"] == fault["detail"];
    return (fault_key(old) == fault_key(fault) && (!is_unreadable || same_detail)) ||
           (old["rule"] == rule && (rule == "contrast" || rule == "small-target") && same_detail);
  };
  return can_cause(condition, rule) && std::ranges::none_of(before.faults, is_same);
}

/// Sets the condition and inspects the screen. The caller must undo the condition.
Result<Inspected> inspect_under(Session& session, Condition condition, const char* value, Millis max_wait) {
  const ConditionState state = TRY(TRY(adjustable(session))->read_condition(condition, value, session.cancel()));
  if (state.needs_restart || !state.lasting_harm.empty()) {
    return fail(Code::unsupported, state.needs_restart ? "an app sees it only when it starts" : state.lasting_harm);
  }
  TRY(change_conditions(session, {{condition, value}}, Lifetime::temporary));
  return inspect(session, max_wait, true, condition == Condition::appearance, false);
}

}  // namespace

Result<Inspected> inspect_screen(Session& session, Millis max_wait, bool give_refs) {
  return inspect(session, max_wait, false, true, give_refs);
}

Result<Sweep> sweep_screen(Session& session, Millis max_wait) {
  TRY(adjustable(session));
  const Inspected before = TRY(inspect_screen(session, max_wait, false));
  Sweep sweep{.own = before.faults.size()};
  for (const auto& [condition, value] : k_swept_conditions) {
    const std::string name = condition_name(condition) + "=" + value;
    const Result<Inspected> now = inspect_under(session, condition, value, max_wait);
    TRY(undo_conditions(session, Lifetime::temporary));
    if (!now) {
      if (now.error().code != Code::unsupported) {
        return Failure(now.error());
      }
      sweep.skipped.push_back(fmt::format("{} ({})", name, now.error().message));
      continue;
    }
    sweep.tried.push_back(name);
    for (Json fault : now->faults) {
      if (is_caused_by(condition, fault, before)) {
        fault["condition"] = name;
        sweep.added.push_back(std::move(fault));
      }
    }
  }
  TRY(session.look({.max_wait = max_wait, .after_input = true}));
  return sweep;
}

}  // namespace tapsight
