#include "engine/widgets/choose.hpp"

#include <map>

#include "base/text.hpp"
#include "engine/act/page_forms.hpp"
#include "engine/act/seek.hpp"
#include "engine/widgets/chosen.hpp"
#include "engine/widgets/option_names.hpp"
#include "engine/widgets/picker.hpp"
#include "engine/widgets/wheel.hpp"
#include "gesture/paths.hpp"
#include "screen/layout/captions.hpp"
#include "screen/layout/scrollers.hpp"
#include "screen/model/words.hpp"
#include "screen/query/dates.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

Result<size_t> option_index(const std::vector<std::string>& options, const Choice& choice, const std::string& picker,
                            const std::string& listed) {
  const std::string& wanted = choice.label;
  const auto several = [&](std::vector<std::string> names) {
    return fail(Code::ambiguous, fmt::format("{} has several options {}", picker, quote(wanted)),
                "name one of " + option_list({.options = std::move(names)}));
  };
  const auto options_that = [&](const auto& is_match) {
    std::vector<std::string> names;
    std::ranges::copy_if(options, std::back_inserter(names), is_match);
    return names;
  };
  for (const bool loosely : {false, true}) {
    const auto matches =
        options_that([&](const std::string& option) { return is_wanted_text(choice, option, loosely); });
    if (matches.size() > 1) {
      return several(matches);
    }
    if (!matches.empty()) {
      return std::ranges::find(options, matches[0]) - options.begin();
    }
  }
  // Options with one label are named with their group, as "Portland (Maine)" is.
  if (const auto twins = options_that([&](const std::string& option) { return option.starts_with(wanted + " ("); });
      twins.size() > 1) {
    return several(twins);
  }
  return fail(Code::not_found, fmt::format("{} has no option {}", picker, quote(wanted)), "it offers " + listed);
}

/// In the open list of a `<select>`. A key takes a frame, so for a far option the list is opened again just above it.
Result<> highlight_option(Session& session, const Screen& screen, const Entry& select, size_t index) {
  constexpr size_t k_max_key_presses = 30;
  const Node& node = screen.node(select);
  if (index > k_max_key_presses && dynamic_cast<LocalBrowser*>(&session.device()) != nullptr) {
    TRY(session.press(Key::escape));
    TRY(change_page(session, "preselect", {node.handle}, {{"index", index - 1}}));
    TRY(session.touch(press_path({select.tap})));
    const View view = TRY(session.look({.max_wait = k_aim_timeout, .after_input = true}));
    const Entry* same = view.screen.entry_with_uid(select.uid);
    if (same == nullptr || !view.screen.node(*same).focused || view.screen.node(*same).options != node.options) {
      return fail(Code::stale_ref, entry_name(screen, select) + " changed as it opened",
                  "see what it holds: tapsight ui");
    }
    if (view.screen.node(*same).value == node.options[index - 1]) {
      return session.press(Key::down);
    }
  }
  TRY(session.press(Key::move_home));
  for (size_t step = 0; step < index; ++step) {
    TRY(session.press(Key::down));
  }
  return {};
}

/// Chooses with the arrow keys, because the browser draws a `<select>`'s list outside the page, where no touch reaches.
Result<Entered> choose_by_keys(Session& session, const Found& found, const Choice& choice) {
  size_t index = TRY(option_index(found.node().options, choice, found.name(), option_list(found.node())));
  const std::string& wanted = found.node().options[index];
  if (found.node().value == wanted) {
    return Entered{found.view};
  }
  TRY(session.touch(press_path({found.entry.tap})));
  View view = TRY(session.look({.max_wait = k_aim_timeout, .after_input = true}));
  Picker picker(session, found);
  TRY(picker.refuse_question(view));  // The keys below would answer a dialog.
  const Entry* opened = view.screen.entry_with_uid(found.entry.uid);
  const std::vector<std::string> options =
      opened == nullptr ? std::vector<std::string>() : view.screen.node(*opened).options;
  index = std::ranges::find(options, wanted) - options.begin();
  if (std::ranges::count(options, wanted) != 1) {
    TRY(session.press(Key::escape));
    return fail(Code::stale_ref, found.name() + " changed its options as it opened", "run the same command again");
  }
  TRY(highlight_option(session, view.screen, *opened, index));
  TRY(session.press(Key::enter));
  view = TRY(picker.finish({}));
  const std::optional<Found> same = follow_widget(view, found);
  // A value does not have the group that tells two options apart.
  if (same && same->node().value != wanted &&
      text_at(query_page(session, "options", {same->node().handle}, Json::object()).value_or(Json()), "selected") !=
          wanted) {
    return fail(Code::text_mismatch,
                fmt::format("{} shows {}, not {}", found.name(), quote(same->node().value), quote(wanted)),
                "tapsight ui");
  }
  return Entered{std::move(view), same ? ReadBack::exact : ReadBack::unread};
}

/// The options of the widget's own list, if that was already open before the command.
std::vector<Entry> open_options(const Found& widget) {
  const Screen& screen = widget.view.screen;
  const ContextFinder contexts(screen);
  const bool is_list = widget.node().role == Role::list;
  std::map<int, std::vector<Entry>> by_list;  // The key -1 is for options inside the widget.
  for (const Entry& entry : screen.entries) {
    const bool is_in_other_dialog = contexts.dialog_around(entry.node) != contexts.dialog_around(widget.entry.node);
    const bool is_inside = screen.tree.contains(widget.entry.node, entry.node) && entry.node != widget.entry.node;
    if (is_option(entry) && (is_inside || (!is_list && (is_in_other_dialog || entry.role == Role::option ||
                                                        entry.role == Role::menu_item)))) {
      int list = screen.node(entry).parent;
      while (list >= 0 && screen.tree.nodes[list].role != Role::list && screen.tree.nodes[list].parent >= 0) {
        list = screen.tree.nodes[list].parent;
      }
      by_list[is_inside ? -1 : list].push_back(entry);
    }
  }
  if (by_list.size() > 1 && !by_list.contains(-1)) {
    std::erase_if(by_list, [&](const auto& list) {
      return list.first < 0 || !screen.tree.nodes[list.first].frame.overlaps(widget.node().frame.inset(-20));
    });
  }
  return by_list.size() == 1 || by_list.contains(-1) ? by_list.begin()->second : std::vector<Entry>();
}

/// Of the wheels that have appeared, the one that has the row, or else the only one.
Result<std::optional<Entry>> wheel_for(Session& session, const Screen& screen, const Screen& popup,
                                       const WheelRow& row) {
  std::vector<Entry> wheels;
  std::ranges::copy_if(popup.entries, std::back_inserter(wheels),
                       [&](const Entry& entry) { return screen.node(entry).wheel && screen.visible(entry); });
  if (wheels.size() > 1) {
    std::vector<Entry> with_row;
    std::ranges::copy_if(wheels, std::back_inserter(with_row), [&](const Entry& wheel) {
      return std::ranges::any_of(wheel_rows(screen, wheel),
                                 [&](const std::string& label) { return is_wanted_row(row, label); });
    });
    if (with_row.size() != 1) {
      return fail(Code::ambiguous,
                  fmt::format("{} wheels have opened, and {} may be on any", wheels.size(), quote(row.label)),
                  "they are left open; select on one by its ref:" + show_candidates(session, screen, wheels));
    }
    wheels = with_row;
  }
  return wheels.empty() ? std::nullopt : std::optional(wheels[0]);
}

/// The scroller that holds most of the options in view, if it may have rows that the tree lacks; else -1.
int list_of_options(const Screen& popup) {
  std::map<int, int> counts;
  for (const Entry& entry : popup.entries) {
    counts[popup.place(entry).scroller] += is_control(entry.role) && popup.visible(entry) ? 1 : 0;
  }
  const auto largest = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  if (largest == counts.end() || largest->first < 0 || largest->second < 2 ||
      !scrolls_along(popup, largest->first, Axis::y)) {
    return -1;
  }
  const Node& list = popup.tree.nodes[largest->first];
  Rect rows;
  for (const Entry& entry : popup.entries) {
    rows = popup.tree.contains(largest->first, entry.node) ? rows.unite(popup.node(entry).frame) : rows;
  }
  return list.position && (list.parent < 0 || rows.height > list.position->limit.y + list.frame.height / 2)
             ? -1
             : largest->first;
}

/// Scrolls down the list and then up it. Returns the final screen, whether or not the option was found.
Result<View> search_list(Session& session, View view, int list, const Target& option, const EntryFinder& find) {
  for (const int sign : {1, -1}) {
    Result<Scrolled> found = scroll_until(session, std::move(view), list, Axis::y, sign, option, 1e9, find);
    if (found || found.error().code != Code::not_found) {
      return TRY(std::move(found)).view;
    }
    view = TRY(session.look({.max_wait = k_aim_timeout}));
    if (list = list_of_options(view.screen); list < 0) {
      break;
    }
  }
  return view;
}

/// Closes a sheet of radio buttons that stays open after the picker shows the choice. It would cover the next target.
Result<View> close_after_choice(Session& session, Picker& picker, View view, const std::vector<Entry>& close_buttons) {
  const Screen& screen = view.screen;
  const Entry* same = screen.entry_with_uid(picker.widget().entry.uid);
  const Entry* close_button = close_buttons.size() == 1 ? screen.entry_with_uid(close_buttons[0].uid) : nullptr;
  if (same == nullptr || close_button == nullptr || !screen.place(*close_button).is_hittable() ||
      full_text(screen, *same) == full_text(picker.widget().view.screen, picker.widget().entry)) {
    return view;
  }
  TRY(tap_entry(session, screen, *close_button));
  return picker.finish({}, false);
}

/// The control that opens the list: the named entry, a drop-down inside it, or the control that it is the caption of.
Result<Entry> resolve_picker(const Screen& screen, const Entry& named, const Choice& wanted) {
  Entry control =
      related_control(screen, named, [](const Entry& other) { return other.role == Role::select; }).value_or(named);
  // A drop-down's label is often its value, so callers name the caption instead.
  if (const Entry* next = control_after_caption(screen, control);
      next != nullptr && screen.node(control).role != Role::list) {
    const std::string label = fold_case(next->label);
    if (next->role != Role::select && is_listed_word("actionVerbs", label.substr(0, label.find(' ')))) {
      return fail(Code::not_found,
                  fmt::format("{} is the caption of {}, which is no list", entry_name(screen, control),
                              entry_name(screen, *next)),
                  "if it does open one, name it and not its caption");
    }
    control = *next;
  }
  const ptrdiff_t index = std::ranges::find(screen.entries, control.node, &Entry::node) - screen.entries.begin();
  if (!is_control(control.role) && index + 1 < std::ssize(screen.entries) &&
      screen.entries[index + 1].role == Role::select && may_caption_previous(screen, index)) {
    return fail(Code::ambiguous,
                entry_name(screen, control) + " may be the caption of the control before it or of the list after it",
                "name the list by its ref: tapsight ui");
  }
  const Node& node = screen.node(control);
  const bool is_toggle =
      control.role == Role::switch_ || control.role == Role::checkbox || node.checked != Tristate::none;
  if (control.role == Role::slider || is_toggle) {  // A tap would change it.
    return fail(Code::not_found, entry_name(screen, control) + " has no options",
                control.role == Role::slider ? "tapsight fill TARGET VALUE" : "tap it instead");
  }
  if (!node.options.empty()) {
    TRY(option_index(node.options, wanted, entry_name(screen, control), option_list(node)));
  }
  return control;
}

Failure no_such_option(const Found& found, const Screen& popup, const std::string& option) {
  Node listed;
  for (const Entry& entry : popup.entries) {
    if (is_control(entry.role) && !entry.label.empty()) {
      listed.options.push_back(entry.label);
    }
  }
  if (found.entry.role == Role::text_field && !found.node().readonly && !found.node().value.empty()) {
    return fail(Code::not_found,
                fmt::format("{} holds {}, and offers no option {} for that", found.name(),
                            quote(cut(found.node().value, 40)), quote(option)),
                "to replace its text, fill it and then tap the suggestion");
  }
  if (popup.entries.empty()) {
    return fail(Code::not_found, found.name() + " opened no list", "see what it did: tapsight diff");
  }
  return fail(
      Code::not_found, fmt::format("{} offers no option {}", found.name(), quote(option)),
      listed.options.empty() ? "it is left open: tapsight diff" : "it is left open; tap one of " + option_list(listed));
}

/// Whether a popup asks something, as opposed to offering values: it has a sentence, and buttons but no options.
bool is_question(const Screen& popup) {
  const auto is_prompt = [](const Entry& entry) { return !is_control(entry.role) && is_sentence(entry.label); };
  const auto is_button = [](const Entry& entry) { return entry.role == Role::button; };
  return std::ranges::any_of(popup.entries, is_prompt) && std::ranges::none_of(popup.entries, is_option) &&
         std::ranges::count_if(popup.entries, is_button) <= 3 && std::ranges::any_of(popup.entries, is_button);
}

Result<Entered> tap_option(Session& session, Picker& picker, const Found& choice, const Choice& wanted) {
  const Screen popup = picker.popup_in(choice.view.screen);
  std::vector<std::string> others;
  std::vector<Entry> close_buttons;
  for (const Entry& entry : popup.entries) {
    if (has_purpose(popup, entry, Purpose::close)) {
      close_buttons.push_back(entry);
    } else if (entry.role == choice.entry.role && entry.uid != choice.entry.uid && !entry.label.empty()) {
      others.push_back(entry.label);
    }
  }
  picker.record_popup(choice.view.screen, choice.entry);
  const bool is_ticked = (choice.entry.role == Role::checkbox && choice.node().checked == Tristate::yes) ||
                         (choice.node().selected && !picker.has_opened());
  if (!is_ticked) {  // Another tap would take the tick away.
    TRY(tap_entry(session, choice.view.screen, choice.entry, text_matches(wanted.label, choice.entry.label, true)));
  }
  const auto is_echo = [&](const std::string& text) {
    return contains_words(text, choice.entry.label) &&
           count_characters(text) <= count_characters(choice.entry.label) + 12 && text.find('?') == std::string::npos;
  };
  // A list of checkboxes is not confirmed, because the caller may want to tick more.
  View view = TRY(picker.finish(is_echo, choice.entry.role != Role::checkbox));
  if (picker.has_opened() && choice.entry.role == Role::radio) {
    view = TRY(close_after_choice(session, picker, std::move(view), close_buttons));
  }
  const Entry* option = view.screen.entry_with_uid(choice.entry.uid);
  const bool is_still_open = option != nullptr && view.screen.place(*option).is_hittable();
  if (is_still_open && choice.node().selected && !view.screen.node(*option).selected) {
    TRY(tap_entry(session, view.screen, *option));  // In a multi-select list, the first tap deselected the option.
    view = TRY(picker.finish(is_echo, false));
  }
  // An option's label may be its tooltip, and the widget then shows the drawn text that the caller has named.
  Entry named = choice.entry;
  const auto is_wanted = [&](const std::string& text) { return text_matches(wanted.label, text, true); };
  if (std::ranges::any_of(named.texts, is_wanted) && !contains_words(named.label, wanted.label)) {
    named.texts.insert(named.texts.begin(), std::exchange(named.label, wanted.label));
  }
  const ReadBack verdict = TRY(read_choice(view.screen, picker.widget(), named, others));
  const Entry* widget = same_widget(view.screen, picker.widget());
  if (is_still_open && picker.has_opened() && choice.entry.role != Role::checkbox && !choice.node().selected &&
      (widget == nullptr || !contains_words(full_text(view.screen, *widget), choice.entry.label)) &&
      std::ranges::any_of(picker.popup_in(view.screen).entries, [&](const Entry& entry) {
        return entry.role == Role::button && entry.role != choice.entry.role;
      })) {
    return with_screen_diff(session, view,
                            fail(Code::text_mismatch,
                                 fmt::format("{} is marked, but {} does not show it, and its list is still open",
                                             quote(choice.entry.label), picker.widget().name()),
                                 "tap the button that takes the choice"));
  }
  return Entered{std::move(view), verdict};
}

Result<Entered> turn_in_popup(Session& session, Picker& picker, View view, const Entry& wheel, const WheelRow& row) {
  picker.record_popup(view.screen, wheel);
  const std::string value = TRY(turn_wheel(session, {std::move(view), wheel}, row));
  View last =
      TRY(picker.finish([&](const std::string& text) { return contains_words(text, value) || is_date_or_time(text); }));
  const Entry* same = last.screen.entry_with_uid(wheel.uid);
  const ReadBack verdict = same != nullptr && last.screen.visible(*same)
                               ? ReadBack::exact
                               : TRY(read_choice(last.screen, picker.widget(), {.label = value}, {}));
  return Entered{std::move(last), verdict};
}

Result<Entered> choose_in(Session& session, const Found& found, const Choice& wanted, bool is_named) {
  const std::string& option = wanted.label;
  if (!found.node().options.empty()) {
    return choose_by_keys(session, found, wanted);
  }
  Picker picker(session, found);
  const WheelRow row{.label = option, .partial = wanted.partial};
  if (found.node().wheel) {
    TRY(turn_wheel(session, found, row));
    return Entered{TRY(picker.finish({}))};
  }
  const bool is_open = found.node().expanded == Tristate::yes || found.node().role == Role::list;
  View view = TRY(is_open ? session.look({.request = {.whole = true}}) : picker.open());
  if (is_open) {
    const Entry* same = view.screen.entry_with_uid(found.entry.uid);
    picker.adopt(open_options(same != nullptr ? Found{view, *same} : found));
  } else if (!is_named) {
    session.effects().tapped.push_back({found.name(), found.node().frame});
  }
  const Target label = TRY(make_target(wanted.partial ? Target::Kind::label_contains : Target::Kind::label, option));
  Screen popup = picker.popup_in(view.screen);
  if (is_question(popup)) {
    TRY(picker.refuse_question(view));
  }
  // An autocomplete field shows options only after typing. A field that has text and may be plain is not typed in.
  const auto is_listed = [&](const Entry& entry) {
    return is_option(entry) || entry.row != 0 || popup.node(entry).wheel;
  };
  const bool is_autocomplete = found.entry.role == Role::text_field && !found.node().readonly &&
                               (found.node().value.empty() || found.node().expanded != Tristate::none) &&
                               std::ranges::none_of(popup.entries, is_listed) && options_named(popup, wanted).empty();
  const auto look_again = [&]() -> Result<> {
    view = TRY(session.look({{.whole = true}, k_aim_timeout}));
    popup = picker.popup_in(view.screen);
    return {};
  };
  const auto type_query = [&](const std::string& text) -> Result<> {
    TRY(enter_text(session, {.text = text, .replace = true}, {}));
    return look_again();
  };
  if (is_autocomplete) {
    TRY(type_query(option));
  }
  const auto options_found = [&] {
    std::vector<Entry> exact = options_named(popup, wanted);
    return is_autocomplete && exact.empty() ? suggestions_with(popup, option) : exact;
  };
  const auto await_options = [&]() -> Result<> {
    for (const Instant deadline = after(wanted.max_wait); options_found().empty() && !passed(deadline);) {
      TRY(session.pause(50ms));
      TRY(look_again());
    }
    return {};
  };
  TRY(await_options());
  // A line such as "Oslo (create new)" repeats whatever is typed, in any language. Only a real suggestion still names
  // the whole text when its last character is missing.
  if (is_autocomplete && options_named(popup, wanted).empty() && !options_found().empty()) {
    TRY(type_query(option.substr(0, character_offset(option, count_characters(option) - 1))));
    TRY(await_options());
    if (options_found().empty()) {
      TRY(type_query(option));
      return no_such_option(found, popup, option);
    }
  }
  if (const std::optional<Entry> wheel = TRY(wheel_for(session, view.screen, popup, row))) {
    return turn_in_popup(session, picker, std::move(view), *wheel, row);
  }
  if (const int list = list_of_options(popup); list >= 0 && options_found().empty()) {
    const auto find = [&](const Screen& screen) { return options_named(picker.popup_in(screen), wanted); };
    view = TRY(search_list(session, std::move(view), list, label, find));
    popup = picker.popup_in(view.screen);
  }
  std::vector<Entry> matches = options_found();
  if (matches.empty()) {
    return no_such_option(found, popup, option);
  }
  return tap_option(session, picker, TRY(expect_one_match(session, {std::move(view), std::move(matches)}, label)),
                    wanted);
}

}  // namespace

std::string option_list(const Node& node) {
  constexpr size_t k_max_listed = 20;
  std::string listed;
  for (const std::string& option : std::span(node.options).first(std::min(node.options.size(), k_max_listed))) {
    listed += (listed.empty() ? "" : " ") + quote(cut(option, 40));
  }
  return node.options.size() > k_max_listed ? fmt::format("{} and {} more", listed, node.options.size() - k_max_listed)
                                            : listed;
}

Result<Entered> choose_option(Session& session, const Target& target, const Choice& wanted) {
  bool is_named = true;
  const auto refine = [&](const Screen& screen, const Entry& entry) {
    return resolve_picker(screen, entry, wanted).map([&](const Entry& control) {
      is_named = control.node == entry.node || control.role == Role::select;
      return control;
    });
  };
  const Found found = TRY(aim(session, target, {.wait = wanted.wait, .refine = refine}));
  Entered entered = TRY(choose_in(session, found, wanted, is_named));
  entered.widget = found.entry.uid;
  return entered;
}

}  // namespace tapsight
