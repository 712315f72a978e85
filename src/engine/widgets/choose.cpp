#include "engine/widgets/choose.hpp"

#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "engine/act/seek.hpp"
#include "engine/act/text_entry.hpp"
#include "engine/widgets/wheel.hpp"
#include "gesture/paths.hpp"
#include "screen/layout/scrollers.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

Result<size_t> option_index(const std::vector<std::string>& options, const Choice& choice, const std::string& picker,
                            const std::string& listed) {
  const std::string& wanted = choice.label;
  for (const bool loosely : {false, true}) {
    const auto is_match = [&](const std::string& option) {
      return loosely && choice.partial ? fold(option).find(fold(wanted)) != std::string::npos
                                       : text_matches(wanted, option, loosely);
    };
    if (std::ranges::count_if(options, is_match) > 1) {
      return fail(Code::ambiguous, fmt::format("{} has several options {}", picker, quote(wanted)),
                  "tap it, then use button down and button enter");
    }
    if (const auto found = std::ranges::find_if(options, is_match); found != options.end()) {
      return found - options.begin();
    }
  }
  return fail(Code::not_found, fmt::format("{} has no option {}", picker, quote(wanted)), "it offers " + listed);
}

/// The browser draws a `<select>`'s list outside the page, where only keys reach it.
Result<> choose_by_keys(Session& session, const Found& picker, size_t index) {
  const std::string& wanted = picker.node().options[index];
  if (picker.node().value == wanted) {
    return {};
  }
  TRY(session.touch(press_path({picker.entry.tap})));
  TRY(session.look({.max_wait = k_aiming_time, .after_input = true}));
  TRY(session.press(Key::first));
  for (size_t step = 0; step < index; ++step) {
    TRY(session.press(Key::down));
  }
  TRY(session.press(Key::enter));
  const View view = TRY(session.look({.after_input = true}));
  const Entry* same = view.screen.entry_with_uid(picker.entry.uid);
  if (same != nullptr && view.screen.node(*same).value != wanted) {
    return fail(Code::text_mismatch,
                fmt::format("{} shows {}, not {}", picker.name(), quote(view.screen.node(*same).value), quote(wanted)),
                "tapsight ui");
  }
  return {};
}

/// A picker may abbreviate its choice or show it beside itself. So this fails only if the picker is visible again with
/// its old text, and the option is nowhere on screen.
Result<> expect_choice_taken(Session& session, const Found& picker, const std::string& option) {
  const View view = TRY(session.look({.after_input = true}));
  const Screen& screen = view.screen;
  const Entry* same = screen.entry_with_uid(picker.entry.uid);
  const auto shows_option = [&](const Entry& entry) {
    return screen.visible(entry) && fold(wording_of(screen, entry)).find(fold(option)) != std::string::npos;
  };
  if (same == nullptr || !screen.visible(*same) ||
      wording_of(screen, *same) != wording_of(picker.view.screen, picker.entry) ||
      std::ranges::any_of(screen.entries, shows_option)) {
    return {};
  }
  return fail(Code::text_mismatch, fmt::format("{} was tapped, but {} has not changed", quote(option), picker.name()),
              "tapsight ui");
}

bool is_option(const Entry& entry) {
  return entry.role == Role::option || entry.role == Role::menu_item || entry.role == Role::radio ||
         entry.role == Role::checkbox;
}

/// Keeps only the entries that the picker has opened, so that the same words elsewhere on the screen do not match.
Screen opened_by_picker(Screen screen, const Found& picker, bool was_open) {
  std::erase_if(screen.entries, [&](const Entry& entry) {
    const Entry* before = picker.view.screen.entry_with_uid(entry.uid);
    return was_open ? !is_option(entry) : before != nullptr && picker.view.screen.visible(*before);
  });
  return screen;
}

/// Of the wheels that have appeared, the one that has the row, or else the only one.
std::optional<Entry> wheel_for(const Screen& screen, const Screen& offered, const WheelRow& row) {
  std::vector<Entry> wheels;
  std::ranges::copy_if(offered.entries, std::back_inserter(wheels),
                       [&](const Entry& entry) { return screen.node(entry).wheel && screen.visible(entry); });
  const auto has_row = std::ranges::find_if(wheels, [&](const Entry& wheel) {
    return std::ranges::any_of(wheel_rows(screen, wheel),
                               [&](const std::string& label) { return is_wanted_row(row, label); });
  });
  return has_row != wheels.end() ? std::optional(*has_row)
         : wheels.size() == 1    ? std::optional(wheels[0])
                                 : std::nullopt;
}

/// The scroller that holds most of the options in view, if it may have rows that the tree lacks; else -1.
int list_of_options(const Screen& offered) {
  std::map<int, int> counts;
  for (const Entry& entry : offered.entries) {
    counts[offered.place(entry).scroller] += is_control(entry.role) && offered.visible(entry) ? 1 : 0;
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  if (most == counts.end() || most->first < 0 || most->second < 2 || !scrolls_along(offered, most->first, Axis::y)) {
    return -1;
  }
  const Node& list = offered.tree.nodes[most->first];
  Rect rows;
  for (const Entry& entry : offered.entries) {
    rows = offered.tree.holds(most->first, entry.node) ? rows.unite(offered.node(entry).frame) : rows;
  }
  return list.position && (list.parent < 0 || rows.height > list.position->limit.y + list.frame.height / 2)
             ? -1
             : most->first;
}

/// Scrolls down the list and then up it. Returns the final screen, whether or not the option was found.
Result<View> search_list(Session& session, View view, int list, const Target& option) {
  for (const int sign : {1, -1}) {
    Result<Scrolled> found = scroll_until(session, std::move(view), list, Axis::y, sign, option, 1e9);
    if (found || found.error().code != Code::not_found) {
      return TRY(std::move(found)).view;
    }
    view = TRY(session.look({.max_wait = k_aiming_time}));
    if (list = list_of_options(view.screen); list < 0) {
      break;
    }
  }
  return view;
}

/// The suggestions that have the typed words in them, as "Oslo (OSL)" has "Oslo".
std::vector<Entry> suggestions_with(const Screen& offered, const std::string& words) {
  const std::string pattern = fmt::format(R"((?i)(?:^|[^\pL\pN]){}(?:$|[^\pL\pN]))", RE2::QuoteMeta(squash(words)));
  std::vector<Entry> found = match_target(offered, {.kind = Target::Kind::label_regex, .text = pattern});
  std::erase_if(found, [](const Entry& entry) { return !is_control(entry.role) || entry.role == Role::text_field; });
  return found;
}

/// A sheet may stay open after the picker has taken its choice, and cover the next target.
Result<> close_if_taken(Session& session, const Found& picker, const Screen& screen) {
  const Entry* same = screen.entry_with_uid(picker.entry.uid);
  if (same != nullptr && wording_of(screen, *same) != wording_of(picker.view.screen, picker.entry)) {
    const Screen offered = opened_by_picker(screen, picker, false);
    const auto closes = [&](const Entry& entry) { return has_purpose(screen, entry, Purpose::close); };
    const auto is_radio = [&](const Entry& entry) { return entry.role == Role::radio && screen.visible(entry); };
    if (std::ranges::count_if(offered.entries, closes) == 1 && std::ranges::any_of(offered.entries, is_radio)) {
      return tap_seen(session, screen, *std::ranges::find_if(offered.entries, closes));
    }
  }
  return {};
}

}  // namespace

Result<View> confirm_picker(Session& session, const Found& picker) {
  View view = TRY(session.look({.after_input = true}));
  for (const Entry& entry : opened_by_picker(view.screen, picker, false).entries) {
    if (has_purpose(view.screen, entry, Purpose::confirm)) {
      TRY(tap_seen(session, view.screen, entry));
      return session.look({.after_input = true});
    }
  }
  return view;
}

std::string option_list(const Node& node) {
  constexpr size_t k_most = 20;
  std::string listed;
  for (const std::string& option : std::span(node.options).first(std::min(node.options.size(), k_most))) {
    listed += (listed.empty() ? "" : " ") + quote(cut(option, 40));
  }
  return node.options.size() > k_most ? fmt::format("{} and {} more", listed, node.options.size() - k_most) : listed;
}

Result<> choose_option(Session& session, const Target& picker, const Choice& wanted) {
  const std::string& option = wanted.label;
  const auto as_picker = [&](const Screen& screen, const Entry& entry) -> Result<Entry> {
    Entry meant =
        related_control(screen, entry, [](const Entry& other) { return other.role == Role::select; }).value_or(entry);
    if (meant.role == Role::slider || screen.node(meant).checked != Tristate::none) {  // A tap would change it.
      return fail(Code::not_found, entry_name(screen, meant) + " has no options",
                  meant.role == Role::slider ? "tapsight fill TARGET VALUE" : "tap it instead");
    }
    if (const Node& node = screen.node(meant); !node.options.empty()) {
      TRY(option_index(node.options, wanted, entry_name(screen, meant), option_list(node)));
    }
    return meant;
  };
  const Found found = TRY(aim(session, picker, {.wait = wanted.wait, .refine = as_picker}));
  if (!found.node().options.empty()) {
    return choose_by_keys(session, found,
                          TRY(option_index(found.node().options, wanted, found.name(), option_list(found.node()))));
  }
  const WheelRow row{.label = option, .partial = wanted.partial};
  if (found.node().wheel) {
    return turn_wheel(session, found, row);
  }
  const bool open = found.node().expanded == Tristate::yes || found.node().role == Role::list;
  TRY(open ? Result<>() : session.touch(press_path({found.entry.tap})));
  View view = TRY(session.look({.request = {.whole = true}, .after_input = true}));

  const Target label = TRY(make_target(wanted.partial ? Target::Kind::label_contains : Target::Kind::label, option));
  Screen offered = opened_by_picker(view.screen, found, open);
  // A box that suggests as you type offers nothing until then. Text in what may be a plain field is left alone.
  const bool suggests = found.entry.role == Role::text_field && !found.node().readonly &&
                        (found.node().value.empty() || found.node().expanded != Tristate::none) &&
                        std::ranges::none_of(offered.entries,
                                             [&](const Entry& entry) {
                                               return is_option(entry) || entry.row != 0 || offered.node(entry).wheel;
                                             }) &&
                        match_target(offered, label).empty();
  if (suggests) {
    TRY(enter_text(session, {.text = option, .replace = true}, {}));
    view = TRY(session.look({{.whole = true}, k_aiming_time}));
    offered = opened_by_picker(view.screen, found, false);
  }
  const auto options_found = [&] {
    std::vector<Entry> whole = match_target(offered, label);
    return suggests && whole.empty() ? suggestions_with(offered, option) : whole;
  };
  for (const Instant deadline = after(wanted.max_wait); options_found().empty() && !passed(deadline);) {
    TRY(session.pause(50ms));
    view = TRY(session.look({{.whole = true}, k_aiming_time}));
    offered = opened_by_picker(view.screen, found, open);
  }
  if (const std::optional<Entry> wheel = wheel_for(view.screen, offered, row)) {
    TRY(turn_wheel(session, {std::move(view), *wheel}, row));
    TRY(confirm_picker(session, found));
    return expect_choice_taken(session, found, option);
  }
  if (const int list = list_of_options(offered); list >= 0 && options_found().empty()) {
    view = TRY(search_list(session, std::move(view), list, label));
    offered = opened_by_picker(view.screen, found, open);
  }
  std::vector<Entry> matches = options_found();
  prefer_controls(offered, matches);
  if (matches.empty()) {
    Node listed;
    for (const Entry& entry : offered.entries) {
      if (is_control(entry.role) && !entry.label.empty()) {
        listed.options.push_back(entry.label);
      }
    }
    return fail(Code::not_found, fmt::format("{} offers no option {}", found.name(), quote(option)),
                listed.options.empty() ? "it is left open: tapsight diff"
                                       : "it is left open; tap one of " + option_list(listed));
  }
  const Found choice = TRY(only_match(session, {std::move(view), std::move(matches)}, label));
  TRY(tap_seen(session, choice.view.screen, choice.entry));
  // A radio choice is complete, so it is confirmed. A checkbox may be followed by more.
  if (!open && choice.entry.role == Role::radio) {
    TRY(close_if_taken(session, found, TRY(confirm_picker(session, found)).screen));
  }
  return found.entry.role == Role::select ? expect_choice_taken(session, found, option) : Result<>();
}

}  // namespace tapsight
