#include "engine/answer/answer.hpp"

#include "base/text.hpp"
#include "engine/answer/app_values.hpp"
#include "engine/answer/filled.hpp"
#include "engine/look/idle.hpp"

namespace tapsight {
namespace {

/// A device may not see work that has had no visible effect yet, so "no change" is then reported only after this long.
constexpr Millis k_wait_for_unseen_work = 1200ms;

Difference change_since(const Baseline& before, const View& view) {
  Difference difference = describe_change(before.shown, view.screen);
  if (before.values.is_null() || view.app.values.is_null()) {
    return difference;
  }
  if (const std::vector<std::string> values = changed_values(before.values, view.app.values); !values.empty()) {
    const std::string& lines = difference.changed ? difference.text : difference.live_text;
    difference = {true, fmt::format("{}{}", lines.empty() ? "" : lines + "\n", fmt::join(values, "\n"))};
  }
  return difference;
}

/// What has changed since the command's first look. Without a first look, something is assumed to have changed.
Difference change_by_command(const Session& session, const View& view) {
  if (session.starting_point() == nullptr) {
    return {true};
  }
  const Difference difference = change_since(*session.starting_point(), view);
  return difference.changed || !session.has_dragged() || view.has(Pending::Kind::looping)
             ? difference
             : describe_motion(session.starting_point()->shown, view.screen);
}

/// A text that appeared and disappeared after a touch may be the app's only response, so it is reported as a toast.
void notify_brief_texts(Session& session, const View& view) {
  if (session.effects().aimed_at.empty()) {
    return;
  }
  for (const std::string& text : view.brief_texts) {
    const auto is_on_screen = [&](const Entry& entry) { return entry.label == normalize_space(text); };
    if (std::ranges::none_of(view.screen.entries, is_on_screen)) {
      session.memory().journal.notify({Notice::Kind::toast, normalize_space(text)});
    }
  }
}

/// The answer when no line of the outline has changed, apart from live content.
std::string unchanged_text(Session& session, const View& view, const std::string& live_text) {
  const std::string live_lines = live_text.empty() ? "" : "\n" + live_text;
  if (view.restyled && session.sent() != Sent::no && !session.effects().aimed_at.empty()) {
    return "only a colour, a style or a picture has changed" + live_lines;
  }
  if (!view.unsettled.empty()) {
    return "nothing has changed yet" + live_lines;
  }
  const auto is_opaque = [&](const Entry& entry) { return entry.opaque && view.screen.visible(entry); };
  if (session.sent() != Sent::no && std::ranges::any_of(view.screen.entries, is_opaque)) {
    return "no text has changed; the opaque region needs a screenshot" + live_lines;
  }
  return no_change_text(live_text);
}

}  // namespace

Result<View> look_for_answer(Session& session, const AnswerOptions& options) {
  const Instant deadline = after(options.max_wait);
  View first_view = TRY(session.look({.max_wait = options.max_wait, .after_input = true}));
  if (!options.wait || !first_view.has(Pending::Kind::slow_timer) || !first_view.unsettled.empty()) {
    return first_view;
  }
  View view = TRY(
      session.look({.max_wait = std::max(1ms, time_left(deadline)), .after_input = true, .awaits_slow_work = true}));
  if (session.starting_point() != nullptr) {
    for (std::string& text : transient_texts(session.starting_point()->shown, first_view.screen, view.screen)) {
      session.memory().journal.notify({Notice::Kind::toast, std::move(text)});
    }
  }
  return view;
}

std::string unsettled_lines(const View& view) {
  std::string lines = view.unsettled.empty() ? "" : "\n! unsettled: " + escape(cut(view.unsettled, 100));
  if (view.probed && view.probed->cut_short) {
    lines += fmt::format("\n! not all searched after {} hit tests: {}", view.probed->probes,
                         view.probed->failure.empty() ? "ui goes on, or raise --max-probes" : view.probed->failure);
  }
  return lines;
}

Answer answer_with(Session& session, View& view, const AnswerOptions& options) {
  if (!options.quiet) {
    session.memory().identities.assign_refs(view.screen, {});
  }
  const Baseline* baseline = options.quiet ? nullptr : session.baseline();
  Difference difference = baseline != nullptr ? change_since(*baseline, view) : Difference();
  // The action may have changed the screen back to what the caller was last shown.
  if (!difference.changed && (baseline == nullptr || session.sent() != Sent::no)) {
    const Difference since_start = change_by_command(session, view);
    if (baseline == nullptr || (since_start.changed && session.starting_point() != nullptr)) {
      difference = since_start;
    }
  }
  if (view.unsettled.empty() && session.sent() != Sent::no) {
    view.unsettled = unawaited_work(view.pending, difference.changed);
  }
  if (!difference.changed) {
    notify_brief_texts(session, view);
    difference.text = unchanged_text(session, view, difference.live_text);
  }
  session.edit_record().forget_closed_menu(view.screen);
  const bool settled = options.wait && view.unsettled.empty();
  const int server_error = view.screen.tree.is_server_error() ? view.screen.tree.http_status : 0;
  if (options.quiet || options.checks_values) {
    check_filled_widgets(session, view.screen, settled);
  }
  const std::string caveats = options.wait || !options.quiet ? unsettled_lines(view) : "";
  if (options.quiet) {
    session.mark_changes_known(options.is_own_step ? &view : nullptr);
    return {difference.changed, settled, caveats.empty() ? "" : caveats.substr(1), caveats, server_error};
  }
  const std::string text = baseline != nullptr ? difference.text : render_outline(view.screen);
  std::map<uint64_t, std::string> filled = std::move(session.edit_record().filled);
  session.mark_shown(view);
  if (options.checks_values && session.effects().widget != 0) {  // After any other step, the app may clear its form.
    session.edit_record().filled = std::move(filled);
  }
  return {difference.changed, settled, text + caveats, caveats, server_error};
}

Failure with_screen_diff(Session& session, View& view, Failure failure) {
  failure.value().message += "\n" + answer_with(session, view, {}).text;
  return failure;
}

Result<Answer> answer(Session& session, const AnswerOptions& options) {
  if (options.quiet && !options.wait) {
    session.edit_record().has_quiet_steps = true;
    return Answer{};
  }
  const Instant unseen_deadline = after(std::min(options.max_wait, k_wait_for_unseen_work));
  View view = TRY(options.wait ? look_for_answer(session, options) : session.look({{}, 0ms, true}));
  while (options.wait && (view.has(Pending::Kind::unseen) || view.has(Pending::Kind::cosmetic)) &&
         view.read_at < unseen_deadline && !change_by_command(session, view).changed) {
    view = TRY(look_for_answer(session, options));
  }
  return answer_with(session, view, options);
}

}  // namespace tapsight
