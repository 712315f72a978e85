#pragma once

#include <fmt/ranges.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace tapsight {

inline constexpr std::string_view k_ellipsis = "…";

/// Trims, and turns each run of white space (line breaks included) into one space.
std::string normalize_space(std::string_view text);

/// Text without private-use characters, which are icon-font glyphs and mean nothing to a reader.
std::string without_glyphs(std::string_view text);

/// Escapes backslashes, quotes, line breaks, terminal control codes and invisible characters.
std::string escape(std::string_view text);
std::string quote(std::string_view text);

/// Escapes text for XML or HTML content or a quoted attribute. Characters that they forbid are replaced.
std::string markup_text(std::string_view text);

/// Text as one word of a POSIX shell command.
std::string shell_quote(std::string_view text);

/// Writes each byte as `%XX`, except letters, digits and those in `kept`.
std::string percent_encoded(std::string_view text, std::string_view kept);
std::string percent_decoded(std::string_view text);

/// At most `limit` graphemes, the last being an ellipsis if any were dropped.
std::string cut(std::string_view text, size_t limit);

/// Normalises text for loose comparison: folds case and width, and unifies dashes, quotes and white space.
std::string fold_case(std::string_view text);

/// The letters and digits of the folded text.
std::string alphanumerics(std::string_view text);
std::string without_digits(std::string_view text);

size_t count_characters(std::string_view text);

/// The length in bytes of the first `characters` characters.
size_t character_offset(std::string_view text, size_t characters);

/// The mask for `count` hidden characters, as in a password field.
std::string bullets(size_t count);

/// The offset of the first byte that is not UTF-8, if any.
std::optional<size_t> first_invalid_byte(std::string_view text);

/// A rough count of model tokens that needs no vocabulary.
int estimate_tokens(std::string_view text);

/// A finite decimal number that fills the whole text.
std::optional<double> parse_number(std::string_view text);

/// Reads `300ms`, `2s`, `1m`, or a bare number of seconds.
std::optional<Millis> parse_duration(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);

template <typename Texts>
std::string join(const Texts& texts, std::string_view separator) {
  return fmt::format("{}", fmt::join(texts, separator));
}

/// Such as `1 screen` or `3 screens`.
std::string counted(size_t count, std::string_view noun);

/// Appends `line`, after a line break unless `text` is empty. An empty `line` adds nothing.
void append_line(std::string& text, std::string_view line);

/// The `name` member of each item.
template <typename Items>
std::vector<std::string> item_names(const Items& items) {
  std::vector<std::string> names;
  std::ranges::transform(items, std::back_inserter(names), [](const auto& item) { return std::string(item.name); });
  return names;
}

/// An FNV-1a hash, which is the same in every build. To hash several texts, pass the previous hash as `seed`.
uint64_t hash_text(std::string_view text, uint64_t seed = 0xcbf29ce484222325);

/// The candidate of which `word` is most likely a misspelling. Empty if none is close.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

/// The number of left-to-right letters minus the number of right-to-left ones.
int direction_balance(std::string_view text);

}  // namespace tapsight
