#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

// The passes that find a screen's structure, in the order in which `build_screen` calls them.

/// Finds the lists in view: declared lists, and siblings with equal heights or even spacing. The main list comes first,
/// by `List::score`.
std::vector<List> find_lists(const Screen& screen);

/// Puts each row's number on the first entry in the row. The entries must be in reading order.
void number_rows(Screen& screen);

/// Finds the dialogs, rows, row groups and title of a screen that has its entries and lists.
Structure find_structure(const Screen& screen);

/// Finds the declared tables, and the grids of values that are aligned in columns. Sets `Entry::cell`.
void find_tables(Screen& screen);

}  // namespace tapsight
