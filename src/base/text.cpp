#include "base/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "base/escapes.hpp"

namespace tapsight {
namespace {

constexpr int32_t k_replacement = 0xFFFD;

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Calls `visit(code_point, its_bytes)`; a byte that is not UTF-8 comes as U+FFFD.
template <typename Visit>
void each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    int32_t point = 0;
    const auto length = utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &point);
    if (length > 0) {
      visit(point, text.substr(0, length));
    } else {
      visit(k_replacement, std::string_view("\uFFFD"));
    }
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
}

template <typename Keep>
std::string keep_characters(std::string_view text, Keep keep) {
  std::string out;
  each_character(text, [&](int32_t point, std::string_view bytes) {
    if (keep(point)) {
      out += bytes;
    }
  });
  return out;
}

bool in_categories(int32_t point, utf8proc_category_t first, utf8proc_category_t last) {
  const auto category = utf8proc_category(point);
  return category >= first && category <= last;
}

bool is_space(int32_t point) {
  return (point >= '\t' && point <= '\r') || point == 0x85 ||
         in_categories(point, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

/// Soft hyphens, zero-width spaces, and marks of direction.
bool is_invisible(int32_t point) {
  return point == 0xAD || point == 0x61C || point == 0x200B || point == 0x200E || point == 0x200F ||
         (point >= 0x202A && point <= 0x202E) || point == 0x2060 || (point >= 0x2066 && point <= 0x2069) ||
         point == 0xFEFF;
}

bool needs_escape(int32_t point) {
  const bool joiner = point == 0x200C || point == 0x200D;  // Part of spelling in Persian, Indic scripts and emoji.
  return !joiner && in_categories(point, UTF8PROC_CATEGORY_ZL, UTF8PROC_CATEGORY_CS);
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t above = row[j];
      row[j] = std::min({above + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = above;
    }
  }
  return row.back();
}

}  // namespace

std::string normalize_space(std::string_view text) {
  std::string out;
  bool needs_space = false;
  each_character(text, [&](int32_t point, std::string_view bytes) {
    if (is_space(point)) {
      needs_space = !out.empty();
    } else if (!is_invisible(point)) {
      out += needs_space ? " " : "";
      out += bytes;
      needs_space = false;
    }
  });
  return out;
}

int direction_balance(std::string_view text) {
  int balance = 0;
  each_character(text, [&](int32_t point, std::string_view /*bytes*/) {
    const auto direction = utf8proc_get_property(point)->bidi_class;
    balance += direction == UTF8PROC_BIDI_CLASS_L ? 1 : 0;
    balance -= direction == UTF8PROC_BIDI_CLASS_R || direction == UTF8PROC_BIDI_CLASS_AL ? 1 : 0;
  });
  return balance;
}

std::string without_glyphs(std::string_view text) {
  return keep_characters(text, [](int32_t point) { return utf8proc_category(point) != UTF8PROC_CATEGORY_CO; });
}

std::string escape(std::string_view text) {
  std::string out;
  each_character(text, [&](int32_t point, std::string_view bytes) {
    if (point == '"' || point == '\\') {
      out += '\\';
      out += bytes;
    } else if (point == '\n') {
      out += "\\n";
    } else if (needs_escape(point)) {
      out += fmt::format("\\u{{{:x}}}", point);
    } else {
      out += bytes;
    }
  });
  return out;
}

std::string quote(std::string_view text) {
  return '"' + escape(text) + '"';
}

std::string markup_text(std::string_view text) {
  std::string out;
  each_character(text, [&](int32_t point, std::string_view bytes) {
    if (point == '<' || point == '>' || point == '&' || point == '"' || point == '\'' || point == '\n') {
      out += fmt::format("&#{};", point);
    } else {
      out += point < ' ' || point == 0xFFFE || point == 0xFFFF ? "\uFFFD" : bytes;
    }
  });
  return out;
}

std::string shell_quote(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("@=,./:_-").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) {
    return std::string(text);
  }
  return "'" + join(split(text, '\''), R"('\'')") + "'";
}

std::string percent_decoded(std::string_view text) {
  std::string plain = unescape(text, Escaping::percent).text;
  return plain.empty() ? std::string(text) : plain;
}

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    out += std::isalnum(byte) != 0 || kept.find(c) != std::string_view::npos ? std::string(1, c)
                                                                             : fmt::format("%{:02X}", byte);
  }
  return out;
}

std::string cut(std::string_view text, size_t limit) {
  if (text.size() <= limit) {
    return std::string(text);
  }
  std::string kept;
  size_t count = 0;
  int32_t previous = -1;
  int32_t state = 0;
  each_character(text, [&](int32_t point, std::string_view bytes) {
    // A grapheme can be of any length, so the text is also limited to 32 bytes for each grapheme.
    const bool starts_grapheme = previous < 0 || utf8proc_grapheme_break_stateful(previous, point, &state);
    count += starts_grapheme || kept.size() / 32 >= limit ? 1 : 0;
    previous = point;
    if (count < limit) {
      kept += bytes;
    }
  });
  if (count <= limit) {
    return std::string(text);
  }
  return kept.append(k_ellipsis);
}

std::string fold_case(std::string_view text) {
  const std::string clean = normalize_space(text);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(utf8proc_NFKC_Casefold(bytes_of(clean)),
                                                                       &std::free);
  std::string out;
  each_character(folded ? reinterpret_cast<const char*>(folded.get()) : "", [&](int32_t point, std::string_view bytes) {
    if (utf8proc_category(point) == UTF8PROC_CATEGORY_PD) {
      out += '-';
    } else if (point == 0x2018 || point == 0x2019) {
      out += '\'';
    } else if (point == 0x201C || point == 0x201D) {
      out += '"';
    } else {
      out += bytes;
    }
  });
  return out;
}

std::string alphanumerics(std::string_view text) {
  return keep_characters(
      fold_case(text), [](int32_t point) { return in_categories(point, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NO); });
}

std::string without_digits(std::string_view text) {
  std::string out(text);
  std::erase_if(out, [](char c) { return c >= '0' && c <= '9'; });
  return out;
}

size_t count_characters(std::string_view text) {
  size_t count = 0;
  each_character(text, [&](int32_t, std::string_view) { ++count; });
  return count;
}

size_t character_offset(std::string_view text, size_t characters) {
  size_t at = 0;
  for (; at < text.size() && characters > 0; --characters) {
    for (++at; at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U;) {
      ++at;
    }
  }
  return at;
}

std::string bullets(size_t count) {
  return fmt::format("{:•<{}}", "", count);
}

std::optional<size_t> first_invalid_byte(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    int32_t point = 0;
    const bool is_ascii = static_cast<unsigned char>(text[at]) < 0x80;
    const auto rest = static_cast<utf8proc_ssize_t>(text.size() - at);
    const auto length = is_ascii ? 1 : utf8proc_iterate(bytes_of(text) + at, rest, &point);
    if (length <= 0) {
      return at;
    }
    at += length;
  }
  return std::nullopt;
}

int estimate_tokens(std::string_view text) {
  // The weights were fitted to the o200k_base tokenizer on outlines. Letters cost much less than digits, symbols and
  // CJK.
  double total = 0;
  each_character(text, [&](int32_t point, std::string_view) {
    if (point >= 0x80) {
      total += point >= 0x2000 ? 0.85 : 0.35;
    } else if (std::isalpha(point) != 0) {
      total += 0.2;
    } else if (point != ' ') {
      total += 0.7;
    }
  });
  return static_cast<int>(std::ceil(total));
}

std::optional<double> parse_number(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789.-+eE") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string copy(text);
  char* end = nullptr;
  const double value = std::strtod(copy.c_str(), &end);
  return *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<Millis> parse_duration(std::string_view text) {
  const size_t unit_at = std::min(text.find_first_of("ms"), text.size());
  const std::optional<double> amount = parse_number(text.substr(0, unit_at));
  for (const auto& [unit, milliseconds] : {std::pair{"ms", 1}, {"s", 1000}, {"", 1000}, {"m", 60'000}}) {
    if (amount && *amount >= 0 && text.substr(unit_at) == unit) {
      return Millis(rounded(*amount * milliseconds));
    }
  }
  return std::nullopt;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t at = 0; at <= text.size();) {
    const size_t next = std::min(text.find(separator, at), text.size());
    parts.emplace_back(text.substr(at, next - at));
    at = next + 1;
  }
  return parts;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void append_line(std::string& text, std::string_view line) {
  text.append(text.empty() || line.empty() ? "" : "\n").append(line);
}

uint64_t hash_text(std::string_view text, uint64_t seed) {
  constexpr uint64_t k_prime = 0x100000001b3;
  for (const unsigned char byte : text) {
    seed = (seed ^ byte) * k_prime;
  }
  return (seed ^ 0xffU) * k_prime;  // A terminator, so that chained ("ab", "c") differs from ("a", "bc").
}

std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates) {
  std::string best;
  size_t best_distance = word.size() < 4 ? 2 : 3;
  for (const std::string& candidate : candidates) {
    const bool is_anagram = std::ranges::is_permutation(word, candidate);
    if (const size_t distance = is_anagram ? 1 : edit_distance(word, candidate); distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace tapsight
