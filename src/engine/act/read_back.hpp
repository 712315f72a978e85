#pragma once

#include <string_view>

namespace tapsight {

/// The result of reading a field back after typing.
enum class ReadBack {
  exact,
  reformatted,  ///< The field has the same text, grouped or cased in its own way.
  masked,       ///< The field hides its text, and has the right number of characters.
  unread,       ///< The field has gone, or has submitted its text.
  lost,
};

std::string_view read_back_name(ReadBack verdict);

/// `before` is empty if the text was to replace what was there.
ReadBack judge_typing(std::string_view before, std::string_view typed, std::string_view now);

/// Whether a field that held one text still means the same by another.
bool still_holds(std::string_view before, std::string_view now);

std::string describe_rewrite(std::string_view before, std::string_view now);

/// For an editor, which draws a tab as spaces, and only the lines that are in view.
ReadBack judge_drawn_text(std::string_view typed, std::string_view drawn);

}  // namespace tapsight
