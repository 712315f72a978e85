#include "command_line/parse.hpp"

#include <set>

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_escaped_dash = "\x01-";

std::vector<std::string> unescape_dashes(std::vector<std::string> words) {
  for (std::string& word : words) {
    word.erase(0, word.starts_with(k_escaped_dash) ? 1 : 0);
  }
  return words;
}

/// Whether the word is an option that every command accepts and that is followed by a value, such as `--device`.
bool takes_value(const std::string& word) {
  static const Options options = joined({common_options(), alias_options(aliases_for("*"))});
  const Option* option = option_named(options, word);
  return option != nullptr && !option->value.empty();
}

/// Removes and returns the first word that is neither an option nor an option's value.
std::string take_command_name(std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size(); i += takes_value(words[i]) ? 2 : 1) {
    if (!words[i].starts_with('-')) {
      std::string name = std::move(words[i]);
      words.erase(words.begin() + static_cast<ptrdiff_t>(i));
      return name;
    }
  }
  return {};
}

Failure unknown_option(const Arguments& arguments, const Verb& verb, const Options& options,
                       const std::vector<std::string>& unknown_words) {
  const std::string word = unknown_words.empty() ? "" : split(unknown_words[0], '=')[0];
  const std::string suggestion = nearest_word(word, item_names(options));
  if (std::ranges::count(verb.words, Type::secret, &Word::type) > 0) {
    // The word may be a password, so the error does not repeat it.
    return fail(Code::usage, fmt::format("{} got an option that it does not have", arguments.command),
                suggestion.empty() ? "put -- before text that starts with a dash" : "did you mean " + suggestion);
  }
  return fail(Code::usage, fmt::format("{} has no option {}", arguments.command, escape(word)),
              suggestion.empty() ? fmt::format("tapsight {} --help", arguments.command) : "did you mean " + suggestion);
}

/// Parses `words` into the options and the words of `arguments`. Of two `options` with one name, the first is used.
Result<> read_options(const Verb& verb, Options options, std::vector<std::string> words, Arguments& arguments) {
  std::set<std::string_view> names;
  std::erase_if(options, [&](const Option& option) { return !names.insert(option.name).second; });
  CLI::App parser;
  parser.set_help_flag();
  parser.option_defaults()->configurable(false);  // Otherwise CLI11 treats -x and --x as the same name.
  std::vector<CLI::Option*> cli_options;
  for (const Option& option : options) {
    const std::string name(option.name);
    const auto policy = option.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw;
    cli_options.push_back(option.value.empty() ? parser.add_flag(name)->disable_flag_override()
                                               : parser.add_option(name)->multi_option_policy(policy));
  }
  // Each word gets its own positional, since a positional that takes a list would split "[a,b]" at the comma.
  std::vector<CLI::Option*> positionals;
  positionals.reserve(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    positionals.push_back(parser.add_option(fmt::format("word{}", i)));
  }
  try {
    std::ranges::reverse(words);
    parser.parse(words);
  } catch (const CLI::ExtrasError&) {
    return unknown_option(arguments, verb, options, parser.remaining());
  } catch (const CLI::ParseError& error) {
    return arguments.misuse(escape(error.what()));
  }
  for (size_t i = 0; i < options.size(); ++i) {
    if (cli_options[i]->count() > 0) {
      arguments.options[std::string(options[i].name)] =
          options[i].value.empty() ? std::vector<std::string>() : unescape_dashes(cli_options[i]->results());
    }
  }
  for (const CLI::Option* positional : positionals) {
    std::ranges::copy(unescape_dashes(positional->results()), std::back_inserter(arguments.words));
  }
  return {};
}

}  // namespace

std::string as_literal_word(const std::string& word) {
  return word.starts_with('-') ? k_escaped_dash[0] + word : word;
}

bool has_flag(const std::vector<std::string>& words, std::string_view flag) {
  const auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, flag) != end;
}

Result<Arguments> parse_command_line(std::vector<std::string> words, const PlatformSource& platform) {
  if (std::ranges::any_of(words, [](const std::string& word) { return first_invalid_byte(word).has_value(); })) {
    return fail(Code::usage, "an argument is not UTF-8 text", "set the terminal to UTF-8");
  }
  Arguments arguments{.command = take_command_name(words)};
  if (std::vector<std::string> rest = words; apply_platform_prefix(arguments, take_command_name(rest))) {
    words = std::move(rest);
  }
  const bool wants_help = has_flag(words, "--help") || has_flag(words, "-h");
  if (arguments.command == "help" || wants_help) {
    return Arguments{"help", {arguments.command == "help" ? take_command_name(words) : arguments.command}};
  }
  if (arguments.command.empty()) {
    if (words.empty() || has_flag(words, "--version")) {
      return Arguments{words.empty() ? "help" : "version", {""}};
    }
    return fail(Code::usage, "no command was given", "tapsight --help");
  }
  const std::vector<const Alias*> aliases = aliases_for(arguments.command);
  const Verb& verb =
      *TRY(find_verb(aliases[0]->becomes.empty() ? arguments.command : split(aliases[0]->becomes, ' ')[0]));
  TRY(read_options(verb, joined({alias_options(aliases), verb.all_options(), common_options()}), std::move(words),
                   arguments));
  TRY(apply_aliases(arguments, aliases, platform));
  TRY(resolve(arguments));
  return arguments;
}

}  // namespace tapsight
