#include "compat/aliases.hpp"

#include <map>

#include "base/text.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

const std::map<std::string, std::vector<Alias>>& aliases_by_tool() {
  static const auto tools = [] {
    std::map<std::string, std::vector<Alias>> all;
    all["shorthands"] = {{"hover", "TARGET", "web hover"}, {"open", "", "open", {ignored("--play-animations")}}};
    all["sim-use"] = sim_use_aliases();  // An initializer list would copy them, on every start.
    all["appium-cli"] = appium_cli_aliases();
    all["maestro"] = maestro_aliases();
    return all;
  }();
  return tools;
}

std::vector<const Alias*> aliases_named(const std::string& name) {
  std::vector<const Alias*> found;
  for (const auto& [tool, aliases] : aliases_by_tool()) {
    for (const Alias& alias : aliases) {
      if (alias.name == name) {
        found.push_back(&alias);
      }
    }
  }
  return found;
}

Result<> apply_flag(const Flag& flag, Arguments& arguments) {
  const std::string name(flag.option.name);
  if (!arguments.has(name) || flag.handling == Flag::Handling::custom) {
    return {};
  }
  if (flag.handling == Flag::Handling::refused) {
    return fail(Code::usage, fmt::format("{} cannot apply: {}", name, flag.text), "leave it out");
  }
  auto removed = arguments.options.extract(name);
  if (flag.handling == Flag::Handling::renamed) {
    TRY(arguments.refuse({std::string(flag.text)}, "together with " + name));
    arguments.options[std::string(flag.text)] = std::move(removed.mapped());
  } else if (flag.handling == Flag::Handling::as_word) {
    arguments.words.push_back(removed.mapped().at(0));
  } else if (flag.option.value == "TIME" && !parse_duration(removed.mapped().at(0))) {
    return arguments.misuse(name + " takes a time");
  }
  return {};
}

std::string describe_flag(const Flag& flag) {
  static constexpr std::array k_notes = {" -> ", "", " (always so)", " (refused)", ""};  // In the order of `Handling`.
  return fmt::format("{}{}{}", flag.option.name, k_notes.at(static_cast<size_t>(flag.handling)),
                     flag.handling == Flag::Handling::renamed ? flag.text : "");
}

std::string alias_line(const Alias& alias) {
  std::string line = alias.name == "*" ? "(any command)" : alias.name;
  line += alias.synopsis.empty() ? "" : fmt::format(" {}", alias.synopsis);
  line += alias.becomes.empty() || alias.becomes == alias.name ? "" : " -> " + alias.becomes;
  std::vector<std::string> flags;
  std::ranges::transform(alias.flags, std::back_inserter(flags), describe_flag);
  return flags.empty() ? line : fmt::format("{}\n    {}", line, fmt::join(flags, ", "));
}

}  // namespace

std::optional<std::string> Rewriting::take(const std::string& option) const {
  std::optional<std::string> value = arguments.has(option) ? std::optional(arguments.text(option)) : std::nullopt;
  arguments.options.erase(option);
  return value;
}

void Rewriting::set(const std::string& option, std::optional<std::string> value) const {
  arguments.options[option] = value ? std::vector{*std::move(value)} : std::vector<std::string>();
}

Result<std::optional<std::string>> Rewriting::take_point(const std::string& x, const std::string& y) const {
  const std::optional<std::string> x_value = take(x);
  const std::optional<std::string> y_value = take(y);
  if (x_value.has_value() != y_value.has_value()) {
    return arguments.misuse(fmt::format("{} and {} go together", x, y));
  }
  return x_value && y_value ? std::optional(*x_value + "," + *y_value) : std::nullopt;
}

Result<double> Rewriting::take_number(const std::string& option, Range range) const {
  TRY(arguments.check(number_option(option, "", "", range)));
  return parse_number(take(option).value_or("")).value_or(range.default_value);
}

void Rewriting::move_to_word(const std::string& option) const {
  if (const std::optional<std::string> value = take(option)) {
    arguments.words.push_back(*value);
  }
}

Result<> Rewriting::move_point_to_word(const std::string& x, const std::string& y) const {
  if (const std::optional<std::string> point = TRY(take_point(x, y))) {
    arguments.words.push_back(*point);
  }
  return {};
}

void Rewriting::move_to_option(const std::string& option, size_t words_to_keep) const {
  if (arguments.words.size() > words_to_keep && !arguments.has(option)) {
    set(option, arguments.words.back());
    arguments.words.pop_back();
  }
}

bool is_alias(const std::string& name) {
  return name != "*" && !aliases_named(name).empty();
}

bool apply_platform_prefix(Arguments& arguments, const std::string& next_word) {
  const std::string platform = arguments.command;
  if ((platform != "android" && platform != "ios") || next_word.empty()) {
    return false;
  }
  const std::vector<const Alias*> aliases = aliases_named(platform + " " + next_word);
  if (aliases.empty() && !is_alias(next_word) && !find_verb(next_word)) {
    return false;
  }
  arguments.command = aliases.empty() ? next_word : aliases[0]->name;
  if (aliases.empty() || !aliases[0]->becomes.starts_with(platform)) {
    arguments.options["--platform"] = {platform};
  }
  return true;
}

std::vector<const Alias*> aliases_for(const std::string& name) {
  std::vector<const Alias*> aliases = name == "*" ? std::vector<const Alias*>() : aliases_named(name);
  std::ranges::copy(aliases_named("*"), std::back_inserter(aliases));
  return aliases;
}

Options alias_options(const std::vector<const Alias*>& aliases) {
  Options options;
  for (const Alias* alias : aliases) {
    std::ranges::transform(alias->flags, std::back_inserter(options), &Flag::option);
  }
  return options;
}

Result<> apply_aliases(Arguments& arguments, const std::vector<const Alias*>& aliases, const PlatformSource& platform) {
  const std::string original_command = arguments.command;
  Rewriting rewriting{arguments, aliases[0]->becomes.empty() ? original_command : aliases[0]->becomes, platform};
  // The `*` aliases are last in the list, but are applied first because they select the device.
  for (const Alias* alias : std::vector(aliases.rbegin(), aliases.rend())) {
    for (const Flag& flag : alias->flags) {
      TRY(apply_flag(flag, arguments));
    }
    if (alias->rewrite) {
      TRY(alias->rewrite(rewriting));
    }
  }
  const std::vector<std::string> new_words = split(rewriting.becomes, ' ');
  const Options verb_options = joined({TRY(find_verb(new_words[0]))->all_options(), common_options()});
  for (const auto& option : arguments.options) {
    if (std::ranges::count(verb_options, option.first, &Option::name) == 0) {
      return arguments.misuse(fmt::format("{} does not apply to this {}", option.first, original_command));
    }
  }
  arguments.command = new_words[0];
  arguments.words.insert(arguments.words.begin(), new_words.begin() + 1, new_words.end());
  return {};
}

std::string alias_help(const std::string& name) {
  std::vector<std::string> lines;
  if (const auto tool = aliases_by_tool().find(name); tool != aliases_by_tool().end()) {
    lines.push_back(
        fmt::format("{}'s commands work as they are. Those that tapsight spells the same way are not listed.\n"
                    "Lengths are in the outline's units; write 540px for device pixels.\n",
                    name));
    std::ranges::transform(tool->second, std::back_inserter(lines), alias_line);
  } else if (is_alias(name)) {
    lines.push_back(alias_line(*aliases_named(name)[0]));
  }
  return join(lines, "\n");
}

}  // namespace tapsight
