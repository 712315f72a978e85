#include "flows/steps.hpp"

#include <re2/re2.h>

#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "command_line/parse.hpp"

namespace tapsight {
namespace {

/// A host that stops a command at its first use of a device or of the state folder.
class DryRun final : public Host {
 public:
  Result<Reply> on_device(const Arguments& arguments) override {
    TRY(plan_verb(arguments));
    return halt();
  }
  Result<std::string> chosen_device(const Arguments& /*arguments*/) override { return halt(); }
  Result<Path> state_folder() override { return halt(); }
  Result<Path> device_folder(const std::string& /*id*/) override { return halt(); }
  Result<std::vector<DeviceStatus>> devices() override { return halt(); }
  Result<bool> stop(const std::string& /*id*/) override { return halt(); }
  Result<Reply> call_procedure(const std::string& /*device*/, const ProcedureCall& /*call*/) override { return halt(); }
  std::unique_ptr<Host> client_host(const Cancel& /*cancel*/, const std::string& /*caller*/) override {
    return std::make_unique<DryRun>();
  }
  Result<Arguments> parse(const std::vector<std::string>& /*words*/) override { return halt(); }
  Result<Reply> run_parsed(Arguments /*arguments*/) override { return halt(); }
  Result<Reply> serve(const Arguments& /*arguments*/) override { return halt(); }
  bool has_daemons() const override { return true; }
  bool owns_streams() const override { return false; }
  void show(std::string_view /*text*/) override {}

 private:
  static Failure halt() { return fail(Code::cancelled, "this was a dry run"); }
};

Result<Arguments> parse_without_device(const FlowStep& step) {
  return parse_command_line(step.words, [](const Arguments&) { return "web"; });
}

/// The words, and the values of the options, that the verb declares with this type.
std::vector<std::string> values_of_type(const Arguments& arguments, Type type) {
  std::vector<std::string> values;
  for (size_t i = 0; i < arguments.words.size(); ++i) {
    if (arguments.type_of_word(i) == type) {
      values.push_back(arguments.words[i]);
    }
  }
  for (const auto& [name, option_values] : arguments.options) {
    if (arguments.type_of(name) == type) {
      values.insert(values.end(), option_values.begin(), option_values.end());
    }
  }
  return values;
}

bool is_ref(const std::string& target) {
  return RE2::FullMatch(target, R"((@|ref=@?)\d+)");
}

Result<> validate_step(const FlowStep& step, bool forbids_refs) {
  if (step.words[0] == "sleep") {
    return sleep_duration(step) ? Result<>()
                                : fail(Code::usage, "sleep takes one time of up to 600s",
                                       "every action waits by itself; for more, use wait TARGET");
  }
  const Arguments arguments = TRY(parse_without_device(step));
  if (arguments.verb == nullptr || arguments.verb->has(Trait::runs_steps) || arguments.verb->has(Trait::needs_shell)) {
    return fail(Code::usage, arguments.command + " cannot be a step", "tapsight batch --help");
  }
  TRY(arguments.refuse({"--device", "--stdin"}, "to one step"));
  if (forbids_refs && std::ranges::any_of(values_of_type(arguments, Type::target), is_ref)) {
    return fail(Code::usage, "a ref means nothing in another run",
                "name it by its label; tapsight history does that for you");
  }
  TRY(check_output_place(arguments, step));
  return dry_run(arguments);
}

}  // namespace

Result<> dry_run(const Arguments& arguments) {
  if (arguments.verb->plan == nullptr || arguments.verb->has(Trait::runs_steps) ||
      !values_of_type(arguments, Type::dump).empty()) {
    return {};  // Such a command needs no device, so a dry run would do its real work.
  }
  DryRun host;
  const Result<Reply> reply = host.dispatch(arguments);
  if (!reply && (reply.error().code == Code::usage ||
                 (reply.error().code == Code::bad_input && !arguments.verb->has(Trait::reads_step_output)))) {
    return Failure(reply.error());
  }
  return {};
}

Result<> check_output_place(const Arguments& command, const FlowStep& step) {
  const Path output = command.text("--output");
  const bool is_callers =
      step.source.find("${") != std::string::npos && output.is_absolute() && std::ranges::count(output, "..") == 0;
  std::error_code ignored;
  if (output.empty() || step.file.empty() || is_callers || is_inside(output, std::filesystem::current_path(ignored)) ||
      is_inside(output, std::filesystem::absolute(step.file, ignored).parent_path())) {
    return {};
  }
  return fail(Code::usage, display_path(output) + " is outside the flow's folder and the working directory",
              "write it below one of those, or take its folder from a variable");
}

bool is_check_step(const FlowStep& step) {
  const Verb* verb = parse_without_device(step).value_or(Arguments()).verb;
  return verb != nullptr && verb->family == Family::check;
}

bool shows_screen(const Arguments& command) {
  const Verb& verb = *command.verb;
  return verb.family == Family::act || verb.has(Trait::opens_app) || verb.name == "wait" ||
         ((verb.has(Trait::sends_input) || verb.family == Family::app) &&
          option_named(verb.options, "--quiet") != nullptr);
}

bool only_reads_setting(const Arguments& command) {
  return command.verb->has(Trait::read_only_without_words) && command.words.empty() && !command.has("--reset") &&
         !command.has("--clear");
}

std::string typed_text(const Arguments& command) {
  const std::vector<std::string> texts = values_of_type(command, Type::secret);
  return texts.empty() ? "" : texts.back();
}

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

std::optional<Millis> sleep_duration(const FlowStep& step) {
  const std::optional<Millis> time =
      step.words.size() == 2 && step.words[0] == "sleep" ? parse_duration(step.words[1]) : std::nullopt;
  return time <= k_max_option_time ? time : std::nullopt;
}

std::string redacted_source(const FlowStep& step) {
  const Arguments command = parse_without_device(step).value_or(Arguments());
  const std::string text = command.verb == nullptr ? "" : typed_text(command);
  if (text.empty()) {
    return step.source;
  }
  if (step.source.find("${") != std::string::npos) {  // The words hold the variables' values, so print the source.
    std::string source = step.source;
    if (const size_t at = source.rfind(text); at != std::string::npos) {
      source.replace(at, text.size(), bullets(3));
    }
    return source;
  }
  std::vector<std::string> words;
  for (const std::string& word : step.words) {
    if (word == "--value=" + text) {
      words.push_back("--value " + bullets(3));
    } else {
      words.push_back(word == text ? bullets(3) : flow_word(word));
    }
  }
  return join(words, " ");
}

Result<> check_step(const FlowStep& step, bool forbids_refs, const std::string& location) {
  return validate_step(step, forbids_refs).map_error([&](Error error) {
    error.message = fmt::format("{}{}: {}; no step was run", location, step.line, error.message);
    return error;
  });
}

}  // namespace tapsight
