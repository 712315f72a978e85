#include "engine/look/transient_ui.hpp"

#include <re2/re2.h>

#include <unordered_set>

#include "base/text.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_transient_lines = 8;

/// "Saving" and "Please wait…" are progress messages, which a result will replace. "Sending in 5" is a countdown.
bool is_progress_message(const std::string& text) {
  static const RE2 progress(R"((?:\pL+ing\b|please wait)\D*(?:\d+ ?%)?|\D*\.\.\.)");
  return RE2::FullMatch(fold_case(text), progress) && !text.ends_with(" in");
}

}  // namespace

TransientUi find_transient_ui(const Reading& reading, const Shown& before) {
  const Screen screen = build_screen(reading.tree);
  std::unordered_set<std::string> old;
  std::ranges::transform(before.lines, std::inserter(old, old.end()),
                         [](const ShownLine& line) { return without_digits(line.body); });
  std::vector<const Entry*> added;
  size_t kept = 0;
  size_t covered = 0;
  for (const Entry& entry : screen.entries) {
    if (!screen.place(entry).cover.empty()) {
      ++covered;
    } else if (screen.visible(entry) && old.contains(without_digits(entry_body(screen, entry, {.budget = 0})))) {
      ++kept;
    } else if (screen.visible(entry)) {
      added.push_back(&entry);
    }
  }
  const auto any_added = [&](const auto& passes) {
    return std::ranges::any_of(added, [&](const Entry* entry) { return passes(*entry); });
  };
  const bool has_undo =
      any_added([](const Entry& entry) { return is_control(entry.role) && fold_case(entry.label) == "undo"; });
  if (!has_undo && any_added([](const Entry& entry) { return is_progress_message(entry.label); })) {
    return TransientUi::none;
  }
  const bool is_modal = covered > kept;
  const bool has_toast = !reading.toast.empty() && !is_progress_message(reading.toast);
  const bool is_small = added.size() <= k_max_transient_lines && (kept + covered) * 2 >= before.lines.size();
  const auto floats_over_page = [&](const Entry& entry) {
    return !entry.label.empty() && screen.tree.conventions.is_web_page && !screen.tree.contains(0, entry.node);
  };
  if (has_toast || (is_small && !is_modal && any_added(floats_over_page))) {
    return TransientUi::toast;
  }
  const auto is_new_control = [&](const Entry& entry) {
    return (entry.role == Role::button || entry.role == Role::link) && !screen.node(entry).disabled;
  };
  const auto has_number = [](const Entry& entry) { return without_digits(entry.label) != entry.label; };
  // A button that has only changed its label is no new control.
  const bool has_more_controls =
      std::ranges::count_if(screen.entries, [&](const Entry& entry) {
        return entry.takes_ref() && (screen.visible(entry) || !screen.place(entry).cover.empty());
      }) > std::ranges::count_if(before.lines, &ShownLine::is_control);
  return is_small && has_more_controls && any_added(is_new_control) && (!is_modal || any_added(has_number))
             ? TransientUi::control
             : TransientUi::none;
}

bool announces_delay(const Reading& reading, const Shown& before) {
  static const RE2 delay(R"(\d\s?(?:s|secs?|seconds?|sekunden?|secondes?|segundos?|secondi)(?:$|[^\pL])|\d\s?[秒초]|)"
                         R"(\bin\s\d\d?(?::\d\d| ?min|\.*(?:$|\n)))");
  const Screen screen = build_screen(reading.tree);
  std::unordered_set<std::string> old;
  std::ranges::transform(before.lines, std::inserter(old, old.end()), &ShownLine::body);
  // The number of a countdown often has a line of its own, so the new texts are searched together.
  std::vector<std::string> added;
  for (const Entry& entry : screen.entries) {
    const std::string text = fold_case(entry.label + " " + join(entry.texts, " "));
    if (screen.visible(entry) && !text.ends_with(" ago") && !old.contains(entry_body(screen, entry, {.budget = 0}))) {
      added.push_back(text);
    }
  }
  return RE2::PartialMatch(join(added, "\n"), delay);
}

}  // namespace tapsight
