#include <unistd.h>

#include "base/text.hpp"
#include "flows/runner.hpp"
#include "flows/steps.hpp"
#include "inspect/accepted.hpp"
#include "platforms/registry.hpp"
#include "protocols/w3c/capabilities.hpp"

namespace tapsight {
namespace {

/// A folder stands for the `.flow` files in it and below it.
std::vector<Path> flow_files(const std::string& word) {
  std::error_code fault;
  std::vector<Path> files;
  for (std::filesystem::recursive_directory_iterator entry(word, fault), end; !fault && entry != end;
       entry.increment(fault)) {
    if (entry->path().extension() == ".flow") {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files.empty() ? std::vector<Path>{word} : files;
}

Result<std::vector<FlowRun>> read_flows(const Arguments& arguments) {
  const Variables variables = TRY(read_variables(arguments));
  std::vector<FlowRun> runs;
  for (const std::string& word : arguments.words) {
    for (const Path& file : flow_files(word)) {
      const std::string place = escape(file.string()) + ":";
      std::vector<FlowStep> steps = TRY(parse_flow(TRY(read_text_file(file, k_largest_flow)), variables, place));
      const Path name = file == word ? file.filename() : file.lexically_relative(word);
      runs.push_back({file, std::move(steps), (name.parent_path() / name.stem()).string()});
      if (runs.back().steps.empty()) {
        return fail(Code::bad_input, file_label(file) + " has no steps", "write one command on each line");
      }
      for (const FlowStep& step : runs.back().steps) {
        if (const Result<> checked = check_step(step, true, place); !checked) {
          return fail(Code::bad_input, checked.error().message, checked.error().hint);
        }
      }
    }
  }
  return runs.empty() ? arguments.misuse("run needs a FLOW file") : Result<std::vector<FlowRun>>(std::move(runs));
}

Result<ReviewOptions> read_review(const Arguments& arguments, std::vector<FlowRun>& runs) {
  ReviewOptions review{arguments.text("--save-screens"), arguments.text("--against"), arguments.time("--watch")};
  TRY(review.against.empty() ? arguments.refuse({"--watch"}, "without --against") : Result<>());
  TRY(arguments.has("--sweep") ? Result<>() : arguments.refuse({"--accept"}, "without --sweep"));
  if (arguments.has("--sweep")) {
    review.sweep = {"check", "--sweep"};
  }
  if (arguments.has("--accept")) {
    TRY(read_accepted_faults(arguments.text("--accept")));
    review.sweep.push_back("--accept=" + arguments.text("--accept"));
  }
  for (FlowRun& run : runs) {
    const auto clashes = [&](const FlowRun& other) { return &other != &run && other.name == run.name; };
    if (!review.save_to.empty() && std::ranges::any_of(runs, clashes)) {
      return arguments.misuse(fmt::format("two flows are called {}; give the folder that holds both", quote(run.name)));
    }
    TRY(review.against.empty() ? Result<>() : load_earlier_screens(run, review.against));
  }
  if (std::error_code fault;
      !review.save_to.empty() && !std::filesystem::create_directories(review.save_to, fault) && fault) {
    return fail_errno("create " + file_label(review.save_to), fault.value());
  }
  return review;
}

Result<DevicePool> read_device_pool(const Arguments& arguments, size_t flows, Host& host) {
  DevicePool pool{.own = arguments.has("--grid") || arguments.has("--jobs"),
                  .pictures = arguments.has("--report") || arguments.has("--save-screens")};
  if (arguments.has("--grid") != arguments.has("--caps")) {
    return arguments.misuse("--grid and --caps go together");
  }
  if (arguments.has("--grid")) {
    TRY(read_capabilities(arguments.text("--caps")));
    pool.session = {"session", "start", "--server-url", arguments.text("--grid"), "--caps", arguments.text("--caps")};
  }
  if (pool.own) {
    TRY(arguments.refuse({"--device"}, "beside --grid or --jobs, which make their own"));
    const auto jobs = static_cast<size_t>(arguments.number("--jobs"));
    for (size_t job = 1; job <= std::min(jobs, flows); ++job) {
      pool.devices.push_back(
          fmt::format("{}:run-{}-{}", arguments.has("--grid") ? "webdriver" : k_built_in_device, getpid(), job));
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
    pool.devices = {TRY(host.chosen_device(arguments))};
  }
  return pool;
}

/// The reports are first written empty, so that a bad path fails early and an old report is never taken for new.
Result<Json> write_reports(const Arguments& arguments, const std::vector<FlowRun>& runs) {
  Json paths = Json::object();
  for (const bool junit : {true, false}) {
    if (const char* option = junit ? "--junit" : "--report"; arguments.has(option)) {
      const Path path = junit ? Path(arguments.text(option)) : Path(arguments.text(option)) / "index.html";
      std::error_code ignored;
      std::filesystem::create_directories(path.parent_path(), ignored);
      TRY(write_file(path, junit ? junit_report(runs) : html_report(runs)));
      paths[junit ? "junit" : "report"] = path;
    }
  }
  return paths;
}

Result<Reply> run_outcome(const std::vector<FlowRun>& runs, const Json& paths) {
  Json data = runs_json(runs);
  data.update(paths);
  std::string text = fmt::format("{} of {} passed", number_at(data, "passed"), runs.size());
  std::optional<Error> first;
  for (const FlowRun& run : runs) {
    if (run.fault) {
      const std::string earlier = run.only_findings ? "" : run.findings_text();
      text += earlier.empty() ? "" : fmt::format("\n{}\n  {}", run.file, earlier);
      text += fmt::format("\n{}\n  {}", run.fault_place(), run.fault->message);
      first = first && exit_status(first->code) == 1 ? first : run.fault;
    }
  }
  text += paths.contains("report") ? "\nreport: " + file_label(text_at(paths, "report")) : "";
  if (!first) {
    return Reply{text, std::move(data)};
  }
  return Failure(
      Error{first->code, text, first->hint, std::ranges::max(runs, {}, &FlowRun::sent).sent, json_line(data)});
}

Result<Reply> run_run(Arguments& arguments, Host& host) {
  std::vector<FlowRun> runs = TRY(read_flows(arguments));
  if (arguments.has("--check")) {
    return Reply{fmt::format("{} checked, and nothing is wrong", runs.size()), {{"checked", runs.size()}}};
  }
  DevicePool pool = TRY(read_device_pool(arguments, runs.size(), host));
  pool.review = TRY(read_review(arguments, runs));
  TRY(write_reports(arguments, {}));
  run_flows(runs, pool, host, cancel_on_signals());
  return run_outcome(runs, TRY(write_reports(arguments, runs)));
}

const RegisterVerb run_verb([] {
  return Verb{
      .name = "run",
      .family = Family::record,
      .words = {{"FLOW..."}},
      .summary = "Run flow files as tests, on one device or many",
      .details =
          "A flow has one command on each line, # comments, and ${NAME} variables; set NAME=VALUE gives a default.\n"
          "tapsight history --save FILE writes one. A folder stands for its .flow files. All are checked before any "
          "runs.",
      .examples = {"run flows --jobs 4 --report out", "run login.flow --against screens"},
      .options = {variable_option(),
                  {"--report", "DIR", "Write DIR/index.html, with each step's answer, time and picture"},
                  {"--junit", "FILE", "Write the results as JUnit XML"},
                  {"--save-screens", "DIR", "Save the screen after each step as text, and a picture of it"},
                  {"--against", "DIR", "Say what differs from those, step by step, and exit 1 if anything does"},
                  time_option("--watch",
                              "Watch a screen that differs this long, and leave out what changes by itself ({})", 5s),
                  {"--sweep", "", "Run check --sweep on each screen"},
                  {"--accept", "FILE", "The faults for --sweep to pass over"},
                  {"--check", "", "Only check the files"},
                  repeated({"--device", "ID", "Give it several times to spread the flows over those devices"}),
                  number_option("--jobs", "COUNT",
                                "Run this many at once, each in a fresh built-in browser or grid session", {8, 1, 64}),
                  {"--grid", "URL", "Give each flow a session on this Selenium Grid or device cloud (8 at once)"},
                  {"--caps", "FILE", "The capabilities for --grid, as JSON"}},
      .traits = {Trait::runs_steps},
      .local = run_run};
});

}  // namespace
}  // namespace tapsight
