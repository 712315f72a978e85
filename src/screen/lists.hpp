#pragma once

#include <vector>

#include "screen/screen.hpp"

namespace tapsight {

/// The lists in view, best first: those that the platform declares, and runs of siblings with equal heights or
/// even spacing.
std::vector<List> find_lists(const Screen& screen);

/// Gives each row's own entry, or else its first, the row's number. The entries must be in reading order.
void number_rows(Screen& screen);

}  // namespace tapsight
