#pragma once

#include <string>
#include <vector>

#include "screen/query/target.hpp"

namespace tapsight {

/// Every entry that a target names, in reading order, visible or not. Refs, rows and points are not resolved here.
///
/// Exact matches take priority over loose ones (case, dashes, quotes), and visible entries over the rest. An id or a
/// CSS selector may match a node with no outline line, which gets a synthetic entry.
std::vector<Entry> match_target(const Screen& screen, const Target& target);

/// Whether `typed` is a field's text, or that text as it was printed. Unlike in a label, white space counts.
bool field_text_matches(std::string_view typed, std::string_view text);

/// Whether the entry has the target's role, container and limits.
bool passes_filters(const Screen& screen, const Entry& entry, const Target& target);

/// Narrows several matches to those that a person would mean. It prefers uncovered entries, then those that do not
/// repeat their parent's label, then controls.
void prefer_controls(const Screen& screen, std::vector<Entry>& matches);

/// The entries with `text` anywhere in their texts, value, placeholder or id, compared loosely.
std::vector<const Entry*> search_entries(const Screen& screen, std::string_view text);

/// The innermost visible entry at a point, or null.
const Entry* entry_at_point(const Screen& screen, Point point);

/// Whether a typed text equals a screen's text, or a printed form of it. `loosely` ignores case, dashes and quotes.
bool text_matches(std::string_view typed, std::string_view text, bool loosely);

/// Whether a text has these words in it, as "Oslo (OSL)" has "Oslo".
bool contains_words(const std::string& text, const std::string& words);

}  // namespace tapsight
