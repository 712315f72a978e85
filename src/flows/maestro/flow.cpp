#include "flows/maestro/flow.hpp"

#include <re2/re2.h>

#include "base/os/process.hpp"
#include "base/text.hpp"
#include "flows/maestro/commands.hpp"
#include "flows/maestro/yaml.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

constexpr int k_most_maestro_retries = 3;

using SharedState = std::shared_ptr<MaestroState>;
using Block = std::function<Result<>(Player&)>;

/// Those without a plan are read by `MaestroFile` itself.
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
  const std::string near = nearest_word(name, names);
  return fail(Code::bad_input, cause + " " + quote(cut(name, 40)), near.empty() ? "" : "did you mean " + near + "?");
}

Result<const MaestroCommand*> maestro_command(const std::string& name) {
  std::vector<std::string> names;
  for (const MaestroCommand& command : maestro_commands()) {
    if (command.name == name) {
      return &command;
    }
    names.emplace_back(command.name);
  }
  if (name.ends_with("WithAI") || name == "addMedia") {
    return fail(Code::unsupported,
                name + (name == "addMedia" ? " cannot be run: no command adds to a device's gallery"
                                           : " cannot be run: it needs Maestro's AI service"),
                "take it out, or leave the flow out with --exclude-tags");
  }
  return unknown_name("Maestro has no command", name, names);
}

/// The command's value as a map.
Result<Json> keys_of(const MaestroCommand& command, const Json& value) {
  const std::string main_key(command.main_key);
  if (main_key == "selector") {
    return Json{{main_key, value}};
  }
  if (!value.is_object()) {
    if (!value.is_null() && (main_key.empty() || value.is_array())) {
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
    TRY(key.ends_with("isible") ? check_selector(value) : Result<>());
  }
  return choice_at(condition, "platform", {"Android", "iOS", "Web"}, "Web").map([](size_t /*which*/) {});
}

Result<> check_script(const std::string& script) {
  return RE2::PartialMatch(script, R"((?:^|[^\w./])faker\.\w+\()")
             ? fail(Code::unsupported, "a script uses faker, which is a Java library", "use Math.random() in its place")
             : Result<>();
}

/// Recorded as a step of its own, unless there is no condition.
Result<bool> holds(Player& player, MaestroState& state, FlowStep step, const Json& condition) {
  if (condition.is_null()) {
    return true;
  }
  step.source = "when: " + cut(json_line(condition), 300);
  return player.decide(step, [&]() -> Result<bool> {
    const Result<> expected =
        Stage(player, state).expect(TRY(state.scripts.expand(player, condition)), k_optional_maestro_wait);
    const bool is_answer =
        expected || expected.error().code == Code::assertion_failed || expected.error().code == Code::not_found;
    return is_answer ? Result<bool>(expected.has_value()) : Failure(expected.error());
  });
}

/// The variables hold until the block ends.
Result<> with_env(Player& player, MaestroState& state, const Json& env, const Block& block) {
  const Variables outer = state.scripts.variables;
  const Json values = TRY(state.scripts.expand(player, env));
  for (const auto& [name, value] : values.items()) {
    state.scripts.variables[name] = scalar_text(value);
  }
  for (const auto& [name, value] : state.scripts.variables) {
    player.note_variable(name, value);
  }
  Result<> outcome = block(player);
  state.scripts.variables = outer;
  return outcome;
}

class MaestroFile {
 public:
  MaestroFile(Path file, SharedState state, SubflowLimits& limits)
      : m_file(std::move(file)), m_state(std::move(state)), m_limits(limits) {}

  /// One block, with the header's variables and hooks.
  Result<Statements> read(const std::string& named_at) {
    return m_limits.read(m_file, named_at, [&]() -> Result<Statements> {
      const std::vector<Yaml> documents = TRY(read_yaml(m_file));
      if (documents.size() != 2 || !documents[0].value.is_object() || !documents[1].value.is_array()) {
        return fail(Code::bad_input,
                    place(documents.empty() ? 1 : documents.back().line) +
                        "a Maestro flow is a header with appId or url, then ---, then a list of commands");
      }
      const Yaml& header = documents[0];
      m_app = word_at(header.value, header.value.contains("url") ? "url" : "appId");
      if (!header.value.contains("url") && !header.value.contains("appId")) {
        return fail(Code::bad_input, place(header.line) + "the header has no appId or url");
      }
      Statements body = TRY(read_list(header.at("onFlowStart")));
      std::ranges::move(TRY(read_list(documents[1])), std::back_inserter(body));
      const Block play = [body = std::move(body),
                          ending = TRY(read_list(header.at("onFlowComplete")))](Player& player) {
        const Result<> played = player.play(body);
        const Result<> ended = player.play(ending);
        return played ? ended : played;
      };
      return Statements{{.block = [state = m_state, env = header.at("env").value, play](Player& player) {
        return with_env(player, *state, env, play);
      }}};
    });
  }

 private:
  std::string place(int line) const { return fmt::format("{}:{}: ", escape(m_file.string()), line); }
  Path beside(const std::string& name) const { return (m_file.parent_path() / name).lexically_normal(); }

  Result<Statements> read_list(const Yaml& list) {
    if (!list.value.is_array() && !list.value.is_null()) {
      return fail(Code::bad_input, place(list.line) + "commands are a list, with a dash before each");
    }
    Statements statements;
    for (const Yaml& item : list.children) {
      TRY(m_limits.count_statement(place(item.line)));
      Result<Statement> statement = read_statement(item);
      if (!statement) {
        const Error& error = statement.error();
        const bool has_place = RE2::PartialMatch(error.message, R"(^[^"]+:\d+: )");
        return fail(Code::bad_input, has_place ? error.message : place(item.line) + error.message, error.hint);
      }
      statements.push_back(*std::move(statement));
    }
    return statements;
  }

  Result<Statement> read_statement(const Yaml& item) {
    if (!item.value.is_string() && (!item.value.is_object() || item.children.size() != 1)) {
      return fail(Code::bad_input, item.children.size() > 1 && item.value.is_object()
                                       ? fmt::format("{} is not indented under {}", quote(item.children[1].key),
                                                     quote(item.children[0].key))
                                       : "this is not a command");
    }
    const bool is_bare = item.value.is_string() || item.children[0].key == "action";
    const Yaml& value = is_bare ? item.at("") : item.children[0];
    const std::string name =
        !is_bare ? value.key : as_text(item.value.is_string() ? item.value : item.children[0].value);
    const MaestroCommand& command = *TRY(maestro_command(name == "hide keyboard" ? "hideKeyboard" : name));
    Json given = TRY(keys_of(command, value.value));
    Json shown = value.value;
    for (const char* key : {"commands", "env", "arguments"}) {
      std::ignore = shown.is_object() ? shown.erase(key) : 0;
    }
    if (std::string script = word_at(given, "script"); !script.empty()) {  // It may keep a password for a later step.
      RE2::GlobalReplace(&script, R"('[^']*'|"[^"]*"|`[^`]*`)", "'…'");
      shown = script;
    }
    Statement statement{{item.line, name + (shown.empty() ? "" : ": " + cut(json_line(shown), 300)), {}, m_file}};
    const bool hides = command.main_key == "text" && !RE2::FullMatch(word_at(given, "text"), R"(\$\{[\w.]+\})");
    statement.guarded = hides ? name + ": " + bullets(3) : statement.step.source;
    statement.optional = flag_at(given, "optional") || flag_at(member(given, "selector"), "optional");
    if (command.keys.starts_with("commands")) {
      statement.block = TRY(read_block(name, value, given, statement.step));
      return statement;
    }
    TRY(check_script(json_line(given)));
    given.emplace("appId", m_app);
    given["folder"] = m_file.parent_path();
    statement.act = command.plan != nullptr ? TRY(read_action(command, given)) : TRY(read_script(given));
    if (given.contains("when")) {
      TRY(check_condition(given["when"]));
      statement.block = [inner = Statements{statement}, state = m_state,
                         when = given["when"]](Player& player) -> Result<> {
        return TRY(holds(player, *state, inner[0].step, when)) ? player.play(inner) : Result<>();
      };
    }
    return statement;
  }

  Result<decltype(Statement::act)> read_action(const MaestroCommand& command, Json given) const {
    const bool needs_value = command.main_key == "text" || command.main_key == "link" || command.main_key == "path";
    if (needs_value && member(given, std::string(command.main_key).c_str()).is_null()) {
      return fail(Code::bad_input, fmt::format("{} needs a {}", command.name, command.main_key));
    }
    // What has variables in it can be checked only once they have values.
    if (const Result<MaestroWork> tried = command.plan(given);
        !tried && tried.error().message.find("${") == std::string::npos) {
      return Failure(tried.error());
    }
    if (command.keys.find("appId") == std::string::npos && command.main_key != "appId") {
      given.erase("appId");
    }
    given.erase("label");
    return [state = m_state, given, plan = command.plan](Player& player) -> Result<Reply> {
      Stage stage(player, *state);
      TRY(TRY(plan(TRY(state->scripts.expand(player, given))))(stage));
      stage.say(state->scripts.take_log());
      return stage.reply;
    };
  }

  Result<decltype(Statement::act)> read_script(const Json& given) const {
    const bool is_file = !given.contains("script");
    const std::string script =
        is_file ? TRY(read_text_file(beside(word_at(given, "file")), k_largest_flow)) : word_at(given, "script");
    TRY(check_script(script));
    return [state = m_state, is_file, script, env = member(given, "env")](Player& player) -> Result<Reply> {
      MaestroScripts& scripts = state->scripts;
      TRY(with_env(player, *state, env, [&](Player& /*same*/) {
        const auto drop = [](const auto& /*value*/) {};
        return is_file ? scripts.run(player, script).map(drop) : scripts.expand(player, script).map(drop);
      }));
      state->last_input = Clock::now();
      return Reply{scripts.take_log()};
    };
  }

  Result<Block> read_block(const std::string& name, const Yaml& value, const Json& given, const FlowStep& step) {
    if (given.contains("file") == given.contains("commands")) {
      return fail(Code::bad_input,
                  name + (name == "repeat" ? " needs commands" : " needs a file or commands, and not both"));
    }
    const Json& condition = member(given, name == "repeat" ? "while" : "when");
    TRY(check_condition(condition));
    Statements statements =
        given.contains("file")
            ? TRY(MaestroFile(beside(word_at(given, "file")), m_state, m_limits).read(place(step.line)))
            : TRY(read_list(value.at("commands")));
    const Block once = [state = m_state, env = member(given, "env"),
                        body = std::make_shared<Statements>(std::move(statements))](Player& player) {
      return with_env(player, *state, env, [&](Player& /*same*/) { return player.play(*body); });
    };
    const char* count_key = name == "retry" ? "maxRetries" : "times";
    return [=, state = m_state, count = Json{{count_key, member(given, count_key)}}](Player& player) -> Result<> {
      const double times =
          TRY(amount_at(TRY(state->scripts.expand(player, count)), count_key, name == "repeat" ? 1e9 : 1));
      if (name == "retry") {
        return player.retry(std::min(rounded(times), k_most_maestro_retries), [&] { return once(player); });
      }
      for (int done = 0; done < times && !player.cancel().raised() && TRY(holds(player, *state, step, condition));
           ++done) {
        TRY(once(player));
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

Result<Statements> read_maestro_flow(const Path& file, const Variables& given) {
  const auto state = std::make_shared<MaestroState>();
  Variables& variables = state->scripts.variables = given;
  for (const auto& [name, value] : current_environment()) {
    if (name.starts_with("MAESTRO_") && !value.empty()) {
      variables.try_emplace(name, value);
    }
  }
  variables.insert({{"MAESTRO_FILENAME", file.stem()}, {"MAESTRO_SHARD_ID", "1"}, {"MAESTRO_SHARD_INDEX", "0"}});
  SubflowLimits limits;
  return Statements{{.block = [state, flow = TRY(MaestroFile(file, state, limits).read(""))](Player& player) {
    state->scripts.variables["MAESTRO_DEVICE_UDID"] = player.device();
    state->last_input = Clock::now();
    Result<> played = player.play(flow);
    if (state->is_recording) {
      std::ignore = player.call({"record-video", "stop"});
    }
    return played;
  }}};
}

}  // namespace tapsight
