#include "compat/aliases.hpp"

#include <map>

#include "base/text.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

const std::map<std::string, std::vector<Alias>>& aliases_by_tool() {
  static const auto tools = [] {
    std::map<std::string, std::vector<Alias>> all{{"shorthands", {{"hover", "TARGET", "web hover"}}}};
    all["sim-use"] = sim_use_aliases();  // An initializer list would copy them, on every start.
    all["appium-cli"] = appium_cli_aliases();
    return all;
  }();
  return tools;
}

std::vector<const Alias*> rows_named(const std::string& name) {
  std::vector<const Alias*> rows;
  for (const auto& [tool, aliases] : aliases_by_tool()) {
    for (const Alias& alias : aliases) {
      if (alias.name == name) {
        rows.push_back(&alias);
      }
    }
  }
  return rows;
}

Result<> apply_flag(const Flag& flag, Arguments& arguments) {
  const std::string name(flag.option.name);
  if (!arguments.has(name) || flag.handling == Flag::Handling::read) {
    return {};
  }
  if (flag.handling == Flag::Handling::refused) {
    return fail(Code::usage, fmt::format("{} cannot apply: {}", name, flag.text), "leave it out");
  }
  auto given = arguments.options.extract(name);
  if (flag.handling == Flag::Handling::renamed) {
    TRY(arguments.refuse({std::string(flag.text)}, "beside " + name));
    arguments.options[std::string(flag.text)] = std::move(given.mapped());
  } else if (flag.option.value == "TIME" && !parse_duration(given.mapped().at(0))) {
    return arguments.misuse(name + " takes a time");
  }
  return {};
}

std::string alias_line(const Alias& alias) {
  std::string line = fmt::format("{}{}{}", alias.name == "*" ? "(any command)" : alias.name,
                                 alias.synopsis.empty() ? "" : " ", alias.synopsis);
  line += alias.becomes.empty() || alias.becomes == alias.name ? "" : " -> " + alias.becomes;
  std::vector<std::string> flags;
  flags.reserve(alias.flags.size());
  for (const Flag& flag : alias.flags) {
    flags.push_back(fmt::format("{}{}{}", flag.option.name,
                                flag.handling == Flag::Handling::renamed   ? " -> "
                                : flag.handling == Flag::Handling::met     ? " (always so)"
                                : flag.handling == Flag::Handling::refused ? " (refused)"
                                                                           : "",
                                flag.handling == Flag::Handling::renamed ? flag.text : ""));
  }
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
  const std::optional<std::string> across = take(x);
  const std::optional<std::string> down = take(y);
  if (across.has_value() != down.has_value()) {
    return arguments.misuse(fmt::format("{} and {} go together", x, y));
  }
  return across && down ? std::optional(*across + "," + *down) : std::nullopt;
}

Result<double> Rewriting::take_number(const std::string& option, Range range) const {
  TRY(arguments.check(number_option(option, "", "", range)));
  return parse_number(take(option).value_or("")).value_or(range.usual);
}

void Rewriting::to_word(const std::string& option) const {
  if (const std::optional<std::string> value = take(option)) {
    arguments.words.push_back(*value);
  }
}

void Rewriting::to_option(const std::string& option, size_t kept) const {
  if (arguments.words.size() > kept && !arguments.has(option)) {
    set(option, arguments.words.back());
    arguments.words.pop_back();
  }
}

void Rewriting::in_milliseconds(const std::string& option) const {
  if (parse_number(arguments.text(option))) {
    set(option, arguments.text(option) + "ms");
  }
}

bool is_alias(const std::string& name) {
  return name != "*" && !rows_named(name).empty();
}

std::vector<const Alias*> aliases_for(const std::string& name) {
  std::vector<const Alias*> rows = name == "*" ? std::vector<const Alias*>() : rows_named(name);
  std::ranges::copy(rows_named("*"), std::back_inserter(rows));
  return rows;
}

Options alias_options(const std::vector<const Alias*>& rows) {
  Options options;
  for (const Alias* row : rows) {
    std::ranges::transform(row->flags, std::back_inserter(options), &Flag::option);
  }
  return options;
}

Result<> apply_aliases(Arguments& arguments, const std::vector<const Alias*>& rows, const PlatformSource& platform) {
  const std::string typed = arguments.command;
  Rewriting rewriting{arguments, rows[0]->becomes.empty() ? typed : rows[0]->becomes, platform};
  // The `*` rows are last in the list, but are applied first because they select the device.
  for (const Alias* row : std::vector(rows.rbegin(), rows.rend())) {
    for (const Flag& flag : row->flags) {
      TRY(apply_flag(flag, arguments));
    }
    TRY(row->rewrite ? row->rewrite(rewriting) : Result<>());
  }
  const std::vector<std::string> lead = split(rewriting.becomes, ' ');
  const Options known = joined({TRY(find_verb(lead[0]))->all_options(), common_options()});
  for (const auto& option : arguments.options) {
    if (std::ranges::count(known, option.first, &Option::name) == 0) {
      return arguments.misuse(fmt::format("{} does not apply to this {}", option.first, typed));
    }
  }
  arguments.command = lead[0];
  arguments.words.insert(arguments.words.begin(), lead.begin() + 1, lead.end());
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
    lines.push_back(alias_line(*rows_named(name)[0]));
  }
  return join(lines, "\n");
}

}  // namespace tapsight
