#include <re2/re2.h>

#include <set>

#include "base/text.hpp"
#include "command_line/help.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

/// Formats each command, then each topic. `section` formats a heading, and `page` formats a name and its help.
template <typename Section, typename Page>
std::string format_all_pages(Section section, Page page) {
  std::string text;
  std::optional<Family> family;
  for (const Verb& verb : all_verbs()) {
    text += family == verb.family ? "" : section(family_name(verb.family));
    family = verb.family;
    text += page(verb.name, verb_help(verb, false));
  }
  text += section("Topics");
  for (const char* topic : {"targets", "errors", "settings", "app-protocol"}) {
    text += page(topic, help_text(topic).value_or(""));
  }
  return text;
}

std::string reference_page() {
  return "# Commands\n\nEvery command also takes `--device ID`, `--json` and `--help`. `make format` writes this page "
         "from the verbs' own descriptions." +
         format_all_pages([](std::string_view name) { return fmt::format("\n\n## {}", name); },
                          [](std::string_view name, const std::string& help) {
                            return fmt::format("\n\n### {}\n\n```text\n{}\n```", name, help);
                          });
}

std::string escape_roff(std::string text) {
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
             version_text(), escape_roff(help_text("").value_or(""))) +
         format_all_pages([](std::string_view name) { return fmt::format("\n.SH {}", name); },
                          [](std::string_view name, const std::string& help) {
                            return fmt::format("\n.SS {}\n.nf\n{}\n.fi", escape_roff(std::string(name)),
                                               escape_roff(help));
                          });
}

std::string option_names(const Verb& verb) {
  std::set<std::string_view> names = {"--help"};
  for (const Option& option : joined({verb.all_options(), common_options()})) {
    if (option.listed) {
      names.insert(option.name);
    }
  }
  return join(names, " ");
}

/// The arms of a bash or zsh `case` on the command, each of which sets `names` to the possible completions.
std::string case_arms() {
  std::string arms;
  std::string names = "help";
  for (const Verb& verb : all_verbs()) {
    arms += fmt::format("    {}) names='{}' ;;\n", verb.name, option_names(verb));
    names += fmt::format(" {}", verb.name);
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
  for (const Verb& verb : all_verbs()) {
    lines.push_back(fmt::format("complete -c tapsight -f -n __fish_use_subcommand -a {} -d {}", verb.name,
                                shell_quote(verb.summary)));
    for (const std::string& name : split(option_names(verb), ' ')) {
      const std::string flag = name.starts_with("--") ? "-l " + name.substr(2) : "-s " + name.substr(1);
      lines.push_back(fmt::format("complete -c tapsight -n '__fish_seen_subcommand_from {}' {}", verb.name, flag));
    }
  }
  return join(lines, "\n");
}

}  // namespace

std::optional<std::string> manual_named(std::string_view name) {
  for (const auto& [manual, render] : {std::pair{"reference", &reference_page},
                                       {"man", &man_page},
                                       {"bash", &bash_completions},
                                       {"zsh", &zsh_completions},
                                       {"fish", &fish_completions}}) {
    if (name == manual) {
      return render();
    }
  }
  return std::nullopt;
}

}  // namespace tapsight
