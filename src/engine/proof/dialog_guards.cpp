#include "engine/proof/dialog_guards.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/answer/answer.hpp"
#include "engine/proof/proof.hpp"

namespace tapsight {
namespace {

std::vector<const Entry*> visible_dialog_texts(const Screen& screen, const ContextFinder& contexts, int dialog) {
  std::vector<const Entry*> texts;
  if (dialog >= 0) {
    std::ranges::copy_if(contexts.within(dialog), std::back_inserter(texts), [&](const Entry* entry) {
      // A dialog's panel may be a control only because it swallows taps. Its label is then the dialog's text.
      const bool holds_controls = std::ranges::count(contexts.within(entry->node), entry->node, &Entry::parent) > 0;
      return (!is_control(entry->role) || holds_controls) && !entry->label.empty() && screen.visible(*entry);
    });
  }
  return texts;
}

void notify_unless_printed(Session& session, const Screen& screen, const std::vector<const Entry*>& texts) {
  const Baseline* baseline = session.baseline();
  const auto was_printed = [&](const Entry* text) {
    return baseline != nullptr &&
           std::ranges::count(baseline->shown.lines, entry_body(screen, *text, {.budget = 0}), &ShownLine::body) > 0;
  };
  if (!std::ranges::all_of(texts, was_printed)) {
    std::vector<std::string> words;
    std::ranges::transform(texts, std::back_inserter(words), &Entry::label);
    session.memory().journal.notify({Notice::Kind::answered, cut(join(words, " "), 300)});
  }
}

void notify_if_prompt(Session& session, const Screen& screen, const ContextFinder& contexts, int dialog) {
  constexpr size_t k_max_prompt_texts = 4;
  const std::vector<const Entry*> texts = visible_dialog_texts(screen, contexts, dialog);
  const auto is_field = [](const Entry* entry) {
    return entry->role == Role::text_field || entry->role == Role::select;
  };
  if (!texts.empty() && texts.size() <= k_max_prompt_texts && std::ranges::none_of(contexts.within(dialog), is_field)) {
    notify_unless_printed(session, screen, texts);
  }
}

/// Notes that input is about to go to this dialog, if there is one. Fails if the command must stay out of dialogs.
Result<> enter_dialog(Session& session, const Screen& screen, const ContextFinder& contexts, int dialog) {
  if (dialog < 0) {
    return {};
  }
  if (!session.effects().avoids_dialogs) {
    session.effects().in_dialog = true;
    return {};
  }
  std::vector<std::string> words;
  std::ranges::transform(visible_dialog_texts(screen, contexts, dialog), std::back_inserter(words), &Entry::label);
  return fail(Code::covered,
              fmt::format("this step was recorded outside a dialog, and would now act in one{}",
                          words.empty() ? "" : ": " + quote(cut(join(words, " "), 300))),
              "if you expect the dialog, end the step's line with: # in dialog");
}

/// The first words in a control's row; empty if it has no row.
std::string row_name(const ContextFinder& contexts, const Entry& control) {
  const Context context = contexts.of(control);
  for (const Entry* other : context.parts[Part::row]) {
    if (!is_control(other->role) && !other->ticking && !alphanumerics(without_digits(other->label)).empty()) {
      return other->label;
    }
  }
  return {};
}

}  // namespace

Result<> refuse_unseen_dialog(Session& session) {
  View view = TRY(session.look({.max_wait = k_aim_timeout}));
  const ContextFinder contexts(view.screen);
  TRY(enter_dialog(session, view.screen, contexts, contexts.frontmost_dialog()));
  const Record& record = session.record();
  const Secrets& secrets = session.memory().secrets;
  const auto is_known = [&](const Entry* text) {
    const KnownLine* known = record.find(text->uid);
    const Line now = redacted(line_of(view.screen, *text), secrets);
    // After one refusal, a number that has changed again is a countdown, and is ignored.
    return known != nullptr &&
           (redacted(known->line, secrets).has_same_content(now) ||
            (known->refused && split_numbers(redacted(known->line, secrets)).words == split_numbers(now).words));
  };
  const std::vector<const Entry*> texts = visible_dialog_texts(view.screen, contexts, contexts.frontmost_dialog());
  if (!record.baseline || std::ranges::all_of(texts, is_known)) {
    notify_if_prompt(session, view.screen, contexts, contexts.frontmost_dialog());
    return {};
  }
  Failure failure = with_screen_diff(session, view,
                                     fail(Code::stale_ref, "this would answer a dialog that you have not seen",
                                          "if you still want it, run the same command again"));
  for (const Entry* text : texts) {
    session.edit_record().lines[text->uid].refused = true;
  }
  return as_transient(std::move(failure), true);
}

Result<> refuse_unrecorded_dialog(Session& session, const Found& target) {
  const ContextFinder contexts(target.view.screen);
  return enter_dialog(session, target.view.screen, contexts, contexts.dialog_around(target.entry.node));
}

Result<> refuse_changed_opener(Session& session, const Found& control) {
  const Screen& screen = control.view.screen;
  const ContextFinder contexts(screen);
  std::optional<PressedRow>& pressed = session.edit_record().pressed_row;
  if (!is_in_menu_or_dialog(screen, control.entry)) {
    pressed = {control.node().frame, control.entry.label, row_name(contexts, control.entry)};
    return {};
  }
  if (!pressed || pressed->row_name.empty() || control.entry.role == Role::backdrop) {
    return {};
  }
  const auto opener = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    return screen.node(entry).frame == pressed->frame && entry.label == pressed->label && is_control(entry.role);
  });
  const std::string name = opener == screen.entries.end() ? "" : row_name(contexts, *opener);
  if (name.empty() || name == pressed->row_name) {
    return {};
  }
  const std::string before = std::exchange(pressed, std::nullopt)->row_name;
  return fail(Code::stale_ref,
              fmt::format("{} was opened from the row {}, and {} is there now", control.name(), quote(cut(before, 100)),
                          quote(cut(name, 100))),
              "close it and open it again, or run the same command again");
}

void notify_unprinted_prompt(Session& session, const Found& button) {
  if (button.entry.role != Role::button) {
    return;
  }
  const Screen& screen = button.view.screen;
  const ContextFinder contexts(screen);
  if (const int dialog = contexts.dialog_around(button.entry.node); dialog >= 0) {
    notify_if_prompt(session, screen, contexts, dialog);
  } else if (session.record().has_quiet_steps) {
    const Context context = contexts.of(button.entry);
    std::vector<const Entry*> questions;
    for (const Part part : {Part::row, Part::beside, Part::above}) {
      std::ranges::copy_if(context.parts[part], std::back_inserter(questions), [&](const Entry* text) {
        return !is_control(text->role) && RE2::PartialMatch(text->label, "[?？؟]") &&
               std::ranges::count(questions, text) == 0;
      });
    }
    notify_unless_printed(session, screen, questions);
  }
}

Result<> refuse_moved_focus(Session& session, View& view) {
  const std::optional<uint64_t> known = session.record().focus;
  const Entry* focus = focused_field(view.screen);
  if (focus == nullptr || !known || *known == focus->uid) {
    return {};
  }
  Failure failure = fail(Code::stale_ref, "the focus has moved by itself to " + entry_name(view.screen, *focus),
                         "if you want that field, run the same command again; or name another with type --in");
  // A flow may retry if a field has only been slow to take the focus.
  return as_transient(with_screen_diff(session, view, std::move(failure)), *known == 0);
}

Result<> refuse_changed_context(Session& session, const Found& field) {
  TRY(refuse_unrecorded_dialog(session, field));
  const Target target{.kind = Target::Kind::ref, .spelling = field.name(), .number = field.entry.ref};
  Proof proof(session, target, field);
  proof.check(field.view.screen, true);
  return proof.has_identity_changed() ? proof.refuse(session.edit_record(), field.view.screen) : Result<>();
}

}  // namespace tapsight
