#include <unistd.h>

#include "base/os/process.hpp"
#include "base/text.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_skill =
#include "skill.inc"
    ;

/// The last line of an installed skill, by which any release can tell that it has not been edited.
std::string checksum_line(std::string_view text) {
  return fmt::format("<!-- tapsight {:06x} -->\n", hash_text(text) & 0xFFFFFFU);
}

bool is_unedited(std::string text) {
  std::erase(text, '\r');
  const size_t body = text.size() - std::min(text.size(), checksum_line("").size());
  return text == k_skill || text.substr(body) == checksum_line(text.substr(0, body));
}

Result<std::vector<Path>> skill_folders(const Arguments& arguments) {
  if (arguments.has("--dest")) {
    TRY(arguments.refuse({"--user", "--client"}, "beside --dest"));
    return std::vector<Path>{arguments.text("--dest")};
  }
  const size_t client = arguments.choice("--client");
  const Path root = arguments.has("--user") || arguments.has("--client") ? environment_value("HOME") : ".";
  if (root.empty()) {
    return arguments.misuse("HOME is not set; give --dest");
  }
  std::vector<Path> folders;
  for (const char* agent : {".claude", ".agents"}) {
    if (client == 0 || (client == 1) == (agent == std::string_view(".claude"))) {
      folders.push_back((root / agent / "skills").lexically_normal());
    }
  }
  return folders;
}

Result<std::string> change_skill(const Path& file, bool remove, bool dry) {
  const std::string with_checksum = std::string(k_skill) + checksum_line(k_skill);
  const Result<std::string> old = read_text_file(file, size_t{1} << 20U);
  std::error_code fault;
  if (remove ? !std::filesystem::exists(file, fault) : old == with_checksum) {
    return remove ? "there is no" : "up to date:";
  }
  if (dry) {
    return remove ? "would remove" : "would write";
  }
  if (remove) {
    if (unlink(file.c_str()) != 0) {
      return fail_errno("remove " + file_label(file), errno);
    }
    rmdir(file.parent_path().c_str());  // The folder stays if the user has other files in it.
    return "removed";
  }
  std::filesystem::create_directories(file.parent_path(), fault);
  TRY(write_file(file, with_checksum));
  return "wrote";
}

Result<Reply> run_init(Arguments& arguments, Host& /*host*/) {
  if (arguments.has("--print")) {
    TRY(arguments.refuse({"--dest", "--user", "--client", "--uninstall", "--force", "--dry-run"}, "beside --print"));
    return Reply{std::string(k_skill.substr(0, k_skill.size() - 1)), {{"text", k_skill}}};
  }
  std::vector<Path> files;
  for (const Path& folder : TRY(skill_folders(arguments))) {
    const Path& file = files.emplace_back(folder / "tapsight/SKILL.md");
    if (std::error_code ignored; std::filesystem::exists(file, ignored) && !arguments.has("--force") &&
                                 !is_unedited(read_text_file(file, size_t{1} << 20U).value_or(""))) {
      return fail(Code::usage, file_label(file) + " has edits of its own, so nothing was changed",
                  "compare it with tapsight init --print; --force discards them");
    }
  }
  std::vector<std::string> lines;
  lines.reserve(files.size());
  for (const Path& file : files) {
    lines.push_back(TRY(change_skill(file, arguments.has("--uninstall"), arguments.has("--dry-run"))) + " " +
                    file_label(file));
  }
  return Reply{join(lines, "\n"), {{"paths", files}, {"path", files[0]}}};
}

const RegisterVerb init_verb([] {
  return Verb{.name = "init",
              .family = Family::setup,
              .summary = "Install the skill that teaches a coding agent to use tapsight",
              .details =
                  "It goes into .claude/skills and .agents/skills in this folder, which covers Claude Code, Codex, "
                  "Cursor, Copilot\nand Gemini CLI. A copy that has been edited is left alone.",
              .options = {{"--user", "", "Into your home folder, for all projects"},
                          choice_option("--client", "NAME", "Into your home folder, for claude or agents alone",
                                        {"auto", "claude", "agents"}),
                          {"--dest", "DIR", "Into this folder of skills"},
                          {"--print", "", "Only print it"},
                          {"--uninstall", "", "Remove it"},
                          {"--force", "", "Replace or remove a copy that has been edited"},
                          {"--dry-run", "", "Only say what would change"}},
              .traits = {Trait::needs_shell},
              .local = run_init};
});

}  // namespace
}  // namespace tapsight
