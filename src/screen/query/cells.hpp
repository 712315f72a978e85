#pragma once

#include "screen/query/target.hpp"

namespace tapsight {

/// For `Row >> Column`: what stands in the anchors' table rows, under the header that the target names.
std::vector<Entry> cells_at(const Screen& screen, const std::vector<Entry>& anchors, const Target& column);

}  // namespace tapsight
