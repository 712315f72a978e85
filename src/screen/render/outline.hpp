#pragma once

#include <span>
#include <string>

#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr int k_default_budget = 1500;

struct OutlineOptions {
  bool frames = false;
  bool ids = false;
  bool all = false;               ///< Also list entries that are offscreen or covered.
  int budget = k_default_budget;  ///< In estimated tokens. 0 means no limit, and also turns off truncation and runs.
  bool row_numbers = true;
  bool text_refs = true;  ///< Print the refs that commands such as `find` have given to plain texts.
  bool positions = true;  ///< Print the tap points of controls that have no name.
};

/// Whether an outline with these options has a line for the entry.
bool is_listed(const Screen& screen, const Entry& entry, const OutlineOptions& options);

/// The listed entries that fit in the budget.
std::vector<const Entry*> printed_entries(const Screen& screen, const OutlineOptions& options);

/// Whether only its id or its position identifies a control.
bool is_nameless(const Screen& screen, const Entry& entry);

/// Whether an entry's row number is printed. Row numbers in a bar or a form are not, but still work as targets.
bool has_row_number(const Screen& screen, const Entry& entry);

/// Quoted, and cut unless the options print everything.
std::string printed_text(std::string_view text, const OutlineOptions& options);

/// One of an entry's texts as it is drawn: in its drawn case, and followed by `struck` if it is struck through.
std::string printed_text(const Screen& screen, const Entry& entry, size_t index, const OutlineOptions& options);

std::string header_line(const Screen& screen);

/// Such as "more above and below"; empty if there is none.
std::string more_text(const More& more);

/// What a line says about the element itself, without the ref, the row number or any position.
std::string entry_body(const Screen& screen, const Entry& entry, const OutlineOptions& options = {},
                       bool show_id = true);

std::string entry_line(const Screen& screen, const Entry& entry, const OutlineOptions& options = {},
                       bool show_id = true);

/// Just enough to recognise an element in a message: `@2 Cell "Wi-Fi"`.
std::string entry_name(const Screen& screen, const Entry& entry);

std::string_view band_name(Band band);

/// The screen as text, with no line break at the end. A band in `unchanged` is printed as "as before", without its
/// lines.
std::string render_outline(const Screen& screen, const OutlineOptions& options = {},
                           std::span<const Band> unchanged = {});

}  // namespace tapsight
