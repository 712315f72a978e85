#include "verbs/spec/arguments.hpp"

#include "base/geometry.hpp"
#include "base/text.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

/// The verb's declaration of an option. For an undeclared option it is blank, so the default is 0.
const Option& declaration_of(const Verb& verb, const std::string& name) {
  static const Option none;
  const Option* option = option_named(verb.options, name);
  return option == nullptr ? none : *option;
}

}  // namespace

std::vector<std::string> Arguments::texts(const std::string& option) const {
  const auto found = options.find(option);
  return found == options.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(const std::string& option) const {
  const std::vector<std::string> values = texts(option);
  return values.empty() ? "" : values.back();
}

std::optional<double> Arguments::given_number(const std::string& option) const {
  return parse_number(text(option));
}

std::optional<Millis> Arguments::given_time(const std::string& option) const {
  return parse_duration(text(option));
}

double Arguments::number(const std::string& option) const {
  return given_number(option).value_or(declaration_of(*verb, option).range.default_value);
}

int Arguments::integer(const std::string& option) const {
  return rounded(number(option));
}

Millis Arguments::time(const std::string& option) const {
  return given_time(option).value_or(Millis(std::llround(declaration_of(*verb, option).range.default_value)));
}

size_t Arguments::choice(const std::string& option) const {
  const std::vector<std::string>& choices = declaration_of(*verb, option).choices;
  return has(option) ? std::ranges::find(choices, text(option)) - choices.begin() : 0;
}

Result<> Arguments::check(const Option& option) const {
  const std::string name(option.name);
  const Range& range = option.range;
  if (!has(name)) {
    return {};
  }
  if (option.type == Type::choice) {
    for (const std::string& value : texts(name)) {
      TRY(Arguments{command, {value}}.require_choice("a value for " + name, option.choices));
    }
  }
  if (option.type == Type::number && !(given_number(name) >= range.min && given_number(name) <= range.max)) {
    return misuse(
        fmt::format("{} takes a number from {} to {}, not {}", name, range.min, range.max, quote(text(name))));
  }
  if (option.type == Type::time && given_time(name).value_or(Millis::max()) > Millis(std::llround(range.max))) {
    return misuse(fmt::format("{} takes a time of up to {:g}s, such as 300ms or 2s, not {}", name, range.max / 1000,
                              quote(text(name))));
  }
  return {};
}

Type Arguments::type_of(const std::string& option) const {
  return declaration_of(*verb, option).type;
}

Type Arguments::type_of_word(size_t index) const {
  // A selector option such as --id replaces the first word, so the other words move up by one.
  if (std::ranges::any_of(options, [&](const auto& option) { return type_of(option.first) == Type::selector; })) {
    ++index;
  }
  return verb->words.empty() ? Type::text : verb->words[std::min(index, verb->words.size() - 1)].type;
}

std::optional<std::string> Arguments::take_word() {
  if (words.empty()) {
    return std::nullopt;
  }
  std::string word = std::move(words.front());
  words.erase(words.begin());
  return word;
}

Result<std::string> Arguments::require_word(std::string_view what) {
  std::optional<std::string> word = take_word();
  return word ? Result<std::string>(*std::move(word)) : misuse(fmt::format("{} needs {}", command, what));
}

Result<size_t> Arguments::require_choice(std::string_view what, const std::vector<std::string>& choices) {
  const std::optional<std::string> word = take_word();
  const auto found = std::ranges::find(choices, word.value_or(""));
  if (found == choices.end()) {
    return misuse(fmt::format("{} needs {} ({}){}", command, what, fmt::join(choices, ", "),
                              word ? ", not " + quote(*word) : ""));
  }
  return found - choices.begin();
}

Result<> Arguments::expect_no_words() const {
  if (words.empty()) {
    return {};
  }
  // The words are not repeated, since they may be part of a password.
  const char* noun = words.size() == 1 ? "word" : "words";
  const char* advice = parse_number(words[0]) ? "write a point as 120,300, and quote text that has spaces"
                                              : "put quotes around text that has spaces";
  return fail(Code::usage, fmt::format("{} got {} more {} than it takes", command, words.size(), noun),
              fmt::format("{}; see tapsight {} --help", advice, command));
}

Result<> Arguments::refuse(const std::vector<std::string>& unwanted, std::string_view where) const {
  for (const std::string& option : unwanted) {
    if (has(option)) {
      return misuse(fmt::format("{} does not apply {}", option, where));
    }
  }
  return {};
}

Result<> Arguments::refuse_with(const std::string& option, const std::vector<std::string>& conflicting) const {
  return has(option) ? refuse(conflicting, "together with " + option) : Result<>();
}

Failure Arguments::misuse(std::string message) const {
  return fail(Code::usage, std::move(message), fmt::format("tapsight {} --help", command));
}

}  // namespace tapsight
