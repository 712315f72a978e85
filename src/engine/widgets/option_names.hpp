#pragma once

#include "engine/widgets/choose.hpp"

// Which of a popup's options a caller has named. An option is named by its title, and never by a subtitle alone.

namespace tapsight {

/// Whether a text is the wanted one, or has it as a part if the caller has allowed that and `loosely` is set.
bool is_wanted_text(const Choice& wanted, const std::string& text, bool loosely);

/// The options whose title or whole text is the wanted one, in view or not. Those in view come first.
std::vector<Entry> options_named(const Screen& popup, const Choice& wanted);

/// The suggestions with a name and a code, such as "Oslo (OSL)", of which the words are one. "Paris, TX" is not Paris.
std::vector<Entry> suggestions_with(const Screen& popup, const std::string& words);

}  // namespace tapsight
