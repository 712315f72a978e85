#include "explore/survey/sample_values.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/model/words.hpp"

namespace tapsight {
namespace {

/// The first pattern that occurs in the field's names decides.
constexpr auto k_samples = std::to_array<std::pair<const char*, const char*>>({
    {R"(e-?mail|@)", "ada@example.com"},
    {R"(phone|mobile|\btel\b)", "2025550143"},
    {R"(\burl\b|website|https?:)", "https://example.com"},
    {R"(card number)", "4242424242424242"},
    {R"(\bcv[cv]\b)", "123"},
    {R"(\bzip|post(?:al)? ?code)", "10001"},
    {R"(\b(?:otp|pin|code)\b)", "123456"},
    {R"(\byear\b)", "2030"},
    {R"(\b(?:date|birthday)\b)", "2030-01-15"},
    {R"(amount|price|quantity|\b(?:qty|age|count|number|total|weight|height)\b|^[\d., ]+$)", "3"},
    {R"(search|find|filter|query)", "a"},
    {R"(user ?name|login|slug|handle)", "ada"},
    {R"(name)", "Ada"},
});

}  // namespace

std::string sample_value(const Screen& screen, const Entry& field) {
  const Node& node = screen.node(field);
  if (node.password) {
    return k_password_placeholder;
  }
  if (node.is_date_field) {
    return "2030-01-15";
  }
  const std::string names = fold_case(fmt::format("{} {} {}", field.label, node.hint, words_of_name(node.id)));
  const auto* sample =
      std::ranges::find_if(k_samples, [&](const auto& one) { return RE2::PartialMatch(names, one.first); });
  const std::string value = sample == k_samples.end() ? "Test" : sample->second;
  return node.max_length > 0 ? value.substr(0, node.max_length) : value;
}

}  // namespace tapsight
