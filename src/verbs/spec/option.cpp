#include "verbs/spec/option.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/text.hpp"

namespace tapsight {

std::string Option::help_text() const {
  const double usual = range.usual;
  const std::string shown = type == Type::choice          ? join(choices, "|")
                            : type != Type::time          ? fmt::format("{:g}", usual)
                            : usual >= 600'000            ? fmt::format("{:g}m", usual / 60'000)
                            : usual >= 1000 || usual == 0 ? fmt::format("{:g}s", usual / 1000)
                                                          : fmt::format("{:g}ms", usual);
  std::string text(help);
  const size_t place = text.find("{}");
  return place == std::string::npos ? text : text.replace(place, 2, shown);
}

Option number_option(std::string_view name, std::string_view value, std::string_view help, Range range) {
  return {name, value, help, Type::number, range};
}

Option time_option(std::string_view name, std::string_view help, Millis usual, Millis most) {
  return {name, "TIME", help, Type::time, {static_cast<double>(usual.count()), 0, static_cast<double>(most.count())}};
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

Option unrecorded(Option option) {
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
