#include "flows/maestro/commands.hpp"

#include "base/text.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {

std::string text_param(const Json& params, const char* key, const char* fallback) {
  return member(params, key).is_null() ? fallback : scalar_text(params[key]);
}

Result<size_t> choice_param(const Json& params, const char* key, const std::vector<std::string>& choices,
                            const char* fallback) {
  const std::string word = text_param(params, key, fallback);
  const auto found = std::ranges::find(choices, alphanumerics(word), alphanumerics);
  if (found == choices.end()) {
    return bad_value(word, fmt::format("{} cannot be {}", key, quote(cut(word, 40))),
                     "tapsight takes " + join(choices, ", "));
  }
  return found - choices.begin();
}

Result<double> number_param(const Json& params, const char* key, double fallback) {
  std::string word = text_param(params, key);
  std::erase(word, '_');
  const std::optional<double> amount = word.empty() ? fallback : parse_number(word);
  if (!amount || *amount < 0 || *amount > 1e9) {
    return bad_value(word, fmt::format("{} is {}, which is not a count", key, quote(cut(word, 40))));
  }
  return *amount;
}

bool flag_param(const Json& params, const char* key) {
  return fold_case(text_param(params, key)) == "true";
}

bool is_optional(const Json& params) {
  return flag_param(params, "optional") ||
         std::ranges::any_of(std::array{"selector", "visible", "notVisible", "element", "from"},
                             [&](const char* key) { return flag_param(member(params, key), "optional"); });
}

MaestroWork command_work(Arguments command) {
  return [command = std::move(command)](StepContext& context) { return context.act(command); };
}

}  // namespace tapsight
