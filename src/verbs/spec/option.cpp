#include "verbs/spec/option.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/text.hpp"

namespace tapsight {
namespace {

std::string format_default(const Option& option) {
  const double value = option.range.default_value;
  if (option.type != Type::time) {
    return fmt::format("{:g}", value);
  }
  if (value >= 600'000) {
    return fmt::format("{:g}m", value / 60'000);
  }
  return value >= 1000 || value == 0 ? fmt::format("{:g}s", value / 1000) : fmt::format("{:g}ms", value);
}

}  // namespace

std::string Option::help_text() const {
  std::string text(help);
  if (const size_t placeholder = text.find("{}"); placeholder != std::string::npos) {
    text.replace(placeholder, 2, type == Type::choice ? join(choices, "|") : format_default(*this));
  }
  return text;
}

Option number_option(std::string_view name, std::string_view value, std::string_view help, Range range) {
  return {name, value, help, Type::number, range};
}

Option time_option(std::string_view name, std::string_view help, Millis default_value, Millis max) {
  const Range range{static_cast<double>(default_value.count()), 0, static_cast<double>(max.count())};
  return {name, "TIME", help, Type::time, range};
}

Option choice_option(std::string_view name, std::string_view value, std::string_view help,
                     std::vector<std::string> choices) {
  return {name, value, help, Type::choice, {}, std::move(choices)};
}

Option target_option(std::string_view name, std::string_view help) {
  return {name, "TARGET", help, Type::target};
}

Option repeated(Option option) {
  option.repeats = true;
  return option;
}

Option unlisted(Option option) {
  option.listed = false;
  return option;
}

Option omitted_from_history(Option option) {
  option.recorded = false;
  return option;
}

Options joined(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

const Option* option_named(const Options& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  return found == options.end() ? nullptr : &*found;
}

}  // namespace tapsight
