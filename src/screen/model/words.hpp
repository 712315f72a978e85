#pragma once

#include <string_view>

#include "base/json.hpp"

namespace tapsight {

/// The table in src/screen/words.json.
const Json& known_words();

/// Whether a word is in one of the table's plain lists, such as "statusIcons".
bool is_listed_word(const char* list, std::string_view word);

/// The words of an identifier: `ic_arrow_back_24` and `arrowBack` both give "arrow back".
std::string words_of_name(std::string_view name);

}  // namespace tapsight
