#include "engine/act/question.hpp"

#include "base/text.hpp"
#include "engine/act/proof.hpp"
#include "engine/look/answer.hpp"

namespace tapsight {
namespace {

/// The texts of a dialog that are in view.
std::vector<const Entry*> texts_of_dialog(const Screen& screen, const Contexts& contexts, int dialog) {
  std::vector<const Entry*> texts;
  if (dialog >= 0) {
    std::ranges::copy_if(contexts.within(dialog), std::back_inserter(texts), [&](const Entry* entry) {
      return !is_control(entry->role) && !entry->label.empty() && screen.visible(*entry);
    });
  }
  return texts;
}

void note_question(Session& session, const Screen& screen, const Contexts& contexts, int dialog) {
  constexpr size_t k_max_texts_of_a_question = 4;
  const Baseline* baseline = session.baseline();
  const std::vector<const Entry*> texts = texts_of_dialog(screen, contexts, dialog);
  const auto was_printed = [&](const Entry* text) {
    return baseline != nullptr &&
           std::ranges::count(baseline->shown.lines, entry_body(screen, *text, {.budget = 0}), &ShownLine::body) > 0;
  };
  const auto is_field = [](const Entry* entry) {
    return entry->role == Role::text_field || entry->role == Role::select;
  };
  if (texts.size() <= k_max_texts_of_a_question && !std::ranges::all_of(texts, was_printed) &&
      std::ranges::none_of(contexts.within(dialog), is_field)) {
    std::vector<std::string> words;
    std::ranges::transform(texts, std::back_inserter(words), &Entry::label);
    session.memory().journal.notify({"answered", cut(join(words, " "), 300)});
  }
}

}  // namespace

Result<> refuse_unseen_question(Session& session) {
  View view = TRY(session.look({.max_wait = k_aiming_time}));
  const Contexts contexts(view.screen);
  const Record& record = session.record();
  const Secrets& secrets = session.memory().secrets;
  const auto is_known = [&](const Entry* text) {
    const KnownLine* known = record.find(text->uid);
    const Line now = redacted(line_of(view.screen, *text), secrets);
    // After one refusal, a number that has changed again is a countdown.
    return known != nullptr &&
           (redacted(known->line, secrets).reads_as(now) ||
            (known->refused && parts_of(redacted(known->line, secrets)).words == parts_of(now).words));
  };
  const std::vector<const Entry*> texts = texts_of_dialog(view.screen, contexts, contexts.open_dialog());
  if (!record.baseline || std::ranges::all_of(texts, is_known)) {
    note_question(session, view.screen, contexts, contexts.open_dialog());
    return {};
  }
  Failure failure = with_changes(session, view,
                                 fail(Code::stale_ref, "this would answer a dialog that you have not seen",
                                      "if you still want it, run the same command again")
                                     .value());
  for (const Entry* text : texts) {
    session.edit_record().lines[text->uid].refused = true;
  }
  return as_passing(std::move(failure), true);
}

Failure with_changes(Session& session, View& view, Error error) {
  error.message += "\n" + answer_with(session, view, {}).text;
  return Failure(std::move(error));
}

void note_unprinted_question(Session& session, const Found& button) {
  if (button.entry.role == Role::button) {
    const Contexts contexts(button.view.screen);
    note_question(session, button.view.screen, contexts, contexts.dialog_around(button.entry.node));
  }
}

Result<> refuse_changed_subject(Session& session, const Found& field) {
  const Target target{.kind = Target::Kind::ref, .spelling = field.name(), .number = field.entry.ref};
  Proof proof(session, target, field, false);
  proof.judge(field.view.screen, true);
  return proof.has_other_subject() ? proof.refuse(session.edit_record(), field.view.screen) : Result<>();
}

}  // namespace tapsight
