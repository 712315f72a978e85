#include "engine/act/keystrokes.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr Millis k_key_interval = 80ms;
constexpr size_t k_max_code_length = 12;

bool can_take_keys(const Screen& screen) {
  const Entry* focus = focused_field(screen);
  return focus != nullptr && (ContextFinder(screen).frontmost_dialog() < 0 || screen.place(*focus).cover.empty());
}

/// For a code of letters and digits, the lengths at which to check that the field has kept it so far: once it has had
/// both kinds, and before the last character. A field may drop the unit of an amount such as "5 kg".
std::set<size_t> code_checkpoints(const std::string& text) {
  static const RE2 both_kinds(R"(^(.*?(?:\d.*?[A-Za-z]|[A-Za-z].*?\d)))");
  static const RE2 letters("[A-Za-z]");
  std::string start;
  if (text.size() > k_max_code_length || !RE2::PartialMatch(text, both_kinds, &start)) {
    return {};
  }
  std::string amount = text;
  RE2::GlobalReplace(&amount, letters, "");
  return has_same_meaning(text, amount) ? std::set<size_t>() : std::set{start.size(), text.size() - 1};
}

/// Whether the field has the focus, and fewer letters and digits than it was given.
bool has_dropped_keys(const Screen& screen, const Found& field, const std::string& given) {
  const Entry* focus = focused_field(screen);
  if (focus == nullptr || focus->uid != field.entry.uid) {
    return false;
  }
  const std::string& value = screen.node(*focus).value;
  const bool is_masked = value.starts_with(bullets(1)) || value.starts_with('*');
  return count_characters(is_masked ? value : alphanumerics(value)) < alphanumerics(given).size();
}

}  // namespace

Result<> send_keystrokes(Session& session, const Found& field, const TextEntry& entry) {
  const std::string& text = entry.text;
  // A device without a guard pastes or sets text beyond ASCII, which presses nothing.
  const bool presses_keys = count_characters(text) == text.size() && !session.device().traits().pastes_all_text;
  const bool is_plain_field = !field.node().is_editor && !field.node().is_date_field;
  const std::set<size_t> checkpoints = presses_keys && is_plain_field ? code_checkpoints(text) : std::set<size_t>();
  for (size_t typed = 0; typed < text.size();) {
    const auto checkpoint = checkpoints.upper_bound(typed);
    size_t end = checkpoint == checkpoints.end() ? text.size() : *checkpoint;
    if (entry.slowly) {
      end = typed + character_offset(std::string_view(text).substr(typed), 1);
    } else if (presses_keys && !session.device().traits().guards_typing) {
      // A space or a line break would press a button of a dialog that has opened.
      end = std::min(end, text.find_first_of(" \n", typed + 1));
    }
    TRY(session.type(text.substr(typed, end - typed)));
    if (entry.slowly) {
      TRY(session.pause(k_key_interval));
    }
    typed = end;
    if (typed == text.size()) {
      break;
    }
    const auto stop = [&](Code code, std::string_view cause) {
      return fail(code, fmt::format("{}, so the last {} characters were not typed", cause,
                                    count_characters(text.substr(typed))));
    };
    const View view = TRY(session.look({.max_wait = 0ms}));
    if (!can_take_keys(view.screen)) {
      return stop(Code::no_focus, "the field lost the focus");
    }
    // The field may only be slow to show its text.
    if (checkpoints.contains(typed) && has_dropped_keys(view.screen, field, text.substr(0, typed)) &&
        has_dropped_keys(TRY(session.look({{}, k_aim_timeout, true})).screen, field, text.substr(0, typed))) {
      return stop(Code::text_mismatch, field.name() + " did not keep what was typed");
    }
  }
  return {};
}

}  // namespace tapsight
