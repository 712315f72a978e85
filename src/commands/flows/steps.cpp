#include "commands/flows/steps.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "commands/acting.hpp"
#include "commands/spelling/parse.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

/// Lets a command go as far as its first use of a device or of the state folder.
class Rehearsal final : public Host {
 public:
  Result<Reply> on_device(const Arguments& arguments) override {
    TRY(plan_command(arguments));
    return halt();
  }
  Result<std::string> chosen_device(const Arguments& /*arguments*/) override { return halt(); }
  Result<Path> state_folder() override { return halt(); }
  Result<Path> device_folder(const std::string& /*id*/) override { return halt(); }
  Result<std::vector<DeviceStatus>> devices() override { return halt(); }
  Result<bool> stop(const std::string& /*id*/) override { return halt(); }
  Result<Reply> run_apart(const std::vector<std::string>& /*words*/, const Cancel& /*cancel*/) override {
    return halt();
  }
  Result<Reply> serve(const Arguments& /*arguments*/) override { return halt(); }
  bool has_daemons() const override { return true; }
  bool lends_streams() const override { return false; }
  void show(std::string_view /*text*/) override {}

 private:
  static Failure halt() { return fail(Code::cancelled, "this was a rehearsal"); }
};

Result<Arguments> parse_alone(const FlowStep& step) {
  return parse_command_line(step.words, [](const Arguments&) { return Platform::web; });
}

bool has_ref(const Arguments& arguments) {
  std::vector<std::string> targets = {arguments.text("--in"), arguments.text("--until"), arguments.text("--on")};
  if (arguments.command != "type" && arguments.command != "paste") {
    const bool ends_in_text = (arguments.command == "fill" || arguments.command == "select") &&
                              !arguments.words.empty() && !arguments.has("--file");
    targets.insert(targets.end(), arguments.words.begin(), arguments.words.end() - (ends_in_text ? 1 : 0));
  }
  return std::ranges::any_of(targets, [](const std::string& word) { return RE2::FullMatch(word, R"((@|ref=@?)\d+)"); });
}

Result<> find_fault(const FlowStep& step, bool durable) {
  if (step.words[0] == "sleep") {
    return sleep_of(step) ? Result<>()
                          : fail(Code::usage, "sleep takes one time of up to 600s",
                                 "every action waits by itself; for more, use wait TARGET");
  }
  const Arguments arguments = TRY(parse_alone(step));
  if (RE2::FullMatch(arguments.command, "help|version|batch|run|mcp|viewer|stream-video|init|demo")) {
    return fail(Code::usage, arguments.command + " cannot be a step", "tapsight batch --help");
  }
  TRY(arguments.refuse({"--device", "--stdin"}, "to one step"));
  for (const char* delay : {"--pre-delay", "--post-delay"}) {
    TRY(arguments.duration(delay, 0ms, k_longest_wait));
  }
  if (durable && has_ref(arguments)) {
    return fail(Code::usage, "a ref means nothing in another run",
                "name it by its label; tapsight history does that for you");
  }
  // The rest would do their work here.
  const bool rehearsable =
      TRY(find_command(arguments.command))->plan != nullptr && !arguments.has("--from") &&
      !(arguments.command == "ios" && !arguments.words.empty() && arguments.words[0].ends_with("boot"));
  Rehearsal rehearsal;
  const Result<Reply> tried = rehearsable ? run_command(arguments, rehearsal) : Reply();
  // An earlier step may write the picture or the dump that these read.
  const bool file_may_come = arguments.command == "screenshot" || arguments.command == "diff";
  const bool wrong =
      !tried && (tried.error().code == Code::usage || (tried.error().code == Code::bad_input && !file_may_come));
  return wrong ? Failure(tried.error()) : Result<>();
}

}  // namespace

Result<Variables> read_variables(const Arguments& arguments) {
  Variables variables;
  for (const std::string& pair : arguments.texts("--var")) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      return arguments.misuse("--var takes NAME=VALUE");
    }
    variables[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return variables;
}

std::optional<Millis> sleep_of(const FlowStep& step) {
  const std::optional<Millis> time =
      step.words.size() == 2 && step.words[0] == "sleep" ? parse_duration(step.words[1]) : std::nullopt;
  return time <= k_longest_wait ? time : std::nullopt;
}

std::string guarded_source(const FlowStep& step) {
  const Arguments arguments = parse_alone(step).value_or(Arguments());
  const bool types = RE2::FullMatch(arguments.command, "type|fill|paste") && !arguments.has("--file");
  const std::string text = types && !arguments.words.empty()                  ? arguments.words.back()
                           : RE2::FullMatch(arguments.command, "assert|wait") ? arguments.text("--value")
                                                                              : "";
  if (text.empty() || step.source.find("${") != std::string::npos) {
    return step.source;
  }
  std::vector<std::string> words;
  std::ranges::transform(step.words, std::back_inserter(words), [&](const std::string& word) {
    return word == text ? bullets(3) : word == "--value=" + text ? "--value " + bullets(3) : flow_word(word);
  });
  return fmt::format("{}", fmt::join(words, " "));
}

Result<> check_step(const FlowStep& step, bool durable, const std::string& place) {
  return find_fault(step, durable).map_error([&](Error error) {
    error.message = fmt::format("{}{}: {}; no step was run", place, step.line, error.message);
    return error;
  });
}

}  // namespace tapsight
