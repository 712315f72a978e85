#include <unistd.h>

#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "explore/saved_map.hpp"
#include "flows/flow_file.hpp"
#include "flows/maestro/workspace.hpp"
#include "flows/reports/report_parts.hpp"
#include "flows/runner.hpp"
#include "flows/steps.hpp"
#include "inspect/accepted.hpp"
#include "platforms/registry.hpp"
#include "protocols/apk/apk.hpp"
#include "protocols/w3c/capabilities.hpp"
#include "verbs/common/install.hpp"

namespace tapsight {
namespace {

/// The flow files that a word names. For a folder, those are all `.flow` files below it, and its Maestro flows.
Result<std::vector<Path>> flow_files(const std::string& word, MaestroWorkspace& maestro) {
  const TagFilter& tags = maestro.tags();
  std::error_code error;
  if (!std::filesystem::is_directory(word, error)) {
    const bool is_wanted = !is_maestro_file(word) || maestro.wants(word);
    return std::vector<Path>(is_wanted ? 1 : 0, word);
  }
  std::vector<Path> files;
  for (std::filesystem::recursive_directory_iterator entry(word, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".flow" && tags.include.empty()) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  std::ranges::copy(TRY(maestro.flows_in(word)), std::back_inserter(files));
  if (files.empty() && tags.include.empty() && tags.exclude.empty()) {
    return fail(Code::bad_input, display_path(word) + " is a folder with no flows",
                "Maestro's flows are taken from its top, unless its config.yaml has a list of flows");
  }
  return files;
}

/// Adds a run for each flow, and returns the flows' statements in the same order.
Result<std::vector<Statements>> read_flows(const Arguments& arguments, std::vector<FlowRun>& runs) {
  const Variables variables = TRY(read_variables(arguments));
  MaestroWorkspace maestro = TRY(MaestroWorkspace::from(arguments));
  std::vector<Statements> flows;
  for (const std::string& word : arguments.words) {
    for (const Path& file : TRY(flow_files(word, maestro))) {
      flows.push_back(TRY(is_maestro_file(file) ? maestro.read(file, variables) : read_flow_file(file, variables)));
      const Path name = file == word ? file.filename() : file.lexically_relative(word);
      runs.push_back({file, (name.parent_path() / name.stem()).string()});
    }
  }
  if (runs.empty()) {
    return arguments.misuse(arguments.words.empty() ? "run needs a FLOW file" : "no flow has the right tags");
  }
  return flows;
}

Result<ReviewOptions> read_review(const Arguments& arguments, std::vector<FlowRun>& runs) {
  ReviewOptions review{arguments.text("--save-screens"), arguments.text("--against"), arguments.time("--watch")};
  if (review.save_to.empty()) {
    TRY(arguments.refuse({"--runs"}, "without --save-screens"));
  }
  if (review.save_to.empty() && review.against.empty()) {
    TRY(arguments.refuse({"--watch"}, "without --save-screens or --against"));
  }
  if (arguments.has("--map")) {
    review.map = TRY(load_map(arguments.text("--map"))).saved.screens;
  }
  if (arguments.has("--sweep")) {
    review.sweep = Arguments{"check", {}, {{"--sweep", {}}}};
  } else {
    TRY(arguments.refuse({"--accept"}, "without --sweep"));
  }
  if (arguments.has("--accept")) {
    TRY(read_accepted_faults(arguments.text("--accept")));
    review.sweep->options["--accept"] = arguments.texts("--accept");
  }
  for (FlowRun& run : runs) {
    const auto has_same_name = [&](const FlowRun& other) { return &other != &run && other.name == run.name; };
    if (!review.save_to.empty() && std::ranges::any_of(runs, has_same_name)) {
      return arguments.misuse(fmt::format("two flows are called {}; give the folder that holds both", quote(run.name)));
    }
    if (!review.save_to.empty()) {
      TRY(check_screens_replaceable(run, review.save_to));
    }
    if (!review.against.empty()) {
      TRY(load_saved_screens(run, review.against));
    }
  }
  return review;
}

bool opens_apk(const Statements& flow) {
  return std::ranges::any_of(flow, [](const Statement& statement) {
    const std::vector<std::string>& words = statement.step.words;
    return std::ranges::any_of(words, is_android_package_file) && (words[0] == "open" || words[0] == "app");
  });
}

Result<DevicePool> read_device_pool(const Arguments& arguments, const std::vector<Statements>& flows, Host& host) {
  const bool needs_android = is_android_package_file(arguments.text("--app")) || std::ranges::any_of(flows, opens_apk);
  DevicePool pool{.is_temporary = arguments.has("--grid") || arguments.has("--jobs"),
                  .takes_screenshots = arguments.has("--report") || arguments.has("--save-screens")};
  if (arguments.has("--grid") != arguments.has("--caps")) {
    return arguments.misuse("--grid and --caps go together");
  }
  if (arguments.has("--grid")) {
    TRY(read_capabilities(arguments.text("--caps")));
    pool.start_session = Arguments{
        "session start", {}, {{"--server-url", arguments.texts("--grid")}, {"--caps", arguments.texts("--caps")}}};
  }
  if (arguments.has("--app")) {
    TRY(arguments.refuse({"--grid"}, "together with --app; name the app in the capabilities"));
    pool.install = Arguments{"app install", arguments.texts("--app")};
  }
  if (pool.is_temporary) {
    const std::string_view built_in = needs_android ? k_built_in_android_device : k_built_in_device;
    TRY(arguments.refuse({"--device"}, "together with --grid or --jobs, which create their own devices"));
    const auto jobs = static_cast<size_t>(arguments.number("--jobs"));
    for (size_t job = 1; job <= std::min(jobs, flows.size()); ++job) {
      pool.devices.push_back(
          fmt::format("{}:run-{}-{}", arguments.has("--grid") ? "webdriver" : built_in, getpid(), job));
    }
    return pool;
  }
  for (const std::string& id : arguments.texts("--device")) {
    TRY(platform_of(id));
    if (std::ranges::count(pool.devices, id) == 0) {
      pool.devices.push_back(id);
    }
  }
  if (pool.devices.empty()) {
    pool.devices = {TRY(needs_android ? device_for_apk(arguments, host) : host.chosen_device(arguments))};
  }
  return pool;
}

Result<Json> write_reports(const Arguments& arguments, const std::vector<FlowRun>& runs) {
  Json paths = Json::object();
  if (const Path junit = arguments.text("--junit"); arguments.has("--junit")) {
    std::error_code ignored;
    std::filesystem::create_directories(junit.parent_path(), ignored);
    TRY(write_file(junit, junit_report(runs)));
    paths["junit"] = junit;
  }
  if (arguments.has("--report")) {
    paths["report"] = TRY(write_report(arguments.text("--report"), html_report(runs)));
  }
  return paths;
}

/// Lists the screens of the map that no flow has visited, each by the command that reaches it.
std::vector<std::string> unvisited_screens(const std::vector<FlowRun>& runs, const std::vector<SavedScreen>& map) {
  std::vector<std::string> steps;
  for (size_t i = 0; i < map.size(); ++i) {
    if (std::ranges::none_of(runs, [&](const FlowRun& run) { return run.visited_map_screens.contains(i); })) {
      steps.push_back(map[i].step);
    }
  }
  return steps;
}

Result<Reply> run_outcome(const std::vector<FlowRun>& runs, const Json& paths, const std::vector<SavedScreen>& map) {
  Json data = runs_json(runs);
  data.update(paths);
  std::string text = fmt::format("{} of {} passed", number_at(data, "passed"), runs.size());
  std::optional<Error> main_error;  // The first screen failure, or else the last error.
  for (const FlowRun& run : runs) {
    if (run.error) {
      const std::string findings = run.only_findings ? "" : run.findings_text();
      text += findings.empty() ? "" : fmt::format("\n{}\n  {}", run.file, findings);
      text += fmt::format("\n{}\n  {}", run.failure_location(),
                          run.only_findings ? run.error->message : join(split(run.error->message, '\n'), "\n  "));
      if (!main_error || !is_screen_failure(main_error->code)) {
        main_error = run.error;
      }
    }
  }
  if (!map.empty()) {
    const std::vector<std::string> unvisited = unvisited_screens(runs, map);
    data["unvisited"] = unvisited;
    text += fmt::format("\nthe flows visit {} of the map's {}", map.size() - unvisited.size(),
                        counted(map.size(), "screen"));
    text += unvisited.empty() ? "" : ", and not:\n  " + join(unvisited, "\n  ");
  }
  const std::string report = text_at(paths, "report");
  text += report.empty() ? "" : "\nreport: " + display_path(report);
  if (!main_error) {
    return Reply{text, std::move(data)};
  }
  return Failure(Error{main_error->code, text, main_error->hint, std::ranges::max(runs, {}, &FlowRun::sent).sent,
                       json_line(data)});
}

/// What the arguments ask for. Reading it writes nothing.
struct RunPlan {
  std::vector<Statements> flows;
  std::vector<FlowRun> runs;
  DevicePool pool;
};

Result<RunPlan> read_plan(const Arguments& arguments, Host& host) {
  RunPlan plan;
  plan.flows = TRY(read_flows(arguments, plan.runs));
  const ReviewOptions review = TRY(read_review(arguments, plan.runs));
  plan.pool = TRY(read_device_pool(arguments, plan.flows, host));
  plan.pool.review = review;
  return plan;
}

std::vector<FlowRun> play_flows(RunPlan plan, int run_count, Host& host) {
  DevicePool capturing = plan.pool;
  capturing.review = {.save_to = plan.pool.review.save_to, .only_captures = true};
  for (int count = 1; count < run_count; ++count) {
    std::vector<FlowRun> earlier = plan.runs;
    run_flows(plan.flows, earlier, capturing, host, host.cancel());
    if (std::ranges::any_of(earlier, [](const FlowRun& run) { return run.error.has_value(); })) {
      return earlier;
    }
    for (size_t i = 0; i < earlier.size(); ++i) {
      plan.runs[i].other_runs.push_back(std::move(earlier[i].screens));
    }
  }
  run_flows(plan.flows, plan.runs, plan.pool, host, host.cancel());
  if (std::ranges::none_of(plan.runs, [](const FlowRun& run) { return run.error || run.has_played_step(); })) {
    for (FlowRun& run : plan.runs) {
      run.error = Error{Code::assertion_failed, "no step ran, so nothing was checked",
                        "each step was optional and failed, or was in a block that was skipped"};
    }
  }
  return std::move(plan.runs);
}

Result<Reply> run_flow_files(Arguments& arguments, Host& host) {
  if (std::vector<FlowRun> runs; arguments.has("--check")) {
    TRY(read_flows(arguments, runs));
    return Reply{fmt::format("{} checked, and nothing is wrong", runs.size()), {{"checked", runs.size()}}};
  }
  TRY(check_replaceable(arguments.text("--junit"), R"(\A<\?xml[^>]*>\s*<testsuites name="tapsight")"));
  if (arguments.has("--report")) {
    TRY(check_report_replaceable(arguments.text("--report")));
  }
  Result<RunPlan> plan = read_plan(arguments, host);
  if (!plan && plan.error().code == Code::usage) {
    return Failure(plan.error());
  }
  // A report is written first, so that a bad path fails early and an older report is never mistaken for this run's.
  const Error unfinished = plan ? Error{Code::cancelled, "the run has not finished"} : plan.error();
  TRY(write_reports(arguments, {{.file = join(arguments.words, " "), .error = unfinished}}));
  if (!plan) {
    return Failure(plan.error());
  }
  const ReviewOptions& review = plan->pool.review;
  if (std::error_code error;
      !review.save_to.empty() && !std::filesystem::create_directories(review.save_to, error) && error) {
    return fail_errno("create " + display_path(review.save_to), error.value());
  }
  const std::vector<FlowRun> runs = play_flows(*plan, arguments.integer("--runs"), host);
  return run_outcome(runs, TRY(write_reports(arguments, runs)), review.map);
}

const RegisterVerb run_verb([] {
  return Verb{
      .name = "run",
      .family = Family::record,
      .words = {{"FLOW..."}},
      .summary = "Run flow files as tests, on one device or many",
      .details =
          "A flow has one command on each line, # comments, and ${NAME} variables; set NAME=VALUE gives one a value.\n"
          "It may also have: optional STEP; include FILE [NAME=VALUE...]; and, each closed by end, if [not] assert "
          "...,\n"
          "if platform NAME, else, repeat COUNT and retry COUNT. tapsight history --save FILE writes one.\n"
          "Maestro's .yaml flows run as they are. A folder stands for its flows. All are checked before any runs.\n"
          "--against compares text, states, colours, layout, toasts and errors, and says what it left out.",
      .examples = {"run flows --jobs 4 --report out", "run login.flow --against screens",
                   "run .maestro --include-tags smoke"},
      .options =
          {variable_option(),
           {"--report", "DIR", "Write DIR/index.html, or a FILE.html, with each step's answer, time and picture"},
           {"--junit", "FILE", "Write the results as JUnit XML"},
           {"--save-screens", "DIR", "Save the screen after each step as text, and a picture of it"},
           {"--against", "DIR", "Compare each step with those saved screens, and exit 1 if anything does"},
           time_option("--watch", "The most time to watch a screen for what changes by itself, or is late ({})", 5s),
           number_option("--runs", "COUNT",
                         "Run this often for --save-screens, to learn what differs between runs ({})", {1, 1, 10}),
           {"--map", "DIR", "List the screens of a map from explore --save-screens that no flow visits"},
           {"--sweep", "", "Run check --sweep on each screen"},
           {"--accept", "FILE", "The faults or rules for --sweep to ignore"},
           repeated(
               {"--include-tags", "TAGS", "Run only the Maestro flows with one of these tags, separated by commas"}),
           repeated({"--exclude-tags", "TAGS", "Skip the Maestro flows with one of these tags"}),
           {"--config", "FILE", "Use this Maestro config in place of the folder's config.yaml"},
           {"--app", "FILE", "Install this app before each flow"},
           {"--check", "", "Only check the files"},
           repeated({"--device", "ID", "Repeat it to spread the flows over those devices"}),
           number_option("--jobs", "COUNT", "Run this many at once, each on a fresh built-in device or grid session",
                         {8, 1, 64}),
           {"--grid", "URL", "Give each flow a session on this Selenium Grid or device cloud (8 at once)"},
           {"--caps", "FILE", "The capabilities for --grid, as JSON"}},
      .traits = {Trait::runs_steps},
      .run_in_client = run_flow_files};
});

}  // namespace
}  // namespace tapsight
