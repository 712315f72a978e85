#include "screen/identity/phrases.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tapsight {

std::vector<std::string> texts_of(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  std::vector<std::string> texts = {entry.label.empty() ? node.hint : entry.label};
  texts.insert(texts.end(), entry.texts.begin(), entry.texts.end());
  texts.push_back(node.value);
  std::erase(texts, "");
  return texts;
}

Phrase phrase_of(const std::string& text) {
  constexpr std::string_view k_digits = "0123456789";
  Phrase phrase{.exact = hash_text(text)};
  std::string_view rest = text;
  for (size_t start = 0; (start = rest.find_first_of(k_digits)) != std::string_view::npos;) {
    const size_t end = rest.substr(0, rest.find_first_not_of("0123456789.,:", start)).find_last_of(k_digits) + 1;
    const bool signed_number = start > 0 && (rest[start - 1] == '-' || rest[start - 1] == '+');
    start -= signed_number ? 1 : 0;
    phrase.stem = hash_text(rest.substr(0, start), phrase.stem + 1);
    phrase.numbers.push_back(static_cast<uint32_t>(hash_text(rest.substr(start, end - start))));
    rest.remove_prefix(end);
  }
  phrase.stem = hash_text(rest, phrase.stem + 1);
  return phrase;
}

Phrases phrases_of(const Screen& screen, const std::vector<const Entry*>& entries) {
  Phrases phrases;
  for (const Entry* entry : entries) {
    const size_t first = phrases.size();
    size_t numbers = 0;
    for (const std::string& text : texts_of(screen, *entry)) {
      numbers += phrases.emplace_back(phrase_of(text)).numbers.size();
    }
    // With several numbers, as in "Lot 17 ends in 50 s", the tree does not say which one ticks.
    for (size_t i = first; i < phrases.size(); ++i) {
      phrases[i].ticking = entry->ticking && numbers == 1;
    }
  }
  return phrases;
}

PhraseChange change_between(const Phrases& told, const Phrases& now) {
  if (told.size() != now.size()) {
    return {Rewording::words};
  }
  PhraseChange change;
  int count = 0;
  for (size_t i = 0; i < told.size(); ++i) {
    if (told[i].stem != now[i].stem || told[i].numbers.size() != now[i].numbers.size()) {
      return {Rewording::words};
    }
    const bool ticking = told[i].ticking || now[i].ticking;
    for (size_t n = 0; n < told[i].numbers.size(); ++n, ++count) {
      if (told[i].numbers[n] == now[i].numbers[n]) {
        continue;
      }
      change.kind = std::max(change.kind, ticking ? Rewording::ticked : Rewording::numbers);
      if (!ticking) {
        change.numbers.push_back(count);
      }
    }
  }
  return change;
}

PhraseChange change_of_prefix(Phrases told, Phrases now) {
  const size_t both = std::min(told.size(), now.size());
  told.resize(both);
  now.resize(both);
  return change_between(told, now);
}

bool is_subset_of(const Phrases& part, const Phrases& whole) {
  return std::ranges::all_of(
      part, [&](const Phrase& one) { return std::ranges::find(whole, one.exact, &Phrase::exact) != whole.end(); });
}

}  // namespace tapsight
