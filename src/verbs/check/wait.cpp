#include "engine/verify/last_edit.hpp"
#include "verbs/common/expectation.hpp"

namespace tapsight {
namespace {

/// Whether the match differs from what the caller's record already says about the screen.
bool is_new_to_caller(const Record& record, const CheckMatch& match) {
  const auto is_still_there = [&](const auto& recorded) {
    return !recorded.second.in_view || match.view.screen.entry_with_uid(recorded.first) != nullptr;
  };
  if (match.found.empty()) {
    return !std::ranges::all_of(record.lines, is_still_there);
  }
  const Line line = line_of(match.view.screen, match.found[0]);
  return std::ranges::none_of(record.lines, [&](const auto& recorded) {
    return recorded.second.in_view && !recorded.second.unseen && recorded.second.line.has_same_content(line);
  });
}

Result<Work> plan_wait_for_edit(const Arguments& arguments) {
  std::vector<std::string> conflicting = item_names(expectation_options());
  conflicting.emplace_back("--no-wait");
  TRY(arguments.refuse_with("--edit", conflicting));
  if (!arguments.words.empty()) {
    return arguments.misuse("--edit takes no target");
  }
  const Millis timeout = arguments.given_time("--timeout").value_or(20s);
  const Path folder = arguments.text("--caller-folder");
  const AnswerOptions options = read_answer_options(arguments);
  return [timeout, folder, options](Session& session) -> Result<Reply> {
    LoadedEdit loaded = TRY(await_last_edit(session, folder, timeout, options.max_wait));
    return action_reply(answer_with(session, loaded.view, options), options, loaded.line, {{"found", loaded.line}});
  };
}

Result<Reply> run_wait(Arguments& arguments, Host& host) {
  if (arguments.has("--edit")) {
    std::error_code ignored;
    arguments.options["--caller-folder"] = {std::filesystem::current_path(ignored)};
  }
  return host.on_device(arguments);
}

Result<Work> plan_wait(Arguments& arguments) {
  if (arguments.has("--edit")) {
    return plan_wait_for_edit(arguments);
  }
  const Expectation expected = TRY(take_expectation(arguments));
  const Millis timeout = std::max(1ms, arguments.time("--timeout"));
  const AnswerOptions options = read_answer_options(arguments);
  if (arguments.has("--or-pause")) {  // appium-cli's `wait 2` is a pause, unless the screen has the label 2.
    return action(arguments, [expected, timeout](Session& session) -> Result<Reply> {
      session.effects().recorded_as = "sleep";
      const Result<CheckMatch> match = await_condition(session, expected, timeout);
      if (!match && match.error().code != Code::timeout) {
        return Failure(match.error());
      }
      return Reply{match ? "ok " + match->line
                         : fmt::format("paused {0:g} s; to wait for that label, write text={0:g}", seconds(timeout))};
    });
  }
  return [expected, timeout, options](Session& session) -> Result<Reply> {
    const bool must_persist = options.wait && (expected.gone || !expected.states.empty());
    const CheckMatch match = TRY(must_persist ? await_stable_condition(session, expected, timeout, options.max_wait)
                                              : await_condition(session, expected, timeout));
    View view = options.wait && !must_persist ? TRY(session.look({.max_wait = options.max_wait})) : match.view;
    if (options.quiet) {
      if (is_new_to_caller(session.record(), match)) {
        session.mark_result_known(view);
      }
      record_found(session, match);
    }
    const bool had_baseline = session.baseline() != nullptr;
    Answer answered = answer_with(session, view, options);
    if (!answered.changed && !options.quiet && had_baseline) {
      answered.text = "ok " + match.line + answered.caveats;
    }
    return action_reply(answered, options, "", {{"found", match.line}});
  };
}

const RegisterVerb wait_verb([] {
  return Verb{
      .name = "wait",
      .family = Family::check,
      .help_order = 1,
      .words = {k_target_word},
      .summary = "Wait until something is on screen, gone, or has a value",
      .details = k_condition_details,
      .examples = {"wait Saved", "wait Loading --gone --timeout 30s", "wait --edit"},
      .options = joined({expectation_options(),
                         {{"--edit", "", "In place of a target: until a page from Vite or Metro has your last edit"},
                          time_option("--timeout", "Give up after this long ({}, or 20s with --edit)", 8s),
                          unlisted({"--or-pause"}),
                          unlisted({"--caller-folder", "FOLDER"}),
                          quiet_option()},
                         waiting_options()}),
      .traits = {Trait::recorded},
      .plan = plan_wait,
      .run_in_client = run_wait};
});

}  // namespace
}  // namespace tapsight
