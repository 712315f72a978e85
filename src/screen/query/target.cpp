#include "screen/query/target.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/render/page_source.hpp"

namespace tapsight {
namespace {

std::optional<int> parse_count(std::string_view text) {
  const bool digits =
      !text.empty() && text.size() <= 9 && text.find_first_not_of("0123456789") == std::string_view::npos;
  return digits ? std::optional(std::stoi(std::string(text))) : std::nullopt;
}

std::optional<Target> parse_row(std::string_view text) {
  const size_t at = text.find('@');
  const auto row = parse_count(text.substr(0, at));
  const auto list = at == std::string_view::npos ? 1 : parse_count(text.substr(at + 1));
  return row && list ? std::optional(Target{.kind = Target::Kind::row, .number = *row, .list = *list}) : std::nullopt;
}

bool is_name_shaped(std::string_view text) {
  const auto fits = [](unsigned char c) {
    return c >= 0x80 || c == '_' || std::islower(c) != 0 || std::isdigit(c) != 0;
  };
  return std::ranges::all_of(text, fits) && !without_digits(text).empty();
}

/// What appium-cli takes for a ref or a selector. Each could also be a label.
std::optional<Target> parse_appium_shape(const std::string& spelling) {
  if (spelling.find_first_of(":#.[") == std::string::npos) {
    return std::nullopt;
  }
  static const RE2 name(R"((?:\[?ref|(?:native|web)-[\w-]+):([^\]\s]+)\]?)");
  static const std::string part =
      R"re((?:[.#][A-Za-z_][\w-]*|\[[A-Za-z][\w-]*(?:[~|^$*]?=(?:"[^"\\\n]*"|'[^'\\\n]*'|[A-Za-z_][\w-]*))?\]))re";
  static const RE2 selector(fmt::format(R"({0}+(?:(?: +| *> *)(?:[a-z][\w-]*{0}*|{0}+))*)", part));
  static const RE2 lone_id(R"(#[\w.-]+)");
  if (std::string text; RE2::FullMatch(spelling, name, &text) && is_name_shaped(text)) {
    return Target{.kind = Target::Kind::name, .text = text};
  }
  if (spelling.starts_with("css:") && spelling.size() > 4 && spelling[4] != ' ') {
    return Target{.kind = Target::Kind::css, .text = spelling.substr(4)};
  }
  if (RE2::FullMatch(spelling, selector) && !RE2::FullMatch(spelling, lone_id)) {
    return Target{.kind = Target::Kind::css, .text = spelling, .may_be_label = true};
  }
  return std::nullopt;
}

Result<Target> parse_prefixed(std::string_view prefix, std::string_view rest) {
  if (prefix == "ref") {
    if (const auto ref = parse_count(rest.substr(rest.starts_with('@') ? 1 : 0))) {
      return Target{.kind = Target::Kind::ref, .number = *ref};
    }
    if (is_name_shaped(rest)) {
      return Target{.kind = Target::Kind::name, .text = std::string(rest)};
    }
    return fail(Code::usage, fmt::format("{} is not a ref's number or name", quote(rest)),
                "refs look like @7, ref=7 or ref=wifi_switch");
  }
  if (prefix == "role") {
    const size_t colon = rest.find(':');
    Target target = colon == std::string_view::npos ? Target{.kind = Target::Kind::role}
                                                    : TRY(make_target(Target::Kind::label, rest.substr(colon + 1)));
    target.role = role_named(rest.substr(0, colon));
    return target.role ? Result<Target>(target)
                       : fail(Code::usage, quote(rest.substr(0, colon)) + " is not a role",
                              "write it like role=Switch or role=Button:Save");
  }
  if (prefix == "row") {
    if (auto row = parse_row(rest)) {
      return *std::move(row);
    }
    return fail(Code::usage, fmt::format("{} is not a row's number", quote(rest)), "rows look like row=3 or row=3@2");
  }
  return make_target(prefix == "id"      ? Target::Kind::id
                     : prefix == "css"   ? Target::Kind::css
                     : prefix == "xpath" ? Target::Kind::xpath
                                         : Target::Kind::label,
                     rest);
}

/// The pieces of an outline's line: `icon=trash`, `hint="Email"`, `value="5"` and `Button "Save"`. Each could also be a
/// label.
std::optional<Target> parse_printed_part(std::string_view spelling) {
  static const RE2 named(R"((?s)(icon|hint|value)=(.*\S.*))");
  static const RE2 with_role(R"re(([A-Z][A-Za-z]+) (".+"))re");
  const std::string whole(spelling);
  std::string head;
  Target target{.may_be_label = true};
  if (RE2::FullMatch(whole, named, &head, &target.text)) {
    target.kind = head == "icon" ? Target::Kind::icon : head == "value" ? Target::Kind::value : Target::Kind::label;
    return target;
  }
  target.role = RE2::FullMatch(whole, with_role, &head, &target.text) ? role_named(head) : std::nullopt;
  return target.role ? std::optional(target) : std::nullopt;
}

Result<Target> parse_shape(std::string_view spelling) {
  const size_t equals = spelling.find('=');
  const std::string_view prefix = equals == std::string_view::npos ? "" : spelling.substr(0, equals);
  if (prefix == "ref" || prefix == "row" || prefix == "id" || prefix == "text" || prefix == "css" ||
      prefix == "xpath" || prefix == "role") {
    return parse_prefixed(prefix, spelling.substr(equals + 1));
  }
  if (std::optional<Target> target = parse_printed_part(spelling)) {
    return *std::move(target);
  }
  if (const auto ref = spelling.starts_with('@') ? parse_count(spelling.substr(1)) : std::nullopt) {
    return Target{.kind = Target::Kind::ref, .number = *ref};
  }
  if (std::optional<Target> target = parse_appium_shape(std::string(spelling))) {
    return *std::move(target);
  }
  if (spelling.size() > 1 && spelling.starts_with('#')) {
    return parse_row(spelling.substr(1))
        .value_or(Target{.kind = Target::Kind::id, .text = std::string(spelling.substr(1)), .may_be_label = true});
  }
  if (const auto point = parse_point(spelling)) {
    return Target{.kind = Target::Kind::point, .point = *point, .may_be_label = true};
  }
  Target label = TRY(make_target(Target::Kind::label, spelling));
  label.may_be_name = is_name_shaped(spelling);
  return label;
}

}  // namespace

std::optional<Length> parse_length(std::string_view text) {
  const bool pixels = text.ends_with("px");
  const auto amount = parse_number(text.substr(0, text.size() - (pixels ? 2 : 0)));
  return amount && std::abs(*amount) <= 1e6 ? std::optional(Length{*amount, pixels}) : std::nullopt;
}

std::optional<TypedPoint> parse_point(std::string_view text) {
  const std::vector<std::string> parts = split(text, ',');
  const auto x = parse_length(parts.front());
  const auto y = parse_length(parts.back());
  if (parts.size() != 2 || !x || !y) {
    return std::nullopt;
  }
  const bool pixels = x->pixels || y->pixels;  // One suffix serves both: 540,1200px.
  return TypedPoint{{x->amount, pixels}, {y->amount, pixels}};
}

Result<std::vector<FrameLimit>> parse_frame_limits(std::string_view text) {
  std::vector<FrameLimit> limits;
  for (const std::string& part : split(text, ',')) {
    const std::string key = part.substr(0, 5);
    const bool relative = part.ends_with('r');
    const bool known = key == "minX=" || key == "maxX=" || key == "minY=" || key == "maxY=";
    const auto value = known ? parse_number(part.substr(5, part.size() - (relative ? 6 : 5))) : std::nullopt;
    if (!value || (relative && (*value < 0 || *value > 1))) {
      return fail(Code::usage, fmt::format("--frame cannot read {}", quote(part)),
                  "use minX, maxX, minY or maxY, with units or a share: --frame minY=0.7r,maxX=200");
    }
    limits.push_back({key[3] == 'X' ? Axis::x : Axis::y, key[1] == 'a', *value, relative});
  }
  return limits;
}

std::string Target::name() const {
  if (!beside.empty()) {
    return quote(cut(spelling, 120));
  }
  switch (kind) {
    case Kind::label:
      return quote(cut(text, 60));
    case Kind::label_contains:
    case Kind::label_regex:
      return "a label matching " + quote(text);
    case Kind::value:
    case Kind::value_contains:
    case Kind::value_regex:
      return "a value matching " + quote(text);
    case Kind::id:
      return "#" + escape(text);
    default:
      return escape(spelling);
  }
}

Result<Target> make_target(Target::Kind kind, std::string_view text) {
  if (squash(text).empty()) {
    return fail(Code::usage, "the target is empty", "name a ref (@7), a label, an id (id=login) or a point (120,300)");
  }
  if (kind == Target::Kind::label_regex || kind == Target::Kind::value_regex) {
    if (const RE2 pattern(std::string(text), RE2::Quiet); !pattern.ok()) {
      return fail(Code::usage, "bad pattern: " + escape(pattern.error()), "patterns use RE2's syntax");
    }
  }
  TRY(kind == Target::Kind::xpath ? check_xpath(std::string(text)) : Result<>());
  return Target{.kind = kind, .spelling = std::string(text), .text = std::string(text)};
}

Result<Target> parse_target(std::string_view spelling) {
  constexpr std::string_view k_beside = " >> ";
  const auto side = [](std::string_view text) {
    Result<Target> target = parse_shape(text);
    const bool fits = target && (target->kind == Target::Kind::label || target->kind == Target::Kind::id ||
                                 target->kind == Target::Kind::role || target->kind == Target::Kind::icon);
    return fits ? target : make_target(Target::Kind::label, text);
  };
  const size_t gap = spelling.find(k_beside);
  const bool pair = gap != std::string_view::npos && gap > 0 && gap + k_beside.size() < spelling.size() &&
                    !spelling.starts_with("css=") && !spelling.starts_with("xpath=");
  if (pair && (spelling.starts_with("row=") || spelling.starts_with("ref="))) {
    return fail(Code::usage, "the part before >> names a row by one of its texts", "for example: 'Pears >> Delete'");
  }
  Target target = TRY(pair ? side(spelling.substr(gap + k_beside.size())) : parse_shape(spelling));
  if (pair) {
    target.beside = {TRY(side(spelling.substr(0, gap)))};
    target.may_be_name = false;
  }
  target.spelling = spelling;
  return target;
}

}  // namespace tapsight
