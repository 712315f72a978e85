#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screen/screen.hpp"

namespace tapsight {

/// A text, by hash.
struct Phrase {
  uint64_t exact = 0;
  uint64_t stem = 0;              ///< Without its numbers.
  std::vector<uint32_t> numbers;  ///< A time of day is one.
  bool ticking = false;           ///< Its number is known to change all the time.
};
using Phrases = std::vector<Phrase>;

/// From harmless to grave.
enum class Rewording : uint8_t {
  none,
  ticked,   ///< Numbers that are known to change all the time.
  numbers,  ///< Other numbers.
  cut_off,  ///< What would tell is out of view.
  words,
};

struct PhraseChange {
  Rewording kind = Rewording::none;
  std::vector<int> numbers;  ///< Which differ, counting through all the phrases, but for those that tick.
};

/// The label, the folded texts and the value.
std::vector<std::string> texts_of(const Screen& screen, const Entry& entry);

Phrase phrase_of(const std::string& text);
Phrases phrases_of(const Screen& screen, const std::vector<const Entry*>& entries);

PhraseChange change_between(const Phrases& told, const Phrases& now);

/// For phrases whose far end may be out of view, or not yet there.
PhraseChange change_of_start(Phrases told, Phrases now);

bool is_among(const Phrases& part, const Phrases& whole);

}  // namespace tapsight
