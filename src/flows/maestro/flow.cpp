#include "flows/maestro/flow.hpp"

#include <re2/re2.h>

#include "base/os/process.hpp"
#include "base/text.hpp"
#include "flows/maestro/commands.hpp"
#include "flows/maestro/yaml.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

constexpr int k_max_maestro_retries = 3;

using SharedState = std::shared_ptr<MaestroState>;
using PlayBlock = std::function<Result<>(Player&)>;

/// All the supported commands. Blocks and scripts have no `plan`, because `MaestroFile` handles them itself.
const std::vector<MaestroCommand>& maestro_commands() {
  static const std::vector<MaestroCommand> commands = [] {
    std::vector<MaestroCommand> all = {{"runFlow", "file", "commands when env"},
                                       {"retry", "file", "commands maxRetries env"},
                                       {"repeat", "", "commands times while"},
                                       {"runScript", "file", "when env"},
                                       {"evalScript", "script", ""}};
    std::ranges::copy(maestro_screen_commands(), std::back_inserter(all));
    std::ranges::copy(maestro_device_commands(), std::back_inserter(all));
    return all;
  }();
  return commands;
}

Failure unknown_name(const std::string& cause, const std::string& name, const std::vector<std::string>& names) {
  const std::string suggestion = nearest_word(name, names);
  return fail(Code::bad_input, cause + " " + quote(cut(name, 40)),
              suggestion.empty() ? "" : "did you mean " + suggestion + "?");
}

Result<const MaestroCommand*> find_maestro_command(const std::string& name) {
  for (const MaestroCommand& command : maestro_commands()) {
    if (command.name == name) {
      return &command;
    }
  }
  if (name.ends_with("WithAI")) {
    return fail(Code::unsupported, name + " cannot be run: it needs Maestro's AI service",
                "remove it, or skip the flow with --exclude-tags");
  }
  return unknown_name("Maestro has no command", name, item_names(maestro_commands()));
}

/// The command's parameters as a map, whether the flow gives a map or a bare value.
Result<Json> read_params(const MaestroCommand& command, const Json& value) {
  const std::string main_key(command.main_key);
  if (main_key == "selector") {
    return Json{{main_key, value}};
  }
  if (!value.is_object()) {
    if (!value.is_null() && (main_key.empty() || (value.is_array() && main_key != "files"))) {
      return fail(Code::bad_input, fmt::format("{} takes keys, not {}", command.name, cut(json_line(value), 40)));
    }
    return value.is_null() ? Json::object() : Json{{main_key, value}};
  }
  const std::vector<std::string> keys = split(fmt::format("{} {} label optional", main_key, command.keys), ' ');
  for (const auto& field : value.items()) {
    if (std::ranges::count(keys, field.key()) == 0) {
      return unknown_name(fmt::format("{} has no key", command.name), field.key(), keys);
    }
  }
  return value;
}

Result<> check_condition(const Json& condition) {
  if (!condition.is_null() && !condition.is_object()) {
    return fail(Code::bad_input, "a condition has visible, notVisible, platform or true");
  }
  const std::vector<std::string> keys = {"visible", "notVisible", "platform", "true", "label", "optional"};
  for (const auto& [key, value] : condition.items()) {
    if (std::ranges::count(keys, key) == 0) {
      return unknown_name("a condition has no key", key, keys);
    }
    if (key == "visible" || key == "notVisible") {
      TRY(check_selector(value));
    }
  }
  return choice_param(condition, "platform", {"Android", "iOS", "Web"}, "Web").map([](size_t /*index*/) {});
}

Result<> check_script(const std::string& script) {
  if (RE2::PartialMatch(script, R"((?:^|[^\w./])faker\.\w+\()")) {
    return fail(Code::unsupported, "a script uses faker, which is a Java library", "use Math.random() instead");
  }
  return {};
}

/// Evaluates a `when` or a `while`, and records that as a step. A missing condition is true.
Result<bool> condition_holds(Player& player, MaestroState& state, FlowStep step, const Json& condition) {
  if (condition.is_null()) {
    return true;
  }
  step.source = "when: " + cut(json_line(condition), 300);
  return player.evaluate_condition(step, [&]() -> Result<bool> {
    const Result<> expected =
        StepContext(player, state).expect(TRY(state.scripts.expand(player, condition)), k_maestro_optional_timeout);
    const bool is_decided =
        expected || expected.error().code == Code::assertion_failed || expected.error().code == Code::not_found;
    return is_decided ? Result<bool>(expected.has_value()) : Failure(expected.error());
  });
}

/// Plays the block with the `env` variables set, and then restores the outer ones.
Result<> with_env(Player& player, MaestroState& state, const Json& env, const PlayBlock& block) {
  const Variables outer_variables = state.scripts.variables;
  const Json values = TRY(state.scripts.expand(player, env));
  for (const auto& [name, value] : values.items()) {
    state.scripts.variables[name] = scalar_text(value);
  }
  for (const auto& [name, value] : state.scripts.variables) {
    player.note_variable(name, value);
  }
  Result<> outcome = block(player);
  state.scripts.variables = outer_variables;
  return outcome;
}

/// Whether Maestro counts the command as an interaction, after which each timeout starts again.
bool restarts_timeouts(std::string_view name) {
  static const std::set<std::string_view> passive = {"extendedWaitUntil", "copyTextFrom",   "setClipboard",
                                                     "takeScreenshot",    "startRecording", "stopRecording",
                                                     "setPermissions",    "clearKeychain"};
  return !name.starts_with("assert") && !passive.contains(name);
}

/// Plays a block. If it had an interaction, the timeouts start again at its end.
Result<> play_as_interaction(Player& player, MaestroState& state, const PlayBlock& block) {
  const Instant before = state.last_input;
  Result<> outcome = block(player);
  if (state.last_input != before) {
    state.last_input = Clock::now();
  }
  return outcome;
}

/// How often a block may be repeated or retried. Maestro takes anything but a number as no value.
int block_count(std::string_view name, const std::string& written) {
  const std::optional<double> number = parse_number(normalize_space(written));
  if (name == "retry") {
    const bool is_whole = number && *number == std::floor(*number);
    return is_whole ? static_cast<int>(std::clamp<double>(*number, 0, k_max_maestro_retries)) : 1;
  }
  return name == "repeat" ? static_cast<int>(std::clamp(number.value_or(1e9), 0.0, 1e9)) : 1;
}

/// One item of a list of commands.
struct MaestroItem {
  const MaestroCommand* command = nullptr;
  const Yaml* value = nullptr;
  Json params;

  bool has_commands() const { return command->keys.starts_with("commands"); }
  const Json& condition() const { return member(params, command->name == "repeat" ? "while" : "when"); }
};

Result<MaestroItem> read_item(const Yaml& item) {
  if (item.value.is_object() && item.children.size() > 1) {
    return fail(Code::bad_input,
                fmt::format("{} is not indented under {}", quote(item.children[1].key), quote(item.children[0].key)));
  }
  std::string name = as_text(item.value);
  const Yaml* value = &item.at("");
  if (!item.value.is_string()) {
    if (!item.value.is_object() || item.children.empty()) {
      return fail(Code::bad_input, "this is not a command");
    }
    const Yaml& field = item.children[0];
    const bool is_action = field.key == "action";  // `action: back` means the same as `back`.
    name = is_action ? as_text(field.value) : field.key;
    value = is_action ? value : &field;
  }
  const MaestroCommand* command = TRY(find_maestro_command(name == "hide keyboard" ? "hideKeyboard" : name));
  Json params = TRY(read_params(*command, value->value));
  MaestroItem parsed{command, value, std::move(params)};
  if (parsed.has_commands() && parsed.params.contains("file") == parsed.params.contains("commands")) {
    return fail(Code::bad_input,
                name + (name == "repeat" ? " needs commands" : " needs a file or commands, and not both"));
  }
  TRY(check_condition(parsed.condition()));
  return parsed;
}

/// The item as reports print it, without its nested commands, its variables and the strings in its script, any of
/// which may hold a password.
std::string item_source(const MaestroItem& item) {
  Json shown = item.value->value;
  if (std::string script = text_param(item.params, "script"); !script.empty()) {
    RE2::GlobalReplace(&script, R"('[^']*'|"[^"]*"|`[^`]*`)", "'…'");
    shown = script;
  } else if (shown.is_object()) {
    for (const char* key : {"commands", "env", "arguments"}) {
      shown.erase(key);
    }
  }
  return std::string(item.command->name) + (shown.empty() ? "" : ": " + cut(json_line(shown), 300));
}

class MaestroFile {
 public:
  MaestroFile(Path file, SharedState state, SubflowLimits& limits)
      : m_file(std::move(file)), m_state(std::move(state)), m_limits(limits) {}

  /// Returns a single block, which applies the header's variables and hooks.
  Result<Statements> read(const std::string& included_at) {
    return m_limits.read(m_file, included_at, [&]() -> Result<Statements> {
      const std::vector<Yaml> documents = TRY(read_yaml(m_file));
      TRY(check_flow_layout(m_file, documents));
      const Yaml& header = documents[0];
      m_app = text_param(header.value, header.value.contains("url") ? "url" : "appId");
      Statements body = TRY(read_list(header.at("onFlowStart")));
      std::ranges::move(TRY(read_list(documents[1])), std::back_inserter(body));
      if (documents.size() > 2) {
        body.push_back(note_on_unread_commands(documents[2].line));
      }
      const PlayBlock play = [body = std::move(body),
                              on_complete = TRY(read_list(header.at("onFlowComplete")))](Player& player) {
        const Result<> outcome = player.play(body);
        const Result<> completed = player.play(on_complete);
        return outcome ? completed : outcome;
      };
      return Statements{{.block = [state = m_state, env = header.at("env").value, play](Player& player) {
        return with_env(player, *state, env, play);
      }}};
    });
  }

 private:
  std::string location(int line) const { return fmt::format("{}:{}: ", escape(m_file.string()), line); }

  template <typename T>
  Result<T> with_location(int line, Result<T> result) const {
    if (!result) {
      return fail(Code::bad_input, location(line) + result.error().message, result.error().hint);
    }
    return result;
  }

  Statement note_on_unread_commands(int line) const {
    return {.step = {line, "---", {}, m_file}, .redacted = "---", .act = [](Player& /*player*/) -> Result<Reply> {
              return Reply{"! what follows a second --- is never run, as in Maestro"};
            }};
  }

  Path relative_to_flow(const std::string& name) const { return (m_file.parent_path() / name).lexically_normal(); }

  Result<Statements> read_list(const Yaml& list) {
    if (!list.value.is_array() && !list.value.is_null()) {
      return fail(Code::bad_input, location(list.line) + "commands are a list, with a dash before each");
    }
    Statements statements;
    for (const Yaml& item : list.children) {
      TRY(m_limits.count_statement(location(item.line)));
      statements.push_back(TRY(read_statement(item)));
    }
    return statements;
  }

  Result<Statement> read_statement(const Yaml& yaml) {
    const MaestroItem item = TRY(with_location(yaml.line, read_item(yaml)));
    Statement statement{{yaml.line, item_source(item), {}, m_file}};
    const bool has_literal_text =
        item.command->main_key == "text" && !RE2::FullMatch(text_param(item.params, "text"), R"(\$\{[\w.]+\})");
    statement.redacted =
        has_literal_text ? fmt::format("{}: {}", item.command->name, bullets(3)) : statement.step.source;
    statement.optional = is_optional(item.params);
    if (item.has_commands()) {
      statement.block = [state = m_state, block = TRY(read_block(item, statement.step))](Player& player) {
        return play_as_interaction(player, *state, block);
      };
      return statement;
    }
    m_state->has_steps = true;
    TRY(with_location(yaml.line, check_script(json_line(item.params))));
    statement.act = TRY(with_location(
        yaml.line, item.command->plan != nullptr ? read_action(*item.command, item.params) : read_script(item.params)));
    if (!item.condition().is_null()) {
      statement.block = [inner = Statements{statement}, state = m_state,
                         when = item.condition()](Player& player) -> Result<> {
        return TRY(condition_holds(player, *state, inner[0].step, when)) ? player.play(inner) : Result<>();
      };
    }
    return statement;
  }

  Result<decltype(Statement::act)> read_action(const MaestroCommand& command, Json params) const {
    const bool needs_value = command.main_key == "text" || command.main_key == "link" || command.main_key == "path";
    if (needs_value && member(params, std::string(command.main_key).c_str()).is_null()) {
      return fail(Code::bad_input, fmt::format("{} needs a {}", command.name, command.main_key));
    }
    const bool has_variable = json_line(params).find("${") != std::string::npos;
    if (command.main_key == "appId" || command.keys.starts_with("appId") || command.name == "openLink") {
      params.emplace("appId", m_app);
    }
    params["folder"] = m_file.parent_path();
    // A value or a pattern that has a variable in it can be checked only when the step runs.
    if (const Result<MaestroWork> planned = command.plan(params);
        !planned && !planned.error().transient && !(planned.error().code == Code::unsupported && has_variable)) {
      return Failure(planned.error());
    }
    params.erase("label");
    return [state = m_state, params, plan = command.plan,
            is_interaction = restarts_timeouts(command.name)](Player& player) -> Result<Reply> {
      StepContext context(player, *state);
      const MaestroWork work = TRY(plan(TRY(state->scripts.expand(player, params))));
      TRY(work(context));
      if (is_interaction) {
        state->last_input = Clock::now();
      }
      context.add_to_answer(state->scripts.take_log());
      return context.reply;
    };
  }

  Result<decltype(Statement::act)> read_script(const Json& params) const {
    const bool is_file = !params.contains("script");
    const std::string script = is_file
                                   ? TRY(read_text_file(relative_to_flow(text_param(params, "file")), k_max_flow_bytes))
                                   : text_param(params, "script");
    TRY(check_script(script));
    return [state = m_state, is_file, script, env = member(params, "env")](Player& player) -> Result<Reply> {
      MaestroScripts& scripts = state->scripts;
      TRY(with_env(player, *state, env, [&](Player& /*player*/) {
        const auto discard = [](const auto& /*value*/) {};
        return is_file ? scripts.run(player, script).map(discard) : scripts.expand(player, script).map(discard);
      }));
      state->last_input = Clock::now();
      return Reply{scripts.take_log()};
    };
  }

  Result<PlayBlock> read_block(const MaestroItem& item, const FlowStep& step) {
    const Json& params = item.params;
    const std::string_view name = item.command->name;
    Statements statements = params.contains("file")
                                ? TRY(MaestroFile(relative_to_flow(text_param(params, "file")), m_state, m_limits)
                                          .read(location(step.line)))
                                : TRY(read_list(item.value->at("commands")));
    const PlayBlock play_once = [state = m_state, env = member(params, "env"),
                                 body = std::make_shared<Statements>(std::move(statements))](Player& player) {
      return with_env(player, *state, env, [&](Player& /*player*/) { return player.play(*body); });
    };
    return [=, state = m_state, condition = item.condition(),
            count = member(params, name == "retry" ? "maxRetries" : "times")](Player& player) -> Result<> {
      const int times = block_count(name, scalar_text(TRY(state->scripts.expand(player, count))));
      if (name == "retry") {
        return player.retry(times, [&] { return play_once(player); });
      }
      for (int done = 0;
           done < times && !player.cancel().raised() && TRY(condition_holds(player, *state, step, condition)); ++done) {
        TRY(play_once(player));
      }
      return player.cancel().raised() ? fail(Code::cancelled, "cancelled") : Result<>();
    };
  }

  Path m_file;
  SharedState m_state;
  SubflowLimits& m_limits;
  std::string m_app;
};

}  // namespace

Result<> check_flow_layout(const Path& file, const std::vector<Yaml>& documents) {
  const auto error_at = [&](int line, std::string_view cause) {
    return fail(Code::bad_input, fmt::format("{}:{}: {}", escape(file.string()), line, cause));
  };
  if (documents.size() < 2 || !documents[0].value.is_object() || !documents[1].value.is_array()) {
    return error_at(documents.empty() ? 1 : documents.back().line,
                    "a Maestro flow is a header with appId or url, then ---, then a list of commands");
  }
  if (!documents[0].value.contains("url") && !documents[0].value.contains("appId")) {
    return error_at(documents[0].line, "the header has no appId or url");
  }
  return {};
}

bool is_maestro_command(std::string_view name) {
  return std::ranges::count(maestro_commands(), name, &MaestroCommand::name) > 0;
}

Result<Statements> read_maestro_flow(const Path& file, const Variables& preset) {
  const auto state = std::make_shared<MaestroState>();
  Variables& variables = state->scripts.variables = preset;
  for (const auto& [name, value] : current_environment()) {
    if (name.starts_with("MAESTRO_") && !value.empty()) {
      variables.try_emplace(name, value);
    }
  }
  variables.insert({{"MAESTRO_FILENAME", file.stem()}, {"MAESTRO_SHARD_ID", "1"}, {"MAESTRO_SHARD_INDEX", "0"}});
  SubflowLimits limits;
  Statements statements = TRY(MaestroFile(file, state, limits).read(""));
  if (!state->has_steps) {
    return fail(Code::bad_input, display_path(file) + " has no step", "add a command after ---, or remove the file");
  }
  return Statements{{.block = [state, flow = std::move(statements)](Player& player) {
    state->scripts.variables["MAESTRO_DEVICE_UDID"] = player.device();
    state->last_input = Clock::now();
    Result<> outcome = player.play(flow);
    StepContext context(player, *state);
    std::ignore = stop_maestro_recording(context);
    return outcome;
  }}};
}

}  // namespace tapsight
