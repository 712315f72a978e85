#include "commands/arguments.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"

namespace tapsight {

std::vector<std::string> Arguments::texts(const std::string& option) const {
  const auto found = options.find(option);
  return found == options.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(const std::string& option) const {
  const std::vector<std::string> values = texts(option);
  return values.empty() ? "" : values.back();
}

Result<double> Arguments::number(const std::string& option, double fallback, double least, double most) const {
  const std::optional<double> value = has(option) ? parse_number(text(option)) : fallback;
  if (!value || (has(option) && (*value < least || *value > most))) {
    return misuse(fmt::format("{} takes a number from {} to {}, not {}", option, least, most, quote(text(option))));
  }
  return *value;
}

Result<Millis> Arguments::duration(const std::string& option, Millis fallback, Millis most) const {
  const std::optional<Millis> value = has(option) ? parse_duration(text(option)) : fallback;
  if (!value || *value > most) {
    return misuse(fmt::format("{} takes a time of up to {:g}s, such as 300ms or 2s, not {}", option, seconds(most),
                              quote(text(option))));
  }
  return *value;
}

std::optional<std::string> Arguments::take_word() {
  if (words.empty()) {
    return std::nullopt;
  }
  std::string word = std::move(words.front());
  words.erase(words.begin());
  return word;
}

Result<std::string> Arguments::need_word(std::string_view what) {
  std::optional<std::string> word = take_word();
  return word ? Result<std::string>(*std::move(word)) : misuse(fmt::format("{} needs {}", command, what));
}

Result<size_t> Arguments::need_choice(std::string_view what, const std::vector<std::string>& choices) {
  const std::optional<std::string> word = take_word();
  const auto found = std::ranges::find(choices, word.value_or(""));
  if (found == choices.end()) {
    return misuse(fmt::format("{} needs {} ({}){}", command, what, fmt::join(choices, ", "),
                              word ? ", not " + quote(*word) : ""));
  }
  return found - choices.begin();
}

Result<size_t> Arguments::choice(const std::string& option, const std::vector<std::string>& choices) const {
  return has(option) ? Arguments{command, {text(option)}}.need_choice("a value for " + option, choices) : 0;
}

Result<> Arguments::expect_no_words() const {
  if (words.empty()) {
    return {};
  }
  // The words are not repeated, since they may be part of a password.
  return fail(
      Code::usage,
      fmt::format("{} got {} more {} than it takes", command, words.size(), words.size() == 1 ? "word" : "words"),
      fmt::format("{}; see tapsight {} --help",
                  parse_number(words[0]) ? "write a point as 120,300, and quote text that has spaces"
                                         : "put quotes around text that has spaces",
                  command));
}

Result<> Arguments::refuse(const std::vector<std::string>& unwanted, std::string_view where) const {
  for (const std::string& option : unwanted) {
    if (has(option)) {
      return misuse(fmt::format("{} does not apply {}", option, where));
    }
  }
  return {};
}

Result<> Arguments::refuse_but(const Options& all, const std::vector<std::string>& taken,
                               std::string_view where) const {
  for (const Option& option : all) {
    TRY(std::ranges::count(taken, option.name) > 0 ? Result<>() : refuse({std::string(option.name)}, where));
  }
  return {};
}

Failure Arguments::misuse(std::string message) const {
  return fail(Code::usage, std::move(message), fmt::format("tapsight {} --help", command));
}

}  // namespace tapsight
