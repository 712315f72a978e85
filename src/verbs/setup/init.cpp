#include <re2/re2.h>

#include "base/os/process.hpp"
#include "base/text.hpp"
#include "platforms/registry.hpp"
#include "verbs/setup/file_change.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_skill =
#include "skill.inc"
    ;

/// The last line of an installed skill. Any release can use it to tell whether the user has edited the skill.
std::string checksum_line(std::string_view text) {
  return fmt::format("<!-- tapsight {:06x} -->\n", hash_text(text) & 0xFFFFFFU);
}

constexpr std::string_view k_codex_rule =
    "# Written by tapsight init --outside-sandbox\nprefix_rule(pattern = [\"tapsight\"], decision = \"allow\")\n";

bool is_unedited(std::string text) {
  std::erase(text, '\r');
  const size_t checksum_start = text.size() - std::min(text.size(), checksum_line("").size());
  return text == k_skill || text.substr(checksum_start) == checksum_line(text.substr(0, checksum_start));
}

struct CodingAgent {
  std::string_view name;  ///< The agent's folder is `.NAME`.
  const char* project_settings;
  const char* user_settings;
  const char* folder_variable;  ///< An environment variable that overrides the folder of the user's settings.
};

constexpr auto k_coding_agents = std::to_array<CodingAgent>({
    {"claude", ".mcp.json", ".claude.json", "CLAUDE_CONFIG_DIR"},
    {"codex", ".codex/config.toml", ".codex/config.toml", "CODEX_HOME"},
    {"cursor", ".cursor/mcp.json", ".cursor/mcp.json", ""},
    {"copilot", ".mcp.json", ".copilot/mcp-config.json", "COPILOT_HOME"},
    {"gemini", ".gemini/settings.json", ".gemini/settings.json", "GEMINI_CLI_HOME"},
    {"vscode", ".vscode/mcp.json", "", ""},
});

Result<Path> root_folder(const Arguments& arguments) {
  const Path root = arguments.has("--user") || arguments.has("--client") ? environment_value("HOME") : ".";
  return root.empty() ? arguments.misuse("HOME is not set; give --dest") : Result<Path>(root);
}

/// The agent's folder in the project, or with `--user` its folder for all projects.
Result<Path> agent_folder(const CodingAgent& agent, const Arguments& arguments) {
  const Path root = TRY(root_folder(arguments));
  const Path custom = root == "." ? "" : environment_value(agent.folder_variable);
  if (custom.empty()) {
    return (root / fmt::format(".{}", agent.name)).lexically_normal();
  }
  return agent.name == "gemini" ? custom / ".gemini" : custom;  // Gemini's variable replaces the home folder.
}

Result<std::vector<FileChange>> skill_changes(const Arguments& arguments) {
  std::vector<Path> folders;
  if (arguments.has("--dest")) {
    TRY(arguments.refuse({"--user", "--client", "--agent"}, "together with --dest"));
    folders.emplace_back(arguments.text("--dest"));
  } else {
    std::vector<std::string> agent_names = arguments.texts("--agent");
    if (arguments.choice("--client") != 0) {
      agent_names.push_back(arguments.text("--client"));
    }
    for (const bool is_claude_folder : {true, false}) {
      const auto reads_folder = [&](const std::string& name) { return (name == "claude") == is_claude_folder; };
      if (agent_names.empty() || std::ranges::any_of(agent_names, reads_folder)) {
        folders.push_back(
            TRY(agent_folder(is_claude_folder ? k_coding_agents[0] : CodingAgent{"agents", "", "", ""}, arguments)) /
            "skills");
      }
    }
  }
  std::vector<FileChange> changes;
  for (const Path& folder : folders) {
    const Path file = folder / "tapsight/SKILL.md";
    FileChange change = unchanged_file(file).value_or(FileChange{file, "not text"});
    change.after = arguments.has("--uninstall") ? "" : std::string(k_skill) + checksum_line(k_skill);
    change.removes_file = arguments.has("--uninstall");
    change.removes_folder = change.removes_file;
    change.drops_user_edits = !change.before.empty() && !is_unedited(change.before);
    changes.push_back(std::move(change));
  }
  return changes;
}

/// Whether tapsight is on PATH to stay. A copy from `npx`, `uvx` or `pipx run` is there only until they exit.
bool is_on_path() {
  const std::optional<Path> found = find_program("tapsight", environment_value("PATH"));
  return found && !RE2::PartialMatch(found->string(), R"(/(_npx|uv/archive-v\d+|\.cache/pipx|Caches/pipx)/)");
}

/// The agents that `--agent` names, or else those that have been used in this project or by this user.
std::vector<CodingAgent> chosen_agents(const Arguments& arguments) {
  const auto is_chosen = [&](const CodingAgent& agent) {
    if (arguments.has("--agent")) {
      return std::ranges::count(arguments.texts("--agent"), agent.name) > 0;
    }
    if (agent.name == "vscode") {  // Its folder says only that the editor is in use.
      return arguments.has("--uninstall") && !arguments.has("--user");
    }
    const Path folder = fmt::format(".{}", agent.name);
    std::error_code ignored;
    return arguments.has("--uninstall") || std::filesystem::exists(folder, ignored) ||
           std::filesystem::exists(environment_value("HOME") / folder, ignored) ||
           !environment_value(agent.folder_variable).empty();
  };
  std::vector<CodingAgent> agents;
  std::ranges::copy_if(k_coding_agents, std::back_inserter(agents), is_chosen);
  return agents;
}

Result<Path> settings_file(const CodingAgent& agent, const Arguments& arguments) {
  if (!arguments.has("--user")) {
    return agent.project_settings;
  }
  if (agent.name == "vscode") {
    return arguments.misuse("VS Code is set up for each project, so leave out --user");
  }
  return environment_value(agent.folder_variable).empty()
             ? TRY(root_folder(arguments)) / agent.user_settings
             : TRY(agent_folder(agent, arguments)) / Path(agent.user_settings).filename();
}

/// Codex gives a server only the variables that its settings name.
Json forwarded_variables() {
  Json names = {"DISPLAY", "WAYLAND_DISPLAY", "XDG_STATE_HOME"};
  for (const auto& [name, value] : device_environment()) {
    if (name != "PATH" && name != "HOME") {
      names.push_back(name);
    }
  }
  for (const char* name : {"TAPSIGHT_HOME", "TAPSIGHT_DEVICE", "TAPSIGHT_IDLE_TIMEOUT", "TAPSIGHT_NO_DAEMON"}) {
    names.push_back(name);
  }
  return names;
}

Result<FileChange> mcp_change(const CodingAgent& agent, const Arguments& arguments) {
  Json entry = {{"command", is_on_path() ? "tapsight" : executable_path()}, {"args", {"mcp"}}};
  SettingsFormat format = SettingsFormat::json;
  if (agent.name == "copilot" && arguments.has("--user")) {
    entry["tools"] = {"*"};
  } else if (agent.name == "codex") {
    entry["env_vars"] = forwarded_variables();
    format = SettingsFormat::toml;
  } else if (agent.name == "vscode") {
    entry["type"] = "stdio";
    format = SettingsFormat::vscode;
  }
  return edited_file(
      TRY(settings_file(agent, arguments)),
      [&](const std::string& text, bool has_entry) { return with_mcp_entry(text, format, has_entry ? entry : Json()); },
      arguments.has("--uninstall"));
}

Result<FileChange> exemption_change(const CodingAgent& agent, const Arguments& arguments) {
  const Path folder = TRY(agent_folder(agent, arguments));
  if (agent.name == "claude") {
    return edited_file(folder / (arguments.has("--user") ? "settings.json" : "settings.local.json"),
                       with_sandbox_exemption, arguments.has("--uninstall"));
  }
  const auto edit = [](const std::string& text, bool has_rule) {
    return EditedSettings{std::string(has_rule ? k_codex_rule : ""), !text.empty() && text != k_codex_rule};
  };
  return edited_file(folder / "rules/tapsight.rules", edit, arguments.has("--uninstall"));
}

Result<std::vector<FileChange>> settings_changes(const Arguments& arguments) {
  const bool mcp = arguments.has("--mcp");
  TRY(arguments.refuse({"--dest", "--client"}, mcp ? "together with --mcp" : "together with --outside-sandbox"));
  std::vector<FileChange> changes;
  for (const CodingAgent& agent : chosen_agents(arguments)) {
    if (!mcp && agent.name != "claude" && agent.name != "codex") {
      continue;
    }
    FileChange change = TRY(mcp ? mcp_change(agent, arguments) : exemption_change(agent, arguments));
    if (std::ranges::count(changes, change.file, &FileChange::file) == 0) {
      changes.push_back(std::move(change));
    }
  }
  if (changes.empty()) {
    return arguments.misuse(mcp ? "no coding agent's folder was found; name one with --agent"
                                : "name the agent with --agent claude or --agent codex; for any other, use --mcp");
  }
  return changes;
}

/// The skill's text goes at the end of AGENTS.md, between two comments.
Result<EditedSettings> with_method(const std::string& text, bool has_method) {
  static const RE2 section(R"((?s)\r?\n?<!-- tapsight -->\r?\n(.*?<!-- tapsight [0-9a-f]{6} -->\r?\n))");
  const std::string method = "#" + std::string(k_skill.substr(k_skill.find("# tapsight")));
  std::string rest = text;
  std::string old;
  if (RE2::PartialMatch(text, section, &old)) {
    RE2::Replace(&rest, section, "");
  }
  if (has_method) {
    rest += fmt::format("{}<!-- tapsight -->\n{}{}", rest.empty() ? "" : "\n", method, checksum_line(method));
  }
  const bool is_current = has_method && old.starts_with(method);
  return EditedSettings{is_current ? text : rest, !old.empty() && !is_unedited(old)};
}

Result<std::vector<FileChange>> init_changes(const Arguments& arguments) {
  TRY(arguments.refuse_with("--mcp", {"--outside-sandbox"}));
  TRY(arguments.refuse_with("--agents-md", {"--mcp", "--outside-sandbox", "--dest", "--user", "--client", "--agent"}));
  if (arguments.has("--agents-md")) {
    return std::vector{TRY(edited_file("AGENTS.md", with_method, arguments.has("--uninstall")))};
  }
  return arguments.has("--mcp") || arguments.has("--outside-sandbox") ? settings_changes(arguments)
                                                                      : skill_changes(arguments);
}

Result<Reply> run_init(Arguments& arguments, Host& /*host*/) {
  if (arguments.has("--print")) {
    TRY(arguments.refuse({"--dest", "--user", "--client", "--agent", "--mcp", "--outside-sandbox", "--agents-md",
                          "--uninstall", "--force", "--dry-run"},
                         "together with --print"));
    return Reply{std::string(k_skill.substr(0, k_skill.size() - 1)), {{"text", k_skill}}};
  }
  const bool mcp = arguments.has("--mcp");
  const std::vector<FileChange> changes = TRY(init_changes(arguments));
  if (const auto edited = std::ranges::find(changes, true, &FileChange::drops_user_edits);
      edited != changes.end() && !arguments.has("--force")) {
    const std::string what = (mcp ? "tapsight's entry in " : "") + display_path(edited->file);
    return fail(Code::usage, what + " has edits of its own, so nothing was changed",
                mcp ? "--force discards them" : "compare it with tapsight init --print; --force discards them");
  }
  std::vector<std::string> lines;
  std::vector<Path> files;
  for (const FileChange& change : changes) {
    lines.push_back(TRY(apply_change(change, arguments)) + " " + display_path(change.file));
    files.push_back(change.file);
  }
  if (arguments.has("--outside-sandbox") && !arguments.has("--uninstall")) {
    lines.emplace_back(
        "every tapsight command may now run outside the sandbox: it can reach devices and the network, read "
        "and write your files, and run a flow's scripts; add --uninstall to undo this");
  }
  const auto needs_trust = [](const Path& file) { return RE2::PartialMatch(file.string(), R"(^\.(codex|gemini)/)"); };
  if (!arguments.has("--uninstall") && std::ranges::any_of(files, needs_trust)) {
    lines.emplace_back("the agent loads a project's settings only once you trust the folder, and after a restart");
  }
  if (!arguments.has("--uninstall") && !is_on_path()) {
    lines.push_back(mcp ? "tapsight is not installed on PATH, so the settings name " + display_path(executable_path())
                        : "tapsight is not installed on PATH, where the skill expects it");
  }
  return Reply{join(lines, "\n"), {{"paths", files}, {"path", files[0]}}};
}

const RegisterVerb init_verb([] {
  return Verb{
      .name = "init",
      .family = Family::setup,
      .summary = "Set up a coding agent to use tapsight: the skill, or the MCP server",
      .details =
          "The skill goes into .claude/skills and .agents/skills in this folder, which covers Claude Code, "
          "Codex, Cursor,\nCopilot and Gemini CLI. --mcp adds the server to the settings of those that you "
          "use, and keeps all else in them.\nA skill or an entry that has been edited is left alone.",
      .examples = {"init", "init --mcp --agent cursor", "init --mcp --user --uninstall"},
      .options = {{"--mcp", "", "Add the MCP server, in place of the skill"},
                  {"--outside-sandbox", "", "Let Claude Code or Codex run tapsight outside its sandbox"},
                  {"--agents-md", "", "Add the skill's text to AGENTS.md, for an agent that has no skills"},
                  repeated(choice_option("--agent", "NAME", "Only for {}", item_names(k_coding_agents))),
                  {"--user", "", "Into your home folder, for all projects"},
                  choice_option("--client", "NAME", "The skill into your home folder, for claude or agents alone",
                                {"auto", "claude", "agents"}),
                  {"--dest", "DIR", "Into this folder of skills"},
                  {"--print", "", "Only print the skill"},
                  {"--uninstall", "", "Undo it"},
                  {"--force", "", "Replace or remove a copy that has been edited"},
                  {"--dry-run", "", "Only say what would change"}},
      .traits = {Trait::needs_shell},
      .run_in_client = run_init};
});

}  // namespace
}  // namespace tapsight
