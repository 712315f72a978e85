#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// A text, by hash.
struct Phrase {
  uint64_t exact = 0;
  uint64_t stem = 0;              ///< Without its numbers.
  std::vector<uint32_t> numbers;  ///< A time of day counts as one number.
  bool ticking = false;           ///< Its number is known to change all the time.
};
using Phrases = std::vector<Phrase>;

/// How a text has changed, from least to most serious.
enum class Rewording : uint8_t {
  none,
  ticked,   ///< Numbers that are known to change all the time.
  numbers,  ///< Other numbers.
  cut_off,  ///< The text that would decide it is out of view.
  words,
};

struct PhraseChange {
  Rewording kind = Rewording::none;
  std::vector<int> numbers;  ///< Indexes, across all phrases, of the changed numbers that do not tick.
};

/// The label, the folded texts and the value.
std::vector<std::string> texts_of(const Screen& screen, const Entry& entry);

Phrase phrase_of(const std::string& text);
Phrases phrases_of(const Screen& screen, const std::vector<const Entry*>& entries);

PhraseChange change_between(const Phrases& told, const Phrases& now);

/// Compares only the leading phrases, since later ones may be out of view or not loaded yet.
PhraseChange change_of_prefix(Phrases told, Phrases now);

bool is_subset_of(const Phrases& part, const Phrases& whole);

}  // namespace tapsight
