#include "explore/saved_map.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "explore/survey/addresses.hpp"
#include "flows/review.hpp"

namespace tapsight {
namespace {

FlowRun map_run() {
  return {.file = k_map_name, .name = k_map_name};
}

/// `Review` takes a run's first step for the one that opens the app.
void add_result(FlowRun& run, const Steps& steps, std::string jpeg) {
  FlowStep step = parse_flow(steps[0], {}, "").value_or(std::vector<FlowStep>(1)).at(0);
  step.source = batch_line(steps);
  run.results.push_back({.step = std::move(step), .jpeg = std::move(jpeg)});
}

/// The map may have been saved with the app on another port.
Result<Steps> steps_for_app(Steps steps, const ExploreScope& scope) {
  const std::string saved_app = TRY(parse_flow(steps[0], {}, "")).at(0).words.back();
  if (steps[0].starts_with("open ") != scope.is_page || (!scope.is_page && saved_app != scope.app)) {
    return fail(Code::bad_input, fmt::format("the map is of {}, and {} is open", quote(saved_app), quote(scope.app)),
                "open the app that the map was saved from");
  }
  steps[0] = scope.opening_step(origin_of(scope.app) + saved_app.substr(origin_of(saved_app).size()));
  return steps;
}

/// Adds the screen to the map. Of its choices, only those that a difference has added are left to try.
void add_revisited(Exploration& exploration, Survey survey, const Steps& steps, const SavedScreen& saved,
                   const StepResult& result) {
  for (ScreenChoice& choice : survey.choices) {
    const auto names_it = [&](const std::string& line) { return line.find(quote(choice.label)) != std::string::npos; };
    const bool is_new =
        std::ranges::any_of(result.findings, names_it) && std::ranges::none_of(saved.lines, names_it, &SavedLine::text);
    choice.skip = is_new || choice.skip != ScreenChoice::Skip::none ? choice.skip : ScreenChoice::Skip::known;
  }
  exploration.checked_contents.insert(survey.content);
  const int state = exploration.map.record(survey, {.steps = steps});
  exploration.map.set_picture(exploration.map.states()[state].screen, result.jpeg);
}

}  // namespace

Result<> check_map_replaceable(const Path& folder) {
  return check_screens_replaceable(map_run(), folder);
}

Result<FlowRun> load_map(const Path& folder) {
  FlowRun run = map_run();
  TRY(load_saved_screens(run, folder).map_error([&](Error error) {
    error.hint = "tapsight explore --save-screens " + shell_quote(folder.native());
    return error;
  }));
  for (const SavedScreen& screen : run.saved.screens) {
    TRY(steps_of(screen));
  }
  return run;
}

Result<Steps> steps_of(const SavedScreen& screen) {
  static const RE2 opening(R"((?:open|app restart) (?:[^\s"'-]\S*|"[^"]*"))");
  static const RE2 action(R"((?:tap|fill|select|scroll|button) .*)");
  const std::vector<FlowStep> lines = TRY(parse_flow(screen.step, {}, "in the map, line "));
  const std::vector<std::string> words = lines.empty() ? std::vector<std::string>() : lines[0].words;
  const auto is_action = [](const std::string& step) {
    return RE2::FullMatch(step, action) && step.find("--file") == std::string::npos;
  };
  if (words.size() < 2 || words[0] != "batch" || !RE2::FullMatch(words[1], opening) ||
      !std::all_of(words.begin() + 2, words.end(), is_action)) {
    return fail(Code::bad_input, "the map has a step that explore does not take: " + quote(cut(screen.step, 200)),
                "save it again with explore --save-screens");
  }
  return Steps(words.begin() + 1, words.end());
}

Result<SavedMap> save_map(Exploration& exploration, Visitor& visitor, const Path& folder, Millis watch) {
  const AppMap& map = exploration.map;
  FlowRun run = map_run();
  run.device = visitor.device();
  const ReviewOptions options{.save_to = folder, .watch = watch};
  Review review(run, options, visitor.client());
  SavedMap saved{screens_file(folder, run)};
  std::set<Steps> taken;
  for (int screen = 0; screen < std::ssize(map.screens()); ++screen) {
    exploration.progress(fmt::format("saving screen {} of {}", screen + 1, map.screens().size()));
    if (visitor.scope().is_page && map.screens()[screen].route.empty()) {
      continue;  // A browser's own dialog has no elements to save.
    }
    const Steps steps = map.steps_to(map.screens()[screen].state);
    const Result<Survey> survey = visitor.replay(steps).and_then([&] { return visitor.survey(); });
    if (visitor.client().cancel().raised()) {
      return fail(Code::cancelled, "cancelled before the map was saved");
    }
    if (!survey || survey->is_outside || map.screens()[screen].likeness.match(*survey) == 0 ||
        !taken.insert(steps).second) {
      ++saved.unrepeatable;
      continue;
    }
    add_result(run, steps, visitor.picture());
    TRY(review.after_step(batch_line(steps)));
  }
  if (run.results.empty()) {
    return fail(Code::assertion_failed, "no screen could be reached twice, so no map was saved", "tapsight explore");
  }
  TRY(review.after_flow());
  TRY(review.finish());
  saved.coverage = run.saved_coverage.value_or(Coverage());
  return saved;
}

Result<> compare_map(Exploration& exploration, Visitor& visitor, FlowRun& run, const Path& folder, Millis watch) {
  run.device = visitor.device();
  const ReviewOptions options{.against = folder, .watch = watch};
  Review review(run, options, visitor.client());
  for (const SavedScreen& saved : run.saved.screens) {
    exploration.progress(fmt::format("comparing screen {} of {}", run.results.size() + 1, run.saved.screens.size()));
    const Steps steps = TRY(steps_for_app(TRY(steps_of(saved)), visitor.scope()));
    Result<Survey> played = visitor.replay(steps).and_then([&] { return visitor.survey(); });
    if (played && played->page.starts_with("dialog:")) {
      played = fail(Code::not_found, "a browser dialog is open");
    }
    if (!played && !is_screen_failure(played.error().code)) {
      return Failure(played.error());
    }
    add_result(run, steps, played && exploration.takes_pictures ? visitor.picture() : "");
    if (!played) {
      run.results.back().findings = {"! it can no longer be reached: " + split(played.error().message, '\n')[0]};
      review.skip_saved_screen();
      continue;
    }
    TRY(review.after_step(saved.step));
    const Survey& survey = *played;
    run.results.back().answer = survey.name;
    exploration.note_held_requests(survey);
    add_revisited(exploration, survey, steps, saved, run.results.back());
  }
  return review.finish();
}

}  // namespace tapsight
