#pragma once

#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// The lists in view, best first: those that the platform declares, and runs of siblings with equal heights or
/// even spacing.
std::vector<List> find_lists(const Screen& screen);

/// Puts each row's number on the row's own entry, or else on its first. The entries must be in reading order.
void number_rows(Screen& screen);

}  // namespace tapsight
