#include "verbs/common/targets.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr auto k_selector_flags = std::to_array<std::pair<const char*, Target::Kind>>({
    {"--id", Target::Kind::id},
    {"--label", Target::Kind::label},
    {"--label-contains", Target::Kind::label_contains},
    {"--label-regex", Target::Kind::label_regex},
    {"--value", Target::Kind::value},
    {"--value-contains", Target::Kind::value_contains},
    {"--value-regex", Target::Kind::value_regex},
});

Result<std::vector<Target>> targets_from_flags(const Arguments& arguments) {
  std::vector<Target> targets;
  for (const auto& [flag, kind] : k_selector_flags) {
    if (arguments.has(flag) && arguments.type_of(flag) == Type::selector) {
      targets.push_back(TRY(make_target(kind, arguments.text(flag))));
    }
  }
  std::vector<std::string> points = arguments.texts("--point");
  if (arguments.has("-x") || arguments.has("-y")) {
    points.push_back(arguments.text("-x") + "," + arguments.text("-y"));
  }
  for (const std::string& spelling : points) {
    const std::optional<PointWithUnits> point = parse_point(spelling);
    if (!point) {
      return arguments.misuse(quote(spelling) + " is not a point; write --point 120,300 or -x 120 -y 300");
    }
    targets.push_back({.kind = Target::Kind::point, .spelling = spelling, .point = *point});
  }
  return targets;
}

Result<> add_filters(const Arguments& arguments, Target& target) {
  if (target.kind == Target::Kind::ref || target.kind == Target::Kind::row || target.kind == Target::Kind::point) {
    return arguments.refuse({"--element-type", "--frame", "--container"}, "to a ref, a row or a point");
  }
  if (arguments.has("--element-type")) {
    target.role = parse_role(arguments.text("--element-type"));
    if (!target.role) {
      return arguments.misuse(quote(arguments.text("--element-type")) +
                              " is not a role; use one that ui prints, such as Button");
    }
  }
  target.container = arguments.text("--container");
  for (const std::string& text : arguments.texts("--frame")) {
    std::ranges::copy(TRY(parse_frame_limits(text)), std::back_inserter(target.limits));
  }
  return {};
}

}  // namespace

Options target_options() {
  Options options = {{"--point", "X,Y", "", Type::selector},
                     {"-x", "X", "", Type::selector},
                     {"-y", "Y", "", Type::selector},
                     {"--element-type", "ROLE"},
                     {"--container", "TEXT"},
                     {"--match-all"},
                     repeated({"--frame", "LIMITS"})};
  for (const auto& [flag, kind] : k_selector_flags) {
    options.push_back({flag, "TEXT", "", Type::selector});
  }
  return options;
}

Result<std::optional<Target>> take_optional_target(Arguments& arguments) {
  std::vector<Target> targets = TRY(targets_from_flags(arguments));
  if (arguments.has("--match-all") && targets.size() > 1 && targets.back().kind != Target::Kind::point) {
    targets[0].also.assign(targets.begin() + 1, targets.end());
  } else if (targets.size() > 1) {
    return arguments.misuse("the target is named in more than one way");
  }
  if (targets.empty() && !arguments.words.empty()) {
    targets.push_back(TRY(parse_target(arguments.take_word().value_or(""))));
  }
  if (targets.empty()) {
    TRY(arguments.refuse({"--element-type", "--frame", "--container"}, "without a target"));
    return std::nullopt;
  }
  TRY(add_filters(arguments, targets[0]));
  return std::move(targets[0]);
}

Result<Target> take_target(Arguments& arguments) {
  std::optional<Target> target = TRY(take_optional_target(arguments));
  if (!target) {
    return fail(Code::usage, fmt::format("{} needs a target", arguments.command),
                "a shell drops an unquoted #3 or #login: quote it ('#3'), or write row=3 or id=login. See tapsight "
                "help targets");
  }
  return *std::move(target);
}

Result<std::optional<Target>> target_in_option(const Arguments& arguments, const std::string& option) {
  return arguments.has(option) ? std::optional(TRY(parse_target(arguments.text(option)))) : std::nullopt;
}

Result<std::optional<Rect>> read_region(const Arguments& arguments) {
  if (!arguments.has("--region")) {
    return std::nullopt;
  }
  std::string text = arguments.text("--region");
  std::ranges::replace(text, ' ', ',');
  std::ranges::replace(text, 'x', ',');
  std::vector<double> numbers;
  for (const std::string& part : split(text, ',')) {
    numbers.push_back(parse_number(part).value_or(-1));
  }
  if (numbers.size() != 4 || std::ranges::min(numbers) < 0) {
    return arguments.misuse("--region takes X,Y,WIDTHxHEIGHT, such as 0,100,200x150");
  }
  return Rect{numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace tapsight
