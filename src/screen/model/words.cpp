#include "screen/model/words.hpp"

#include <cctype>

#include "base/text.hpp"

namespace tapsight {

const Json& known_words() {
  static const Json words = parse_json(
#include "words.inc"
  );
  return words;
}

bool is_listed_word(const char* list, std::string_view word) {
  return fmt::format(" {} ", text_at(known_words(), list)).find(fmt::format(" {} ", word)) != std::string::npos;
}

std::string words_of_name(std::string_view name) {
  std::string words;
  bool after_lower_case = false;
  for (const unsigned char c : name) {
    if (std::isalpha(c) == 0 || (std::isupper(c) != 0 && after_lower_case)) {
      words += ' ';
    }
    if (std::isalpha(c) != 0) {
      words += static_cast<char>(std::tolower(c));
    }
    after_lower_case = std::islower(c) != 0;
  }
  return normalize_space(words);
}

}  // namespace tapsight
