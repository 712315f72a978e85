#include "engine/answer.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "engine/app_values.hpp"

namespace tapsight {
namespace {

/// Equal trees say nothing of work that has not shown yet, so "no change" is not the answer before this.
constexpr Millis k_wait_for_unseen_work = 1200ms;

Difference change_since(const Baseline& before, const View& view) {
  Difference difference = describe_change(before.shown, view.screen);
  const std::vector<std::string> values =
      before.values.is_null() ? std::vector<std::string>() : changed_values(before.values, view.app.values);
  if (!values.empty() && !view.app.values.is_null()) {
    difference = {true, fmt::format("{}{}", difference.changed ? difference.text + "\n" : "", fmt::join(values, "\n"))};
  }
  return difference;
}

}  // namespace

Look look_after(const AnswerOptions& options) {
  return {.patience = options.wait ? options.patience : 0ms, .after_input = true};
}

std::string unsettled_line(const View& view) {
  std::string lines = view.unsettled.empty() ? "" : "\n! unsettled: " + escape(cut(view.unsettled, 100));
  if (view.probed && view.probed->cut_short) {
    lines +=
        fmt::format("\n! not all searched after {} hit tests: ui goes on, or raise --max-probes", view.probed->probes);
  }
  return lines;
}

Answer answer_with(Session& session, View& view, const AnswerOptions& options) {
  const bool settled = options.wait && view.unsettled.empty();
  const auto changed_by_action = [&] {
    return session.starting_point() == nullptr || change_since(*session.starting_point(), view).changed;
  };
  if (options.quiet) {
    return {changed_by_action(), settled, ""};
  }
  session.memory().identities.number_listed(view.screen, {});
  const Difference difference = session.baseline() != nullptr
                                    ? change_since(*session.baseline(), view)
                                    : Difference{changed_by_action(), render_outline(view.screen)};
  session.mark_shown(view);
  return {difference.changed, settled, difference.text + unsettled_line(view)};
}

Result<Answer> answer(Session& session, const AnswerOptions& options) {
  if (options.quiet && !options.wait) {
    return Answer{};
  }
  const Instant enough = after(std::min(options.patience, k_wait_for_unseen_work));
  View view = TRY(session.look(look_after(options)));
  while (options.wait && view.guessed_still && !passed(enough) && session.starting_point() != nullptr &&
         !change_since(*session.starting_point(), view).changed) {
    view = TRY(session.look({.patience = options.patience}));
  }
  return answer_with(session, view, options);
}

}  // namespace tapsight
