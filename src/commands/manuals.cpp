#include "commands/manuals.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "commands/help.hpp"
#include "commands/table.hpp"

namespace tapsight {
namespace {

std::vector<const Command*> all_commands() {
  std::vector<const Command*> commands;
  for (const Family& family : command_families()) {
    std::ranges::transform(family.commands, std::back_inserter(commands),
                           [](const Command& command) { return &command; });
  }
  return commands;
}

/// Each command, and then each topic: `section` gets a family's name, and `page` a name and its help.
template <typename Section, typename Page>
std::string all_pages(Section section, Page page) {
  std::string text;
  for (const Family& family : command_families()) {
    text += section(family.name);
    for (const Command& command : family.commands) {
      text += page(command.name, command_help(command, false));
    }
  }
  text += section("Topics");
  for (const char* topic : {"targets", "errors", "settings", "app-protocol"}) {
    text += page(topic, help_text(topic).value_or(""));
  }
  return text;
}

std::string reference_page() {
  return "# Commands\n\nEvery command also takes `--device ID`, `--json` and `--help`. `make format` writes this page "
         "from the command table." +
         all_pages([](std::string_view name) { return fmt::format("\n\n## {}", name); },
                   [](std::string_view name, const std::string& help) {
                     return fmt::format("\n\n### {}\n\n```text\n{}\n```", name, help);
                   });
}

std::string roff(std::string text) {
  RE2::GlobalReplace(&text, R"(\\)", R"(\\e)");
  RE2::GlobalReplace(&text, "-", R"(\\-)");
  RE2::GlobalReplace(&text, "'", R"(\\(aq)");
  RE2::GlobalReplace(&text, R"((?m)^\.)", R"(\\&.)");
  return text;
}

std::string man_page() {
  return fmt::format(
             ".TH TAPSIGHT 1 \"\" \"{}\"\n.SH NAME\ntapsight \\- eyes and hands on Android, iOS and mobile web, for "
             "coding agents\n"
             ".SH DESCRIPTION\n.nf\n{}\n.fi",
             version_text(), roff(help_text("").value_or(""))) +
         all_pages([](std::string_view name) { return fmt::format("\n.SH {}", name); },
                   [](std::string_view name, const std::string& help) {
                     return fmt::format("\n.SS {}\n.nf\n{}\n.fi", roff(std::string(name)), roff(help));
                   });
}

std::string option_names(const Command& command) {
  std::string names = "--help";
  for (const Option& option : joined({command.options, common_options()})) {
    names += option.unlisted ? "" : fmt::format(" {}", option.name);
  }
  return names;
}

/// The arms of a `case` that sets `names`, as bash and zsh both read them.
std::string case_arms() {
  std::string arms;
  std::string names = "help";
  for (const Command* command : all_commands()) {
    arms += fmt::format("    {}) names='{}' ;;\n", command->name, option_names(*command));
    names += fmt::format(" {}", command->name);
  }
  return fmt::format("{}    '' | help) names='{}' ;;\n", arms, names);
}

std::string bash_completions() {
  return fmt::format(R"(_tapsight() {{
  local names= command=
  [ "$COMP_CWORD" -gt 1 ] && command=${{COMP_WORDS[1]}}
  case $command in
{}  esac
  [[ $command && $command != help && $2 != -* ]] || COMPREPLY=($(compgen -W "$names" -- "$2"))
}}
complete -o default -F _tapsight tapsight)",
                     case_arms());
}

std::string zsh_completions() {
  return fmt::format(R"(#compdef tapsight
local names= command=
(( CURRENT > 2 )) && command=$words[2]
case $command in
{}esac
if [[ -n $command && $command != help && $PREFIX != -* ]]; then _files; else compadd -- ${{=names}}; fi)",
                     case_arms());
}

std::string fish_completions() {
  std::vector<std::string> lines;
  for (const Command* command : all_commands()) {
    lines.push_back(fmt::format("complete -c tapsight -f -n __fish_use_subcommand -a {} -d {}", command->name,
                                shell_word(command->summary)));
    for (const std::string& name : split(option_names(*command), ' ')) {
      lines.push_back(fmt::format("complete -c tapsight -n '__fish_seen_subcommand_from {}' {} {}", command->name,
                                  name[1] == '-' ? "-l" : "-s", name.substr(name[1] == '-' ? 2 : 1)));
    }
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace

std::optional<std::string> manual_named(std::string_view name) {
  for (const auto& [known, write] : {std::pair{"reference", &reference_page},
                                     {"man", &man_page},
                                     {"bash", &bash_completions},
                                     {"zsh", &zsh_completions},
                                     {"fish", &fish_completions}}) {
    if (name == known) {
      return write();
    }
  }
  return std::nullopt;
}

}  // namespace tapsight
