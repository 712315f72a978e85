#include "engine/act/text_entry.hpp"

#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "engine/act/hidden_focus.hpp"
#include "engine/act/keystrokes.hpp"
#include "engine/act/page_forms.hpp"
#include "engine/answer/filled.hpp"
#include "engine/proof/dialog_guards.hpp"
#include "gesture/paths.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {
namespace {

bool is_text_field(const Entry& entry) {
  return entry.role == Role::text_field;
}

/// A page's date field is given its whole value, since keys would reach only one of its parts.
bool takes_whole_date(Session& session, const Node& field, const TextEntry& entry) {
  return field.is_date_field && entry.replace && dynamic_cast<PageAccess*>(&session.device()) != nullptr;
}

Result<Found> focus_field(Session& session, Found found) {
  if (found.node().focused) {
    return found;
  }
  TRY(session.touch(press_path({found.entry.tap})));
  View view = TRY(session.look({.max_wait = k_aim_timeout, .after_input = true}));
  view = TRY(test_hidden_focus(session, std::move(view), found.entry.uid));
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
  View view = TRY(session.look({.max_wait = k_aim_timeout}));
  const Entry* focus = focused_field(view.screen);
  if (focus == nullptr) {
    return fail(Code::no_focus, "no text field has the focus",
                "tapsight fill TARGET TEXT; for a canvas that takes keys, add --blind");
  }
  Entry field = TRY(resolve_text_field(view.screen, *focus));
  Found found{std::move(view), std::move(field)};
  TRY(refuse_moved_focus(session, found.view));
  TRY(refuse_changed_context(session, found));
  return found;
}

/// The row of small fields that `field` belongs to, as for a one-time code.
std::vector<const Entry*> code_boxes(const Screen& screen, const Entry& field) {
  const Rect& field_frame = screen.node(field).frame;
  std::vector<const Entry*> boxes;
  for (const Entry& entry : screen.entries) {
    const Rect& frame = screen.node(entry).frame;
    if (is_text_field(entry) && field_frame.width < screen.tree.screen.short_side() / 4 &&
        std::abs(frame.y - field_frame.y) < 4 && std::abs(frame.width - field_frame.width) < 4) {
      boxes.push_back(&entry);
    }
  }
  return boxes;
}

/// Types one character at a time, because keys are lost while a box passes the focus to the next.
Result<Entered> type_code(Session& session, const Found& first, const TextEntry& entry, const AnswerOptions& options) {
  Entered entered{first.view, ReadBack::unread, first.entry.uid, true};
  uint64_t box_uid = 0;
  for (std::string_view rest = entry.text; !rest.empty();) {
    const Screen& screen = entered.view.screen;
    const Entry* focus = focused_field(screen);
    if (focus == nullptr || std::abs(screen.node(*focus).frame.y - first.node().frame.y) > first.node().frame.height) {
      return fail(Code::text_mismatch,
                  fmt::format("the boxes took {} of the {} characters",
                              count_characters(entry.text) - count_characters(rest), count_characters(entry.text)),
                  "tapsight ui");
    }
    if (box_uid != focus->uid && entry.replace && !screen.node(*focus).value.empty()) {
      TRY(session.press(Key::select_all));
    }
    box_uid = focus->uid;
    const size_t length = character_offset(rest, 1);
    TRY(session.type(rest.substr(0, length)));
    rest.remove_prefix(length);
    entered.view = TRY(rest.empty() ? look_for_answer(session, options) : session.look({{}, k_aim_timeout, true}));
  }
  const Screen& screen = entered.view.screen;
  const Entry* same = screen.entry_with_uid(first.entry.uid);
  if (same == nullptr) {
    return entered;
  }
  std::string code;
  for (const Entry* one : code_boxes(screen, *same)) {
    code += one->node >= same->node ? screen.node(*one).value : "";
  }
  const bool masked = code == bullets(count_characters(entry.text));
  const std::string before = entry.replace ? "" : first.node().value;
  const bool in_one_box = compare_typed_text(before, entry.text, screen.node(*same).value) != ReadBack::lost;
  if (!masked && !in_one_box && alphanumerics(code) != alphanumerics(before + entry.text)) {
    return fail(Code::text_mismatch,
                fmt::format("the boxes did not keep what was typed: they hold {} characters", count_characters(code)),
                "the app may have refused the code; tapsight ui");
  }
  entered.verdict = masked ? ReadBack::masked : ReadBack::exact;
  return entered;
}

/// Whether the field has passed the rest of the text on to the fields after it, as the parts of a card number do.
bool has_overflowed(const Screen& screen, const Entry& field, const std::string& text) {
  std::string values;
  for (const Entry& entry : screen.entries) {
    const std::string name = without_digits(entry.label + screen.node(entry).hint);
    if (is_text_field(entry) && entry.node > field.node && !alphanumerics(name).empty() &&
        name != without_digits(field.label + screen.node(field).hint)) {
      return false;  // A field with another name is not a part of this one.
    }
    values += is_text_field(entry) && entry.node >= field.node ? alphanumerics(screen.node(entry).value) : "";
    if (!values.empty() && values == alphanumerics(text)) {
      return entry.node != field.node && !screen.node(field).focused;
    }
  }
  return false;
}

/// Finds the field in a later view, even if the app has replaced it with an equal one.
const Entry* same_field(const Screen& screen, const Found& field) {
  if (const Entry* same = screen.entry_with_uid(field.entry.uid)) {
    return same;
  }
  const auto found = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    return is_text_field(entry) && entry.label == field.entry.label && screen.node(entry).hint == field.node().hint &&
           screen.node(entry).frame == field.node().frame && screen.tree.page == field.view.screen.tree.page;
  });
  return found == screen.entries.end() ? nullptr : &*found;
}

/// Text with line breaks inside it is inserted at once, because Enter would make an editor indent or continue a list.
bool is_inserted_whole(const Node& field, const TextEntry& entry) {
  return field.multiline && !entry.paste && !entry.slowly && entry.text.find('\n') < entry.text.size() - 1;
}

/// Fails early for a text that cannot be entered, so that the old text is not erased for nothing.
Result<> check_before_erasing(Session& session, const Found& field, const TextEntry& entry) {
  const Node& node = field.node();
  if (entry.paste) {
    TRY(TRY(ability<SystemServices>(session.device(), "paste", "tapsight type TEXT"))->check_pasting(session.cancel()));
  } else {
    TRY(session.device().check_typing(entry.text, session.cancel()));
  }
  const std::vector<const Entry*> boxes = code_boxes(field.view.screen, field.entry);
  const auto is_nameless_and_full = [&](const Entry* box) {
    return box->node != field.entry.node && box->label.empty() && !field.view.screen.node(*box).value.empty();
  };
  if (entry.text.empty() && !field.entry.label.empty() && boxes.size() >= 3 &&
      std::ranges::any_of(boxes, is_nameless_and_full) && entry.field && entry.field->kind == Target::Kind::label) {
    return fail(Code::ambiguous, fmt::format("{} is one of {} boxes", field.name(), boxes.size()),
                "fill in a whole new code, or empty each box by its ref");
  }
  const size_t line_end = entry.text.find('\n');
  if (node.origin.web && !node.multiline && !entry.paste && line_end != std::string::npos &&
      line_end + 1 < entry.text.size()) {
    return fail(Code::text_mismatch, field.name() + " takes one line, and the text has more",
                "to press Enter between them, give each line with --enter");
  }
  if (entry.replace && (!node.value.empty() || entry.text.ends_with('\n')) && node.max_length > 0 &&
      count_characters(alphanumerics(entry.text)) > static_cast<size_t>(node.max_length) && boxes.size() < 2) {
    return fail(Code::text_mismatch,
                fmt::format("{} takes at most {} characters, and keeps its text", field.name(), node.max_length),
                "give a shorter text");
  }
  return {};
}

Result<> send_text(Session& session, const Found& found, const TextEntry& entry) {
  const Node& field = found.node();
  if (entry.replace && !field.value.empty()) {
    TRY(session.press(Key::select_all));
    if (entry.text.empty()) {
      return session.press(Key::backspace);
    }
  }
  if (entry.text.empty()) {
    return {};
  }
  // A code editor would indent typed text and close its brackets, but leaves pasted text alone.
  const bool can_paste = dynamic_cast<SystemServices*>(&session.device()) != nullptr;
  if (entry.paste || (field.is_editor && is_inserted_whole(field, entry) && can_paste)) {
    return session.paste(entry.text);
  }
  if (auto* page = dynamic_cast<PageAccess*>(&session.device()); page != nullptr && is_inserted_whole(field, entry)) {
    bool is_inserted = false;
    TRY(session.send(
        [&] { return page->insert_text(entry.text, session.cancel()).map([&](bool done) { is_inserted = done; }); }));
    if (is_inserted) {
      return {};
    }
  }
  return send_keystrokes(session, found, entry);
}

/// Whether the text goes after the field's own. It does unless the caller has placed the caret or selected something.
bool adds_at_end(const Record& record, const Found& field, const TextEntry& entry, bool was_tapped) {
  const Node& node = field.node();
  // An input mask puts the caret at its first blank.
  const bool has_blanks = node.value.find("__") != std::string::npos && !node.multiline && !node.has_selection;
  if (entry.replace || node.value.empty() || node.is_date_field || has_blanks) {
    return false;
  }
  return was_tapped || (!node.has_selection && (entry.field || record.tapped_field == field.entry.uid));
}

/// A device that lacks the key types at the caret, and the read-back tells whether that was the end.
Result<> move_caret_to_end(Session& session) {
  Result<> pressed = session.press(Key::text_end);
  return !pressed && pressed.error().code == Code::unsupported ? Result<>() : pressed;
}

Result<Entered> set_date_field(Session& session, const Found& field, const TextEntry& entry,
                               const AnswerOptions& options) {
  const std::string wanted = TRY(iso_date(entry.text)).value_or(entry.text);
  TRY(set_native_date(session, {field.node().handle}, entry.text));
  View view = TRY(look_for_answer(session, options));
  const Entry* same = same_field(view.screen, field);
  // The app may correct the value. A month field keeps only the start of a date, and a time field may add seconds.
  const std::string held = same == nullptr ? wanted : view.screen.node(*same).value;
  if (!held.starts_with(wanted) && (held.empty() || !wanted.starts_with(held))) {
    return fail(Code::text_mismatch, fmt::format("{} holds {}, not {}", field.name(), quote(held), quote(wanted)),
                "tapsight ui");
  }
  return Entered{std::move(view), same == nullptr ? ReadBack::unread : ReadBack::exact, field.entry.uid};
}

Result<Entered> read_field_back(Session& session, const Found& field, const TextEntry& entry,
                                const AnswerOptions& options, bool secret, bool appends) {
  Entered entered{TRY(look_for_answer(session, options)), ReadBack::unread, field.entry.uid, true};
  const Screen& screen = entered.view.screen;
  const Entry* same = same_field(screen, field);
  if (same == nullptr) {
    return entered;
  }
  const Node& node = screen.node(*same);
  const std::string value = node.value;
  const std::string name = entry_name(screen, *same);
  const std::string before = entry.replace ? "" : field.node().value;
  entered.verdict = compare_typed_text(before, entry.text, value);
  if (entered.verdict == ReadBack::lost && node.is_editor && entry.replace) {
    entered.verdict = compare_editor_text(entry.text, value);
  }
  if (const std::optional<Date> date = parse_iso_date(entry.text);
      date && swaps_day_and_month(value, node.hint, *date)) {
    entered.verdict = ReadBack::lost;
  }
  if (entered.verdict == ReadBack::masked && entry.replace && !node.secret.empty() && node.secret != entry.text &&
      node.secret != value) {
    entered.verdict = ReadBack::lost;
  }
  if (entered.verdict == ReadBack::lost && field.node().is_date_field && !entry.replace && value != before) {
    entered.verdict = ReadBack::unread;  // The keys went to the date's parts, in an order that depends on the locale.
  }
  if (entered.verdict == ReadBack::lost && has_overflowed(screen, *same, entry.text)) {
    entered.verdict = ReadBack::reformatted;
  }
  if (entered.verdict == ReadBack::exact && appends && !node.is_editor &&
      !normalize_space(value).ends_with(normalize_space(entry.text))) {
    entered.verdict = ReadBack::lost;
  }
  if (entered.verdict == ReadBack::exact && !entry.replace && value.size() < before.size() + entry.text.size()) {
    session.memory().journal.notify({Notice::Kind::replaced, fmt::format("the selected text of {}", cut(before, 80))});
  }
  if (secret && !field.node().password && entered.verdict != ReadBack::masked) {
    session.memory().secrets.add(value);  // The field has reformatted the secret.
  }
  if (entered.verdict != ReadBack::lost) {
    return entered;
  }
  std::string holds = value.empty() ? "nothing" : quote(cut(value, 200));
  if (secret) {
    holds = fmt::format("{} characters", count_characters(value));
  }
  const char* hint = "it may limit the length or the characters; tapsight ui";
  if (node.multiline && !entry.paste) {
    hint = "an editor may indent what is typed; try paste --replace";
  } else if (!entry.paste && session.device().traits().may_hide_focus) {
    hint = "the field may limit its text, or the keyboard may have corrected it; try paste --replace";
  }
  return fail(Code::text_mismatch, fmt::format("{} did not keep what was typed: it holds {}", name, holds), hint);
}

}  // namespace

Result<Entry> resolve_text_field(const Screen& screen, const Entry& entry) {
  const std::optional<Entry> field = related_control(screen, entry, is_text_field);
  if (!field) {
    const char* hint = "if it opens one, tap it and then use type";
    if (entry.role == Role::select) {
      hint = "tapsight select TARGET OPTION";
    } else if (entry.role == Role::slider) {
      hint = "tapsight fill TARGET VALUE";
    }
    return fail(Code::no_focus, fmt::format("{} is not a text field", entry_name(screen, entry)), hint);
  }
  if (screen.node(*field).readonly) {
    return fail(Code::disabled, fmt::format("{} is read-only", entry_name(screen, *field)),
                "tap it: it may open a picker");
  }
  return *field;
}

Result<bool> submit_entry(Session& session, Entered& entered) {
  const Screen& screen = entered.view.screen;
  const Entry* focus = focused_field(screen);
  if (entered.was_typed && ContextFinder(screen).frontmost_dialog() >= 0 &&
      (focus == nullptr || !screen.place(*focus).cover.empty())) {
    return with_screen_diff(session, entered.view,
                            fail(Code::covered, "the text was typed and a dialog came up, so Enter was not pressed",
                                 "answer it with tap, if that is what you want"));
  }
  if (entered.was_typed && focus == nullptr) {
    return false;
  }
  TRY(refuse_changed_widgets(session, screen));
  TRY(session.press(Key::enter));
  return true;
}

Result<Entered> enter_text(Session& session, const TextEntry& entry, const AnswerOptions& options,
                           std::optional<Found> aimed) {
  session.memory().secrets.add(entry.secret ? entry.text : "");
  if (entry.field && !aimed) {
    aimed = TRY(aim(session, *entry.field, {.wait = entry.wait, .refine = resolve_text_field}));
  }
  if (aimed && takes_whole_date(session, aimed->node(), entry)) {
    return set_date_field(session, *aimed, entry, options);
  }
  const bool taps_field = aimed && !aimed->node().focused;
  const Found field = TRY(aimed ? focus_field(session, *std::move(aimed)) : field_at_focus(session));
  session.effects().aimed_at.insert(field.entry.uid);
  if (takes_whole_date(session, field.node(), entry)) {
    return set_date_field(session, field, entry, options);
  }
  Secrets& secrets = session.memory().secrets;
  const bool secret = entry.secret || field.node().password || is_password_prompt(field.entry.label);
  if (secret) {
    secrets.add(entry.text);
    session.effects().typed_secret = true;
  }
  TRY(check_before_erasing(session, field, entry));
  if (count_characters(entry.text) > 1 && !entry.paste && code_boxes(field.view.screen, field.entry).size() >= 3) {
    TextEntry code = entry;
    std::erase_if(code.text, [&](char c) { return c == ' ' && field.node().max_length == 1; });
    return type_code(session, field, code, options);
  }
  const bool appends = adds_at_end(session.record(), field, entry, taps_field);
  if (appends) {
    TRY(move_caret_to_end(session));
  }
  if (const Result<> sent = send_text(session, field, entry); !sent) {
    if (sent.error().code != Code::no_focus && sent.error().code != Code::text_mismatch) {
      return Failure(sent.error());
    }
    View view = TRY(look_for_answer(session, options));
    return with_screen_diff(session, view, Failure(sent.error()));
  }

  return read_field_back(session, field, entry, options, secret, appends);
}

}  // namespace tapsight
