#include "flows/maestro/commands.hpp"

#include "base/text.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {

std::string word_at(const Json& given, const char* key, const char* usual) {
  return member(given, key).is_null() ? usual : scalar_text(given[key]);
}

Result<size_t> choice_at(const Json& given, const char* key, const std::vector<std::string>& choices,
                         const char* usual) {
  const std::string word = word_at(given, key, usual);
  const auto found = std::ranges::find(choices, alphanumerics(word), alphanumerics);
  if (found == choices.end()) {
    return fail(Code::bad_input, fmt::format("{} cannot be {}", key, quote(cut(word, 40))),
                "tapsight takes " + join(choices, ", "));
  }
  return found - choices.begin();
}

Result<double> amount_at(const Json& given, const char* key, double usual) {
  std::string word = word_at(given, key);
  std::erase(word, '_');
  const std::optional<double> amount = word.empty() ? usual : parse_number(word);
  if (!amount || *amount < 0 || *amount > 1e9) {
    return fail(Code::bad_input, fmt::format("{} is {}, which is not a count", key, quote(cut(word, 40))));
  }
  return *amount;
}

MaestroWork acting(std::vector<std::string> words) {
  return [words = std::move(words)](Stage& stage) { return stage.act(words).map([](const Reply& /*said*/) {}); };
}

}  // namespace tapsight
