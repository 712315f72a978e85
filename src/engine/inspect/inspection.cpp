#include "engine/inspect/inspection.hpp"

#include <set>

#include "base/text.hpp"
#include "engine/conditions/changes.hpp"
#include "picture/codecs.hpp"

namespace tapsight {
namespace {

/// The sizes come last, since a page may keep a part of the layout that it had at another size.
constexpr auto k_swept_conditions = std::to_array<std::pair<Condition, const char*>>({{Condition::appearance, "dark"},
                                                                                      {Condition::locale, "ar-EG"},
                                                                                      {Condition::font_scale, "1.5"},
                                                                                      {Condition::size, "320x568"},
                                                                                      {Condition::size, "820x1180"}});

/// A page may adapt its layout on a timer, which nothing ties to the condition. A fault must outlast this.
constexpr Millis k_time_to_adapt = 500ms;

Json whole_screen_fault(const Screen& screen, Rule rule, const std::string& label, const std::string& detail) {
  return {{"rule", rule_name(rule)},
          {"label", label.empty() ? "screen" : label},
          {"element", label.empty() ? "screen" : quote(cut(label, 200))},
          {"detail", detail},
          {"frame", rounded_json(screen.tree.screen)}};
}

bool is_blank(const Screen& screen) {
  const auto has_entry = [&](Visibility visibility) {
    return std::ranges::any_of(screen.entries,
                               [&](const Entry& entry) { return screen.place(entry).visibility == visibility; });
  };
  const auto is_drawing = [&](const Entry& entry) { return entry.opaque && screen.visible(entry); };
  // A page whose first screen is empty has its content further down, unless something has covered that screen.
  return find_busy_signs(screen.tree).blank && std::ranges::none_of(screen.entries, is_drawing) &&
         (has_entry(Visibility::covered) || !has_entry(Visibility::offscreen));
}

Result<std::optional<Image>> take_picture(Session& session, const Screen& screen) {
  Image picture = TRY(decode_image(TRY(session.device().capture(true, session.cancel()))));
  // A window that forbids screenshots comes out black.
  if (std::ranges::count(picture.pixels, Colour{}) > std::ssize(picture.pixels) * 0.9 &&
      needs_picture_for_layout(screen) &&
      std::all_of(&picture.at(0, picture.size.height / 10), &picture.at(0, picture.size.height * 9 / 10),
                  [](const Colour& pixel) { return pixel == Colour{}; })) {
    session.memory().journal.notify(
        {Notice::Kind::note, "the picture is black, so nothing was checked that needs one"});
    return std::nullopt;
  }
  return picture;
}

void give_refs_to_faulty(Session& session, Screen& screen, const std::vector<Fault>& faults) {
  std::set<int> faulty_nodes;
  std::ranges::transform(faults, std::inserter(faulty_nodes, faulty_nodes.end()), &Fault::node);
  std::vector<Entry> controls;
  std::ranges::copy_if(screen.entries, std::back_inserter(controls), [&](const Entry& entry) {
    const auto faulty = faulty_nodes.lower_bound(entry.node);
    return is_control(entry.role) && screen.visible(entry) && faulty != faulty_nodes.end() &&
           screen.tree.contains(entry.node, *faulty);
  });
  session.record_shown(screen, controls);
  const std::vector<int> entry_at = screen.entry_indexes();
  for (const Entry& control : controls) {
    screen.entries[entry_at[control.node]].ref = control.ref;
  }
}

/// A larger screen brings old faults into view, so a fault is blamed only on a condition that can cause its kind.
bool can_cause(Condition condition, const std::string& rule) {
  if (rule == "blank" || rule == "exception") {
    return true;
  }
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

/// Sets the condition, and returns the faults that it adds. The caller must undo the condition.
Result<Json> faults_under(Session& session, Condition condition, const char* value, const Inspected& before,
                          Millis max_wait) {
  const ConditionState state = TRY(TRY(adjustable(session))->read_condition(condition, value, session.cancel()));
  if (state.needs_restart || !state.lasting_harm.empty()) {
    return fail(Code::unsupported, state.needs_restart ? "an app sees it only when it starts" : state.lasting_harm);
  }
  TRY(change_conditions(session, {{condition, value}}, Lifetime::temporary));
  const InspectOptions options{
      .max_wait = max_wait, .with_picture = condition == Condition::appearance, .after_change = true};
  const auto added_faults = [&]() -> Result<Json> {
    Json added = Json::array();
    std::ranges::copy_if(TRY(inspect_screen(session, options)).faults, std::back_inserter(added),
                         [&](const Json& fault) { return is_caused_by(condition, fault, before); });
    return added;
  };
  if (Json added = TRY(added_faults()); added.empty()) {
    return added;
  }
  TRY(session.pause(k_time_to_adapt));
  return added_faults();
}

}  // namespace

Json screen_faults(const Screen& screen, const std::vector<Fault>& element_faults, const std::vector<Report>& errors) {
  const Tree& tree = screen.tree;
  Json faults = Json::array();
  std::set<std::string> exceptions;
  for (const Report& error : errors) {
    const std::string message = error_summary(error.text, 0);
    if (error.kind != Report::Kind::log && exceptions.insert(message).second) {
      faults.push_back(whole_screen_fault(screen, Rule::exception, message,
                                          "uncaught" + escape(error_summary(error.text, 1).substr(message.size()))));
    }
  }
  if (tree.http_status >= 400) {
    faults.push_back(whole_screen_fault(screen, Rule::error_page, "", fmt::format("HTTP {}", tree.http_status)));
  } else if (tree.page.starts_with("chrome-error:")) {
    faults.push_back(whole_screen_fault(screen, Rule::error_page, "", "the browser could not load the page"));
  } else if (is_blank(screen)) {
    const std::string cause = errors.empty() ? "" : ", after " + quote(error_summary(errors.back().text, 1));
    faults.push_back(whole_screen_fault(screen, Rule::blank, "", "it has nothing to read or press" + cause));
  }
  for (const bool is_advice : {false, true}) {
    for (const Fault& fault : element_faults) {
      if (fault.is_advice == is_advice) {
        faults.push_back(fault_json(screen, fault));
      }
    }
  }
  return faults;
}

Result<Inspected> inspect_screen(Session& session, const InspectOptions& options) {
  View view = TRY(session.look({.request = {.whole = options.whole, .appearance = true},
                                .max_wait = options.max_wait,
                                .after_input = options.after_change,
                                .for_screenshot = options.awaits_cosmetics}));
  Screen& screen = view.screen;
  std::optional<Image> picture;
  if (options.with_picture || needs_picture_for_layout(screen)) {
    picture = TRY(take_picture(session, screen));
  }
  const std::vector<Fault> faults = find_faults(screen, picture ? &*picture : nullptr);
  if (options.give_refs) {
    give_refs_to_faulty(session, screen, faults);
  } else {
    std::ranges::for_each(screen.entries, [](Entry& entry) { entry.ref = 0; });
  }
  session.collect_reports();
  const Journal& journal = session.memory().journal;
  Json listed = screen_faults(screen, faults, journal.errors_after(journal.page_start));
  return Inspected{std::move(view), std::move(listed), std::move(picture)};
}

Result<Sweep> sweep_screen(Session& session, Millis max_wait) {
  TRY(adjustable(session));
  const Inspected before = TRY(inspect_screen(session, {.max_wait = max_wait}));
  Sweep sweep{.own = before.faults.size()};
  for (const auto& [condition, value] : k_swept_conditions) {
    const std::string name = condition_name(condition) + "=" + value;
    const Result<Json> now = faults_under(session, condition, value, before, max_wait);
    TRY(undo_conditions(session, Lifetime::temporary));
    if (!now) {
      if (now.error().code != Code::unsupported) {
        return Failure(now.error());
      }
      sweep.skipped.push_back(fmt::format("{} ({})", name, now.error().message));
      continue;
    }
    sweep.tried.push_back(name);
    for (Json fault : *now) {
      fault["condition"] = name;
      sweep.added.push_back(std::move(fault));
    }
  }
  TRY(session.look({.max_wait = max_wait, .after_input = true}));
  return sweep;
}

}  // namespace tapsight
