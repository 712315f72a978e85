#pragma once

#include <span>
#include <string>

#include "screen/model/screen.hpp"

namespace tapsight {

inline constexpr int k_default_budget = 1500;

struct OutlineOptions {
  bool frames = false;
  bool ids = false;
  bool all = false;               ///< Also what is scrolled away or covered.
  int budget = k_default_budget;  ///< In estimated tokens. 0 also prints long texts whole.
  bool row_numbers = true;
  bool text_refs = true;  ///< A plain text has a ref only once a command such as `find` has named it.
  bool positions = true;  ///< Of controls that have no name.
};

/// Whether an outline with these options has a line for the entry.
bool is_listed(const Screen& screen, const Entry& entry, const OutlineOptions& options);

/// The entries that the outline has, which is without those that its budget drops.
std::vector<const Entry*> printed_entries(const Screen& screen, const OutlineOptions& options);

/// Whether only its id or its position identifies a control.
bool is_nameless(const Screen& screen, const Entry& entry);

/// Whether its row number is printed. Those of a bar or a form work as targets all the same.
bool has_row_number(const Screen& screen, const Entry& entry);

/// Quoted, and cut unless the options print everything.
std::string printed_text(std::string_view text, const OutlineOptions& options);

std::string header_line(const Screen& screen);

/// Such as "more above and below"; empty if there is none.
std::string more_text(const More& more);

/// What a line says about the element itself, without the ref, the row number or any position.
std::string entry_body(const Screen& screen, const Entry& entry, const OutlineOptions& options = {},
                       bool id_is_useful = true);

std::string entry_line(const Screen& screen, const Entry& entry, const OutlineOptions& options = {},
                       bool id_is_useful = true);

/// Just enough to recognise an element in a message: `@2 Cell "Wi-Fi"`.
std::string entry_name(const Screen& screen, const Entry& entry);

std::string_view band_name(Band band);

/// The screen as text, with no line break at the end. The `unchanged` bands are only named.
std::string render_outline(const Screen& screen, const OutlineOptions& options = {},
                           std::span<const Band> unchanged = {});

}  // namespace tapsight
