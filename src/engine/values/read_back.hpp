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

/// Compares a field's text with what was typed. `before` is empty if the typing replaced the old text.
ReadBack compare_typed_text(std::string_view before, std::string_view typed, std::string_view now);

/// Whether a field's new text differs from its old text only in formatting.
bool has_same_meaning(std::string_view before, std::string_view now);

std::string describe_rewrite(std::string_view before, std::string_view now);

/// Compares a code editor's text with what was typed. It draws tabs as spaces, and only the lines that are in view.
ReadBack compare_editor_text(std::string_view typed, std::string_view drawn);

}  // namespace tapsight
