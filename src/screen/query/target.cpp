#include "screen/query/target.hpp"

#include <re2/re2.h>

#include <map>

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

bool looks_like_named_ref(std::string_view text) {
  const auto is_allowed = [](unsigned char c) {
    return c >= 0x80 || c == '_' || std::islower(c) != 0 || std::isdigit(c) != 0;
  };
  return std::ranges::all_of(text, is_allowed) && !without_digits(text).empty();
}

/// Parses appium-cli's spellings of a named ref or a CSS selector.
std::optional<Target> parse_appium_spelling(const std::string& spelling) {
  if (spelling.find_first_of(":#.[") == std::string::npos) {
    return std::nullopt;
  }
  static const RE2 name(R"((?:\[?ref|(?:native|web)-[\w-]+):([^\]\s]+)\]?)");
  static const std::string part =
      R"re((?:[.#][A-Za-z_][\w-]*|\[[A-Za-z][\w-]*(?:[~|^$*]?=(?:"[^"\\\n]*"|'[^'\\\n]*'|[A-Za-z_][\w-]*))?\]))re";
  static const RE2 selector(fmt::format(R"({0}+(?:(?: +| *> *)(?:[a-z][\w-]*{0}*|{0}+))*)", part));
  static const RE2 plain_id(R"(#[\w.-]+)");
  if (std::string text; RE2::FullMatch(spelling, name, &text) && looks_like_named_ref(text)) {
    return Target{.kind = Target::Kind::name, .text = text};
  }
  if (spelling.starts_with("css:") && spelling.size() > 4 && spelling[4] != ' ') {
    return Target{.kind = Target::Kind::css, .text = spelling.substr(4)};
  }
  if (RE2::FullMatch(spelling, selector) && !RE2::FullMatch(spelling, plain_id)) {
    return Target{.kind = Target::Kind::css, .text = spelling, .may_be_label = true};
  }
  return std::nullopt;
}

Result<Target> parse_prefixed(Target::Kind kind, std::string_view rest) {
  if (kind == Target::Kind::ref) {
    if (const auto ref = parse_count(rest.substr(rest.starts_with('@') ? 1 : 0))) {
      return Target{.kind = Target::Kind::ref, .number = *ref};
    }
    if (looks_like_named_ref(rest)) {
      return Target{.kind = Target::Kind::name, .text = std::string(rest)};
    }
    return fail(Code::usage, fmt::format("{} is not a ref's number or name", quote(rest)),
                "refs look like @7, ref=7 or ref=wifi_switch");
  }
  if (kind == Target::Kind::role) {
    const size_t colon = rest.find(':');
    Target target{.kind = Target::Kind::role};
    if (colon != std::string_view::npos) {
      target = TRY(make_target(Target::Kind::label, rest.substr(colon + 1)));
    }
    target.role = parse_role(rest.substr(0, colon));
    if (!target.role) {
      return fail(Code::usage, quote(rest.substr(0, colon)) + " is not a role",
                  "write it like role=Switch or role=Button:Save");
    }
    return target;
  }
  if (kind == Target::Kind::row) {
    if (auto row = parse_row(rest)) {
      return *std::move(row);
    }
    return fail(Code::usage, fmt::format("{} is not a row's number", quote(rest)), "rows look like row=3 or row=3@2");
  }
  return make_target(kind, rest);
}

/// Parses what an outline prints: `icon=trash`, `hint="Email"`, `value="5"` or `Button "Save"`.
std::optional<Target> parse_printed_part(std::string_view spelling) {
  static const RE2 attribute(R"((?s)(icon|hint|value)=(.*\S.*))");
  static const RE2 with_role(R"re(([A-Z][A-Za-z]+) (".+"))re");
  const std::string whole(spelling);
  std::string prefix;
  Target target{.may_be_label = true};
  if (RE2::FullMatch(whole, attribute, &prefix, &target.text)) {
    if (prefix != "hint") {
      target.kind = prefix == "icon" ? Target::Kind::icon : Target::Kind::value;
    }
    return target;
  }
  target.role = RE2::FullMatch(whole, with_role, &prefix, &target.text) ? parse_role(prefix) : std::nullopt;
  return target.role ? std::optional(target) : std::nullopt;
}

Result<Target> parse_single_target(std::string_view spelling) {
  using Kind = Target::Kind;
  static const std::map<std::string_view, Kind> kinds{
      {"ref=", Kind::ref}, {"row=", Kind::row},     {"id=", Kind::id},    {"text=", Kind::label},
      {"css=", Kind::css}, {"xpath=", Kind::xpath}, {"role=", Kind::role}};
  if (const auto prefix = kinds.find(spelling.substr(0, spelling.find('=') + 1)); prefix != kinds.end()) {
    return parse_prefixed(prefix->second, spelling.substr(prefix->first.size()));
  }
  if (std::optional<Target> target = parse_printed_part(spelling)) {
    return *std::move(target);
  }
  if (const auto ref = spelling.starts_with('@') ? parse_count(spelling.substr(1)) : std::nullopt) {
    return Target{.kind = Target::Kind::ref, .number = *ref};
  }
  if (std::optional<Target> target = parse_appium_spelling(std::string(spelling))) {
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
  label.may_be_named_ref = looks_like_named_ref(spelling);
  return label;
}

}  // namespace

std::optional<Length> parse_length(std::string_view text) {
  const bool pixels = text.ends_with("px");
  const auto amount = parse_number(text.substr(0, text.size() - (pixels ? 2 : 0)));
  return amount && std::abs(*amount) <= 1e6 ? std::optional(Length{*amount, pixels}) : std::nullopt;
}

std::optional<PointWithUnits> parse_point(std::string_view text) {
  const std::vector<std::string> parts = split(text, ',');
  const auto x = parse_length(parts.front());
  const auto y = parse_length(parts.back());
  if (parts.size() != 2 || !x || !y) {
    return std::nullopt;
  }
  const bool pixels = x->pixels || y->pixels;  // One suffix applies to both numbers: 540,1200px.
  return PointWithUnits{{x->amount, pixels}, {y->amount, pixels}};
}

Result<std::vector<FrameLimit>> parse_frame_limits(std::string_view text) {
  std::vector<FrameLimit> limits;
  for (const std::string& part : split(text, ',')) {
    const std::string key = part.substr(0, 5);
    const bool relative = part.ends_with('r');
    const bool is_known_key = key == "minX=" || key == "maxX=" || key == "minY=" || key == "maxY=";
    const size_t suffix_length = relative ? 1 : 0;
    const auto value = is_known_key ? parse_number(part.substr(5, part.size() - 5 - suffix_length)) : std::nullopt;
    if (!value || (relative && (*value < 0 || *value > 1))) {
      return fail(Code::usage, fmt::format("--frame cannot read {}", quote(part)),
                  "use minX, maxX, minY or maxY, with units or a fraction: --frame minY=0.7r,maxX=200");
    }
    limits.push_back({key.ends_with("X=") ? Axis::x : Axis::y, key.starts_with("max"), *value, relative});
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
  if (normalize_space(text).empty()) {
    return fail(Code::usage, "the target is empty", "name a ref (@7), a label, an id (id=login) or a point (120,300)");
  }
  if (kind == Target::Kind::label_regex || kind == Target::Kind::value_regex) {
    if (const RE2 pattern(std::string(text), RE2::Quiet); !pattern.ok()) {
      return fail(Code::usage, "bad pattern: " + escape(pattern.error()), "patterns use RE2's syntax");
    }
  }
  if (kind == Target::Kind::xpath) {
    TRY(check_xpath(std::string(text)));
  }
  return Target{.kind = kind, .spelling = std::string(text), .text = std::string(text)};
}

Result<Target> parse_target(std::string_view spelling) {
  constexpr std::string_view k_separator = " >> ";
  const auto parse_side = [](std::string_view text) {
    Result<Target> target = parse_single_target(text);
    const bool is_allowed = target && (target->kind == Target::Kind::label || target->kind == Target::Kind::id ||
                                       target->kind == Target::Kind::role || target->kind == Target::Kind::icon);
    return is_allowed ? target : make_target(Target::Kind::label, text);
  };
  const size_t separator = spelling.find(k_separator);
  const bool has_anchor = separator != std::string_view::npos && separator > 0 &&
                          separator + k_separator.size() < spelling.size() && !spelling.starts_with("css=") &&
                          !spelling.starts_with("xpath=");
  if (has_anchor && (spelling.starts_with("row=") || spelling.starts_with("ref="))) {
    return fail(Code::usage, "the part before >> names a row by one of its texts", "for example: 'Pears >> Delete'");
  }
  Target target;
  if (has_anchor) {
    target = TRY(parse_side(spelling.substr(separator + k_separator.size())));
    target.beside = {TRY(parse_side(spelling.substr(0, separator)))};
    target.may_be_named_ref = false;
  } else {
    target = TRY(parse_single_target(spelling));
  }
  target.spelling = spelling;
  return target;
}

}  // namespace tapsight
