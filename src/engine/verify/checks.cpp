#include "engine/verify/checks.hpp"

#include "base/text.hpp"
#include "engine/answer/app_values.hpp"
#include "engine/verify/gone.hpp"
#include "screen/query/match.hpp"

namespace tapsight {
namespace {

bool has_state(const Screen& screen, const Entry& entry, const std::string& state) {
  const Node& node = screen.node(entry);
  if (state == "on" || state == "checked" || state == "off" || state == "unchecked") {
    return node.checked == tristate(state == "on" || state == "checked");
  }
  if (state == "enabled") {
    return !node.disabled;
  }
  if (state == "focused") {
    return node.focused;
  }
  return std::ranges::count(screen.states(entry), state) > 0;
}

/// Whether a part of a widget belongs to one of its choices, and that one is not chosen.
bool is_only_offered(const Tree& tree, int part, int widget) {
  const int choice = tree.closest(part, [&](int index) {
    const Node& node = tree.nodes[index];
    return index == widget || node.checked != Tristate::none || node.role == Role::option || node.role == Role::radio ||
           node.role == Role::checkbox || node.role == Role::tab || node.role == Role::menu_item;
  });
  return choice != widget && !tree.nodes[choice].selected && tree.nodes[choice].checked != Tristate::yes;
}

/// Whether the entry has this value. A text's value is its content, so that `assert id=total --value 42` works.
bool has_value(const Screen& screen, const Entry& entry, const std::string& wanted) {
  const auto is_wanted = [&](const std::string& text) { return text_matches(wanted, text, false); };
  const auto has_wanted_label = [&](const Node& part) {
    return (!part.label.empty() && is_wanted(part.label)) || (!part.drawn_label.empty() && is_wanted(part.drawn_label));
  };
  if (entry.cell_node >= 0) {
    return has_wanted_label(screen.tree.nodes[entry.cell_node]);
  }
  const Node& node = screen.node(entry);
  if (entry.role == Role::text_field) {
    return field_text_matches(wanted, node.value);
  }
  if (!node.value.empty()) {
    return is_wanted(node.value);
  }
  for (int part = entry.node; part < node.end; ++part) {
    if (has_wanted_label(screen.tree.nodes[part]) && !is_only_offered(screen.tree, part, entry.node)) {
      return true;
    }
  }
  return is_wanted(entry.label) || (entry.label.empty() && !entry.icon.empty() && is_wanted(entry.icon));
}

Result<CheckMatch> check_app_value(Session& session, const Expectation& expected, Millis max_wait) {
  View view = TRY(session.look({.max_wait = max_wait}));
  std::map<std::string, Json> values = flatten_values(view.app.values);
  for (const ScrollOffset& offset : scroll_offsets(session, view)) {
    values.emplace(offset.name, offset.offset);
  }
  const auto found = values.find(expected.value_name);
  if (found == values.end() && !view.app.fault.empty()) {
    return fail(Code::device_unavailable, "could not read the app's values: " + quote(view.app.fault),
                "tapsight help app-protocol");
  }
  if (found == values.end()) {
    const std::string absent = "the app has no value " + quote(expected.value_name);
    return expected.gone ? Result<CheckMatch>(CheckMatch{std::move(view), absent}) : not_met(absent, "tapsight state");
  }
  const std::string line = "state " + value_line(found->first, found->second);
  const bool equal = !expected.value || found->second == *expected.value ||
                     (!found->second.is_string() && found->second == parse_json(*expected.value));
  if (expected.gone || !equal) {
    return not_met(line + (expected.gone ? " is still there" : ", not " + quote(*expected.value)), "tapsight state");
  }
  return CheckMatch{std::move(view), line};
}

Result<CheckMatch> check_details(Session& session, Matches matches, const Expectation& expected) {
  Found found = TRY(expect_one_match(session, std::move(matches), expected.target));
  const Screen& screen = found.view.screen;
  const bool wants_toggle = std::ranges::any_of(expected.states, [](const std::string& state) {
    return state == "on" || state == "off" || state.ends_with("checked");
  });
  const auto has_checked_property = [&](const Entry& entry) {
    return wants_toggle ? screen.node(entry).checked != Tristate::none
                        : entry.role == Role::text_field || !screen.node(entry).value.empty();
  };
  const Entry entry = wants_toggle || expected.value
                          ? related_control(screen, found.entry, has_checked_property).value_or(found.entry)
                          : found.entry;
  const std::string line = entry_line(screen, entry);
  if (expected.value && screen.node(entry).password && !expected.value->empty()) {
    session.memory().secrets.add(*expected.value);
    return fail(Code::unsupported, fmt::format("{} is a password, which is never read", found.name()),
                "fill has checked its length already");
  }
  if (expected.value && !has_value(screen, entry, *expected.value)) {
    return not_met(fmt::format("expected the value {}, but found {}", quote(*expected.value), line));
  }
  for (const std::string& state : expected.states) {
    if (!has_state(screen, entry, state)) {
      return not_met(fmt::format("expected {}, but found {}", state, line));
    }
  }
  return CheckMatch{std::move(found.view), line, {entry}};
}

/// Whether the device reports that the target, or something that may be it, has only gone dark for a moment.
bool may_be_blinking(const View& view, const Target& target) {
  return std::ranges::any_of(view.pending, [&](const Pending& one) {
    return one.kind == Pending::Kind::blinking &&
           (target.kind != Target::Kind::label || one.what.empty() || contains_words(one.what, target.text));
  });
}

/// Watches a target that may be blinking for a whole period, and returns the last look.
Result<Matches> expect_staying_gone(Session& session, Matches matches, const Target& target) {
  constexpr Millis k_max_dark_time = 2s;
  TRY(expect_gone(session, matches, target));
  for (const Instant deadline = after(k_max_dark_time); may_be_blinking(matches.view, target) && !passed(deadline);) {
    TRY(session.pause(50ms));
    matches = TRY(find_matches(session, target, 0ms, true));
    TRY(expect_gone(session, matches, target));
  }
  return matches;
}

/// With `explain`, offscreen content is read too, to give a better error message.
Result<CheckMatch> check_screen(Session& session, const Expectation& expected, Millis max_wait, bool explain) {
  const bool out_of_sight_counts = std::ranges::any_of(
      expected.states, [](const std::string& state) { return state == "offscreen" || state == "covered"; });
  const Target& target = expected.target;
  Matches matches = TRY(find_matches(session, target, max_wait, expected.gone || explain || out_of_sight_counts));
  if (expected.gone) {
    matches = TRY(expect_staying_gone(session, std::move(matches), target));
    const char* rest = matches.entries.empty() ? "" : ", but still exists out of sight";
    return CheckMatch{std::move(matches.view), target.name() + " is not on screen" + rest};
  }
  const Screen& screen = matches.view.screen;
  if (!matches.entries.empty() && !matches.is_visible() && !out_of_sight_counts) {
    const std::string& cover = screen.place(matches.entries[0]).cover;
    const std::string name = entry_name(screen, matches.entries[0]);
    if (!cover.empty()) {
      return not_met(fmt::format("{} exists, but is covered by {}", name, cover));
    }
    const char* direction = screen.node(matches.entries[0]).frame.y < 0 ? "up" : "down";
    return not_met(name + " exists, but is out of view",
                   fmt::format("tapsight scroll {} --until {}", direction, shell_quote(escape(target.spelling))));
  }
  if (!expected.value && expected.states.empty() && matches.entries.size() > 1) {
    const std::string line =
        fmt::format("{} and {} more", entry_line(screen, matches.entries[0]), matches.entries.size() - 1);
    return CheckMatch{std::move(matches.view), line, {matches.entries[0]}};
  }
  return check_details(session, std::move(matches), expected);
}

Result<CheckMatch> check_once(Session& session, const Expectation& expected, Millis max_wait, bool explain) {
  return expected.value_name.empty() ? check_screen(session, expected, max_wait, explain)
                                     : check_app_value(session, expected, max_wait);
}

}  // namespace

const std::vector<std::string>& state_names() {
  static const std::vector<std::string> names = split(
      "on off checked unchecked mixed selected expanded collapsed enabled disabled focused password readonly invalid "
      "covered offscreen submenu",
      ' ');
  return names;
}

void record_found(Session& session, const CheckMatch& match) {
  const ContextFinder contexts(match.view.screen);
  for (const Entry& entry : match.found) {
    if (entry.uid != 0) {
      session.edit_record().add_line(match.view.screen, entry, contexts);
    }
  }
}

Result<CheckMatch> await_condition(Session& session, const Expectation& expected, Millis timeout) {
  const Instant deadline = session.deadline_for(timeout);
  while (true) {
    const bool last = passed(deadline);
    // While waiting, looks do not settle, so that something which appears only briefly is not missed.
    const Millis max_wait = timeout == 0ms ? k_settle_timeout : 0ms;
    Result<CheckMatch> match = check_once(session, expected, max_wait, last);
    // A page that is too busy to be read may recover before the timeout.
    const bool is_busy = !match && match.error().code == Code::device_unavailable && match.error().transient && !last;
    if (!is_busy && (match || !is_nonfatal(match.error().code) || (last && match.error().code == Code::ambiguous))) {
      return match;
    }
    if (last) {
      if (timeout == 0ms) {
        return not_met(match.error().message, match.error().hint);
      }
      return fail(Code::timeout, fmt::format("after {:g} s, {}", seconds(timeout), match.error().message),
                  match.error().hint);
    }
    TRY(session.pause_or_yield(std::min(50ms, time_left(deadline))));
  }
}

Result<CheckMatch> await_stable_condition(Session& session, const Expectation& expected, Millis timeout,
                                          Millis max_wait) {
  while (true) {
    TRY(await_condition(session, expected, timeout));
    Result<CheckMatch> match = check_once(session, expected, max_wait, false);
    if (match || !is_screen_failure(match.error().code) || passed(session.deadline_for(timeout))) {
      return match;
    }
  }
}

}  // namespace tapsight
