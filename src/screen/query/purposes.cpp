#include "screen/query/purposes.hpp"

#include <re2/re2.h>

#include <array>

#include "base/text.hpp"
#include "screen/model/words.hpp"

namespace tapsight {
namespace {

/// Each must match in full. `name` is for an icon's name or an id, less the words that any may have.
struct PurposePatterns {
  RE2 label;
  RE2 name;
};

PurposePatterns patterns_named(const char* purpose) {
  const auto any_of = [&](const char* list) {
    return join(member(member(member(known_words(), "purposes"), purpose), list).get<std::vector<std::string>>(), "|");
  };
  return {RE2(any_of("labels")), RE2(any_of("names"))};
}

const PurposePatterns& purpose_patterns(Purpose purpose) {
  static const std::array patterns{patterns_named("back"),     patterns_named("earlier"),  patterns_named("later"),
                                   patterns_named("decrease"), patterns_named("increase"), patterns_named("confirm"),
                                   patterns_named("close")};
  return patterns.at(static_cast<size_t>(purpose));
}

/// `ic_arrow_back_24` and `headerBackButton` give "arrow back" and "back".
std::string telling_words(const std::string& name) {
  std::vector<std::string> words = split(words_of_name(name), ' ');
  std::ranges::replace(words, "backbutton", "back");
  std::erase_if(words, [](const std::string& word) { return is_listed_word("nameFillers", word); });
  return join(words, " ");
}

}  // namespace

bool has_purpose(const Screen& screen, const Entry& entry, Purpose purpose) {
  if (!is_control(entry.role) || !screen.place(entry).is_clear()) {
    return false;
  }
  const PurposePatterns& patterns = purpose_patterns(purpose);
  if (!entry.label.empty()) {  // What a person reads is never overruled by what only a developer does.
    const auto is_glyph = [](const std::string& text) {
      return count_characters(text) == 1 && without_digits(text) == text;
    };
    return std::ranges::all_of(entry.texts, is_glyph) && RE2::FullMatch(fold(entry.label), patterns.label);
  }
  return RE2::FullMatch(telling_words(entry.icon), patterns.name) ||
         RE2::FullMatch(telling_words(screen.node(entry).id), patterns.name);
}

std::string wording_of(const Screen& screen, const Entry& entry) {
  return fmt::format("{} {} {}", entry.label, fmt::join(entry.texts, " "), screen.node(entry).value);
}

}  // namespace tapsight
