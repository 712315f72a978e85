#include "engine/act/text_entry.hpp"

#include "base/text.hpp"
#include "engine/act/page_forms.hpp"
#include "gesture/paths.hpp"

namespace tapsight {
namespace {

bool is_text_field(const Entry& entry) {
  return entry.role == Role::text_field;
}

/// A page's date field is given its whole value, since keys would reach only one of its parts.
bool takes_whole_date(Session& session, const Node& field, const TextEntry& entry) {
  return field.dated && entry.replace && dynamic_cast<PageScripts*>(&session.device()) != nullptr;
}

Result<Found> focus_field(Session& session, Found found, const TextEntry& entry) {
  if (found.node().focused || takes_whole_date(session, found.node(), entry)) {
    return found;
  }
  TRY(session.touch(press_path({found.entry.tap})));
  View view = TRY(session.look({.max_wait = k_aiming_time, .after_input = true}));
  // The tap may open a screen with its own field, as search boxes do. Focus in any other field is an error.
  const Entry* focus = focused_field(view.screen);
  if (focus == nullptr || (focus->uid != found.entry.uid && found.view.screen.entry_with_uid(focus->uid) != nullptr)) {
    return fail(Code::no_focus,
                fmt::format("{} was tapped but did not take the focus, so nothing was typed", found.name()),
                "tapsight ui");
  }
  Entry field = *focus;
  return Found{std::move(view), std::move(field)};
}

Result<Found> field_at_focus(Session& session) {
  View view = TRY(session.look({.max_wait = k_aiming_time}));
  const Entry* focus = focused_field(view.screen);
  if (focus == nullptr) {
    return fail(Code::no_focus, "no text field has the focus",
                "tapsight fill TARGET TEXT; for a canvas that takes keys, add --blind");
  }
  Entry field = TRY(as_text_field(view.screen, *focus));
  return Found{std::move(view), std::move(field)};
}

Result<> type_slowly(Session& session, std::string_view text) {
  constexpr Millis k_between_keys = 80ms;
  while (!text.empty()) {
    const size_t length = character_offset(text, 1);
    TRY(session.type(text.substr(0, length)));
    TRY(session.pause(k_between_keys));
    text.remove_prefix(length);
  }
  return {};
}

/// The row of small fields that `field` belongs to, as for a one-time code.
std::vector<const Entry*> code_boxes(const Screen& screen, const Entry& field) {
  const Rect& own = screen.node(field).frame;
  std::vector<const Entry*> boxes;
  for (const Entry& entry : screen.entries) {
    const Rect& frame = screen.node(entry).frame;
    if (is_text_field(entry) && own.width < screen.tree.screen.short_side() / 4 && std::abs(frame.y - own.y) < 4 &&
        std::abs(frame.width - own.width) < 4) {
      boxes.push_back(&entry);
    }
  }
  return boxes;
}

/// Each box takes a moment to pass the focus on, and keys that come sooner are lost.
Result<Entered> type_code(Session& session, const Found& first, const TextEntry& entry, const AnswerOptions& options) {
  Entered entered{first.view, ReadBack::unread};
  uint64_t box = 0;
  for (std::string_view rest = entry.text; !rest.empty();) {
    const Screen& screen = entered.view.screen;
    const Entry* focus = focused_field(screen);
    if (focus == nullptr || std::abs(screen.node(*focus).frame.y - first.node().frame.y) > first.node().frame.height) {
      return fail(Code::text_mismatch,
                  fmt::format("the boxes took {} of the {} characters",
                              count_characters(entry.text) - count_characters(rest), count_characters(entry.text)),
                  "tapsight ui");
    }
    const bool arrived = std::exchange(box, focus->uid) != focus->uid;
    TRY(arrived && entry.replace && !screen.node(*focus).value.empty() ? session.press(Key::select_all) : Result<>());
    const size_t length = character_offset(rest, 1);
    TRY(session.type(rest.substr(0, length)));
    rest.remove_prefix(length);
    entered.view = TRY(rest.empty() ? look_for_answer(session, options) : session.look({{}, k_aiming_time, true}));
  }
  const Screen& screen = entered.view.screen;
  const Entry* same = screen.entry_with_uid(first.entry.uid);
  if (same == nullptr) {
    return entered;
  }
  std::string code;
  for (const Entry* one : code_boxes(screen, *same)) {
    code += screen.node(*one).value;
  }
  const bool masked = code.find(bullets(count_characters(entry.text))) != std::string::npos;
  if (!masked && alphanumerics(code).find(alphanumerics(entry.text)) == std::string::npos) {
    return fail(Code::text_mismatch,
                fmt::format("the boxes did not keep what was typed: they hold {} characters", count_characters(code)),
                "the app may have refused the code; tapsight ui");
  }
  entered.verdict = masked ? ReadBack::masked : ReadBack::exact;
  return entered;
}

/// Joins the values of all text fields, since a field may pass overflowing text on to the next.
std::string all_field_values(const Screen& screen) {
  std::string values;
  for (const Entry& entry : screen.entries) {
    values += is_text_field(entry) ? screen.node(entry).value : "";
  }
  return values;
}

}  // namespace

Result<Entry> as_text_field(const Screen& screen, const Entry& entry) {
  const std::optional<Entry> field = related_control(screen, entry, is_text_field);
  if (!field) {
    return fail(Code::no_focus, fmt::format("{} is not a text field", entry_name(screen, entry)),
                entry.role == Role::select   ? "tapsight select TARGET OPTION"
                : entry.role == Role::slider ? "tapsight fill TARGET VALUE"
                                             : "if it opens one, tap it and then use type");
  }
  if (screen.node(*field).readonly) {
    return fail(Code::disabled, fmt::format("{} is read-only", entry_name(screen, *field)),
                "tap it: it may open a picker");
  }
  return *field;
}

const Entry* focused_field(const Screen& screen) {
  const auto found = std::ranges::find_if(
      screen.entries, [&](const Entry& entry) { return is_text_field(entry) && screen.node(entry).focused; });
  return found == screen.entries.end() ? nullptr : &*found;
}

Result<Entered> enter_text(Session& session, const TextEntry& entry, const AnswerOptions& options,
                           std::optional<Found> aimed) {
  session.memory().secrets.add(entry.secret ? entry.text : "");
  if (entry.field && !aimed) {
    aimed = TRY(aim(session, *entry.field, {.wait = entry.wait, .refine = as_text_field}));
  }
  const Found field = TRY(aimed ? focus_field(session, *std::move(aimed), entry) : field_at_focus(session));
  if (takes_whole_date(session, field.node(), entry)) {
    TRY(set_native_date(session, {field.node().handle}, entry.text));
    return Entered{TRY(look_for_answer(session, options))};
  }
  Secrets& secrets = session.memory().secrets;
  const bool secret = entry.secret || field.node().password;
  if (secret) {
    secrets.add(entry.text);
    session.facts().typed_secret = true;
  }
  if (count_characters(entry.text) > 1 && !entry.paste && code_boxes(field.view.screen, field.entry).size() >= 3) {
    return type_code(session, field, entry, options);
  }
  if (entry.replace && !field.node().value.empty()) {
    TRY(session.press(Key::select_all));
    TRY(entry.text.empty() ? session.press(Key::backspace) : Result<>());
  }
  TRY(entry.text.empty() ? Result<>()
      : entry.paste      ? session.paste(entry.text)
      : entry.slowly     ? type_slowly(session, entry.text)
                         : session.type(entry.text));

  Entered entered{TRY(look_for_answer(session, options)), ReadBack::unread};
  const Screen& screen = entered.view.screen;
  const Entry* same = screen.entry_with_uid(field.entry.uid);
  if (same == nullptr) {
    return entered;
  }
  const std::string value = screen.node(*same).value;
  const std::string name = entry_name(screen, *same);
  const std::string before = entry.replace ? "" : field.node().value;
  const std::string hidden = secrets.redact(entry.text);
  entered.verdict = judge_typing(before, value.find(hidden) != std::string::npos ? hidden : entry.text, value);
  if (entered.verdict == ReadBack::lost && field.node().dated && !entry.replace && value != before) {
    entered.verdict = ReadBack::reformatted;
  }
  // The field may keep a short prefix, such as a country code. Longer old text should have been replaced.
  const std::string old = alphanumerics(field.node().value);
  if (entry.replace && entered.verdict == ReadBack::reformatted && old.size() > 3 &&
      alphanumerics(value).size() >= old.size() + alphanumerics(entry.text).size() &&
      alphanumerics(value).find(old) != std::string::npos) {
    entered.verdict = ReadBack::lost;
  }
  if (entered.verdict == ReadBack::lost && !screen.node(*same).focused &&
      all_field_values(screen).find(entry.text) != std::string::npos && !entry.text.empty()) {
    entered.verdict = ReadBack::reformatted;
  }
  if (secret && !field.node().password && entered.verdict != ReadBack::masked) {
    secrets.add(value);  // The field has reformatted the secret.
    entered.view = TRY(session.look({.max_wait = 0ms}));
  }
  if (entered.verdict != ReadBack::lost) {
    return entered;
  }
  const std::string holds = secret          ? fmt::format("{} characters", count_characters(value))
                            : value.empty() ? "nothing"
                                            : quote(cut(value, 200));
  return fail(Code::text_mismatch, fmt::format("{} did not keep what was typed: it holds {}", name, holds),
              "it may limit the length or the characters; tapsight ui");
}

}  // namespace tapsight
