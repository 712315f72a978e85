#include "engine/act/read_back.hpp"

#include <array>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// The text without case and separators. A sign, a decimal point and a symbol are kept, since they carry meaning.
std::string bare_text(std::string_view text) {
  std::string bare = fold(text);
  const bool negative = bare.starts_with('-');
  std::erase_if(bare, [](char c) { return std::string_view(" -()/,").find(c) != std::string_view::npos; });
  return negative ? "-" + bare : bare;
}

/// Whether `now` is `before` with `typed` put in somewhere, perhaps over a selection.
bool is_insertion(std::string_view before, std::string_view typed, std::string_view now) {
  for (size_t at = now.find(typed); at != std::string_view::npos; at = now.find(typed, at + 1)) {
    const std::string_view tail = now.substr(at + typed.size());
    if (at + tail.size() <= before.size() && before.starts_with(now.substr(0, at)) && before.ends_with(tail)) {
      return now != before;
    }
  }
  return false;
}

}  // namespace

std::string_view read_back_name(ReadBack verdict) {
  constexpr std::array k_names{"exact", "reformatted", "masked", "unread", "lost"};
  return k_names.at(static_cast<size_t>(verdict));
}

ReadBack judge_typing(std::string_view before, std::string_view typed, std::string_view now) {
  if (typed.empty()) {
    return now == before ? ReadBack::exact : ReadBack::lost;
  }
  const size_t length = count_characters(before) + count_characters(typed);
  if (now == bullets(length) ||
      (now == std::string(length, '*') && typed.find_first_not_of('*') != std::string_view::npos)) {
    return ReadBack::masked;
  }
  if (is_insertion(before, typed, now)) {
    return ReadBack::exact;
  }
  // A field may add to the typed text, such as a country code or decimals, but may not drop any of it.
  const std::string bare = bare_text(typed);
  if (!bare.empty() && bare_text(now).find(bare) != std::string::npos && bare_text(now) != bare_text(before)) {
    return ReadBack::reformatted;
  }
  return typed.find('\n') != std::string_view::npos ? ReadBack::unread : ReadBack::lost;
}

}  // namespace tapsight
