#include <re2/re2.h>
#include <unistd.h>

#include "base/os/process.hpp"
#include "base/os/state_folders.hpp"
#include "base/text.hpp"
#include "verbs/setup/mcp_settings.hpp"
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
    {"gemini", ".gemini/settings.json", ".gemini/settings.json", ""},
});

struct FileChange {
  Path file;
  std::string before;  ///< Empty if there is no such file.
  std::string after;
  bool drops_user_edits = false;
  bool removes_file = false;
  bool removes_folder = false;  ///< The file's folder goes too, if that leaves it empty.
  Json origin;                  ///< Unless null, what to write in the file's `origin_record`.
};

/// Says what `init` found in place of a settings file that has only tapsight's entry: no file, or one with no settings.
/// Empty if there is no folder for such records.
Path origin_record(const Path& settings) {
  const Path state = lasting_state_folder();
  const std::string name = std::filesystem::absolute(settings).lexically_normal();
  return state.empty() ? state : state / "init" / fmt::format("{:016x}.json", hash_text(name));
}

/// Settles what becomes of a file that has nothing left in it. It is removed only if `init` is known to have made it.
void restore_origin(FileChange& change) {
  const Json origin = parse_json(read_file(origin_record(change.file), size_t{1} << 20U).value_or(""));
  change.removes_file = flag_at(origin, "madeFile");
  change.removes_folder = flag_at(origin, "madeFolder");
  if (origin.contains("text") && !change.removes_file) {
    change.after = text_at(origin, "text");
  } else if (change.file.extension() == ".json") {
    change.after = "{}\n";
  }
}

/// For a settings file that is about to get tapsight's entry. `is_alone` says that it will have nothing else.
Json describe_origin(const FileChange& change, bool is_alone) {
  std::error_code ignored;
  const auto is_missing = [&](const Path& path) {
    return !std::filesystem::exists(std::filesystem::symlink_status(std::filesystem::absolute(path), ignored));
  };
  if (!is_alone) {
    return Json::object();
  }
  return {{"madeFile", is_missing(change.file)},
          {"madeFolder", change.file.has_parent_path() && is_missing(change.file.parent_path())},
          {"text", change.before}};
}

/// Without a record, `--uninstall` leaves the file, so a failure here does no harm.
void update_origin_record(const FileChange& change) {
  const Path record = origin_record(change.file);
  if (change.origin.is_null() || record.empty()) {
    return;
  }
  remove_path(record);
  if (!change.origin.empty()) {
    std::error_code ignored;
    std::filesystem::create_directories(record.parent_path(), ignored);
    std::ignore = write_file(record, json_line(change.origin));
  }
}

Result<FileChange> unchanged_file(const Path& file) {
  std::error_code ignored;
  const std::string text = std::filesystem::exists(file, ignored) ? TRY(read_text_file(file, size_t{64} << 20U)) : "";
  return FileChange{file, text, text};
}

Result<Path> root_folder(const Arguments& arguments) {
  const Path root = arguments.has("--user") || arguments.has("--client") ? environment_value("HOME") : ".";
  return root.empty() ? arguments.misuse("HOME is not set; give --dest") : Result<Path>(root);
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
            (TRY(root_folder(arguments)) / (is_claude_folder ? ".claude" : ".agents") / "skills").lexically_normal());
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
  const Path custom_folder = environment_value(agent.folder_variable);
  return custom_folder.empty() ? TRY(root_folder(arguments)) / agent.user_settings
                               : custom_folder / Path(agent.user_settings).filename();
}

Result<std::vector<FileChange>> mcp_changes(const Arguments& arguments) {
  TRY(arguments.refuse({"--dest", "--client"}, "together with --mcp"));
  std::vector<FileChange> changes;
  for (const CodingAgent& agent : chosen_agents(arguments)) {
    FileChange change = TRY(unchanged_file(TRY(settings_file(agent, arguments))));
    Json entry = {{"command", is_on_path() ? "tapsight" : executable_path()}, {"args", {"mcp"}}};
    if (agent.name == "copilot" && arguments.has("--user")) {
      entry["tools"] = {"*"};
    }
    const SettingsFormat format = change.file.extension() == ".toml" ? SettingsFormat::toml : SettingsFormat::json;
    const Result<EditedSettings> edited =
        with_mcp_entry(change.before, format, arguments.has("--uninstall") ? Json() : entry);
    if (!edited) {
      return fail(Code::bad_input,
                  fmt::format("{} {}, so nothing was changed", display_path(change.file), edited.error().message),
                  "fix that file, or add the server there yourself: its command is tapsight mcp");
    }
    change.after = edited->text;
    change.drops_user_edits = edited->drops_user_edits;
    const auto without_entry = [&](const std::string& text) {
      return with_mcp_entry(text, format, Json()).value_or(EditedSettings{text}).text;
    };
    if (arguments.has("--uninstall")) {
      if (change.after.empty() && !change.before.empty()) {
        restore_origin(change);
      }
      change.origin = Json::object();
    } else if (without_entry(change.before) == change.before) {
      change.origin = describe_origin(change, without_entry(change.after).empty());
    }
    if (std::ranges::count(changes, change.file, &FileChange::file) == 0) {
      changes.push_back(std::move(change));
    }
  }
  if (changes.empty()) {
    return arguments.misuse("no coding agent's folder was found; name one with --agent");
  }
  return changes;
}

/// Returns the start of the line that reports the change, such as "wrote".
Result<std::string> apply_change(const FileChange& change, const Arguments& arguments) {
  const bool is_dry_run = arguments.has("--dry-run");
  if (change.before == change.after) {
    const char* nothing_to_remove = change.before.empty() ? "there is no" : "not in";
    return arguments.has("--uninstall") ? nothing_to_remove : "up to date:";
  }
  std::error_code ignored;
  // Settings are often links into a folder of dotfiles.
  const bool is_link = std::filesystem::is_symlink(change.file, ignored);
  if (!is_dry_run) {
    update_origin_record(change);
  }
  if (change.removes_file && !is_link) {
    if (is_dry_run) {
      return "would remove";
    }
    if (unlink(change.file.c_str()) != 0) {
      return fail_errno("remove " + display_path(change.file), errno);
    }
    if (change.removes_folder) {
      rmdir(change.file.parent_path().c_str());
    }
    return "removed";
  }
  if (!is_dry_run) {
    std::filesystem::create_directories(change.file.parent_path(), ignored);
    const Path target = is_link ? std::filesystem::weakly_canonical(change.file, ignored) : change.file;
    TRY(write_file(target, change.after));
  }
  if (arguments.has("--uninstall")) {
    return is_dry_run ? "would take it out of" : "took it out of";
  }
  return is_dry_run ? "would write" : "wrote";
}

Result<Reply> run_init(Arguments& arguments, Host& /*host*/) {
  if (arguments.has("--print")) {
    TRY(arguments.refuse({"--dest", "--user", "--client", "--agent", "--mcp", "--uninstall", "--force", "--dry-run"},
                         "together with --print"));
    return Reply{std::string(k_skill.substr(0, k_skill.size() - 1)), {{"text", k_skill}}};
  }
  const bool mcp = arguments.has("--mcp");
  const std::vector<FileChange> changes = TRY(mcp ? mcp_changes(arguments) : skill_changes(arguments));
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
