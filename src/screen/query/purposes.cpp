#include "screen/query/purposes.hpp"

#include <re2/re2.h>

#include <array>

#include "base/text.hpp"
#include "screen/model/words.hpp"

namespace tapsight {
namespace {

/// Each pattern must match in full. `name` is for the significant words of an icon's name or of an id.
struct PurposePatterns {
  RE2 label;
  RE2 name;
};

PurposePatterns load_patterns(const char* purpose) {
  const auto alternatives = [&](const char* list) {
    return join(member(member(member(known_words(), "purposes"), purpose), list).get<std::vector<std::string>>(), "|");
  };
  return {RE2(alternatives("labels")), RE2(alternatives("names"))};
}

/// `ic_arrow_back_24` and `headerBackButton` give "arrow back" and "back".
std::string significant_words(const std::string& name) {
  std::vector<std::string> words = split(words_of_name(name), ' ');
  std::ranges::replace(words, "backbutton", "back");
  std::erase_if(words, [](const std::string& word) { return is_listed_word("nameFillers", word); });
  return join(words, " ");
}

}  // namespace

bool has_purpose(const Screen& screen, const Entry& entry, Purpose purpose) {
  if (!is_control(entry.role) || !screen.place(entry).is_hittable()) {
    return false;
  }
  static const std::array by_purpose{load_patterns("back"),     load_patterns("earlier"),  load_patterns("later"),
                                     load_patterns("decrease"), load_patterns("increase"), load_patterns("confirm"),
                                     load_patterns("close")};
  const PurposePatterns& patterns = by_purpose.at(static_cast<size_t>(purpose));
  if (!entry.label.empty()) {  // A visible label takes priority over an icon's name or an id.
    const auto is_glyph = [](const std::string& text) {
      return count_characters(text) == 1 && without_digits(text) == text;
    };
    return std::ranges::all_of(entry.texts, is_glyph) && RE2::FullMatch(fold_case(entry.label), patterns.label);
  }
  return RE2::FullMatch(significant_words(entry.icon), patterns.name) ||
         RE2::FullMatch(significant_words(screen.node(entry).id), patterns.name);
}

std::string full_text(const Screen& screen, const Entry& entry) {
  return fmt::format("{} {} {}", entry.label, fmt::join(entry.texts, " "), screen.node(entry).value);
}

}  // namespace tapsight
