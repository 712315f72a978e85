#include "engine/widgets/chosen.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

/// Whether a word that `expected` lacks stands right beside the label, as "Extra" does in "Extra Large".
bool has_extra_word(const std::string& shown, const std::string& label, const std::string& expected) {
  const RE2 with_neighbours(fmt::format(R"((?:(\pL+)[ -])?\b{}\b(?:[ -](\pL+))?)", RE2::QuoteMeta(fold_case(label))));
  std::string before;
  std::string after;
  const auto is_new = [&](const std::string& word) { return !word.empty() && !contains_words(expected, word); };
  return RE2::PartialMatch(fold_case(shown), with_neighbours, &before, &after) &&
         (is_new(before) || (is_new(after) && after != "selected"));
}

}  // namespace

bool is_option(const Entry& entry) {
  return entry.role == Role::option || entry.role == Role::menu_item || entry.role == Role::radio ||
         entry.role == Role::checkbox;
}

const Entry* same_widget(const Screen& screen, const Found& widget) {
  if (const Entry* same = screen.entry_with_uid(widget.entry.uid)) {
    return same;
  }
  const auto found = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    return entry.role == widget.entry.role && screen.tree.page == widget.view.screen.tree.page &&
           (screen.node(entry).frame.origin() - widget.node().frame.origin()).length() < 2;
  });
  return found == screen.entries.end() ? nullptr : &*found;
}

Result<ReadBack> read_choice(const Screen& screen, const Found& widget, const Entry& choice,
                             const std::vector<std::string>& others) {
  const Entry* same = same_widget(screen, widget);
  const std::string before = full_text(widget.view.screen, widget.entry);
  const std::string shown = same == nullptr ? "" : full_text(screen, *same);
  // The widget may show another option that contains the chosen label, as "Pro Plus" contains "Pro".
  const auto shows_instead = [&](const std::string& other) {
    return contains_words(shown, other) && !contains_words(choice.label, other) &&
           (contains_words(other, choice.label) || !contains_words(shown, choice.label));
  };
  const auto was_shown = [&](const std::string& other) { return contains_words(before, other); };
  const bool shows_only_values = widget.entry.role != Role::button || std::ranges::any_of(others, was_shown);
  const std::string expected = fmt::format("{} {} {}", before, choice.label, join(choice.texts, " "));
  const bool shows_extra_word = has_extra_word(shown, choice.label, expected);
  if (shows_extra_word && !shows_only_values && std::ranges::none_of(others, shows_instead)) {
    return ReadBack::unread;  // "Sort" may have become "Sort by Price".
  }
  const bool shows_another = shows_extra_word || std::ranges::any_of(others, shows_instead);
  const auto is_shown = [&](const std::string& text) { return contains_words(shown, text); };
  if (!shows_another &&
      (is_shown(choice.label) || (shown != before && !choice.texts.empty() && is_shown(choice.texts[0])))) {
    return ReadBack::exact;
  }
  const Entry* option = screen.entry_with_uid(choice.uid);
  const bool is_open = option != nullptr && screen.visible(*option);
  const Node* state = is_open ? &screen.node(*option) : nullptr;
  if (is_open && (state->checked == Tristate::yes || state->selected) &&
      (choice.role == Role::checkbox || !shows_another)) {
    return ReadBack::exact;
  }
  const bool is_unchanged = same != nullptr && shown == before;
  const bool holds_value =
      same != nullptr && (widget.entry.role == Role::select || widget.entry.role == Role::text_field);
  // A field may show a part of its choice, as "OSL" for "Oslo (OSL)".
  const std::string value = same == nullptr ? "" : screen.node(*same).value;
  if (holds_value && !is_unchanged && !shows_another && !value.empty() &&
      contains_words(join(choice.texts, " ") + " " + choice.label, value)) {
    return ReadBack::exact;
  }
  if (!shows_another && !holds_value && !(is_open && state->checked == Tristate::no) && choice.role != Role::option) {
    return ReadBack::unread;
  }
  const auto is_choice_chip = [&](const Entry& entry) {
    const std::string_view words = std::string_view(entry.label).substr(entry.label.find(':') + 1);
    return screen.visible(entry) && entry.uid != choice.uid && !is_option(entry) &&
           widget.view.screen.entry_with_uid(entry.uid) == nullptr &&
           (alphanumerics(words) == alphanumerics(choice.label) ||
            (is_control(entry.role) && contains_words(entry.label, choice.label))) &&
           screen.node(entry).frame.overlaps(widget.node().frame.inset(-60));
  };
  if (!shows_another && std::ranges::any_of(screen.entries, is_choice_chip)) {
    return ReadBack::exact;
  }
  if (same == nullptr && !is_open) {
    return ReadBack::unread;
  }
  const std::string result =
      same == nullptr || is_unchanged ? "has not changed" : "shows " + quote(normalize_space(shown));
  return fail(Code::text_mismatch, fmt::format("{} was tapped, but {} {}", quote(choice.label), widget.name(), result),
              is_open ? "its list is still open: tapsight diff" : "tapsight diff");
}

}  // namespace tapsight
