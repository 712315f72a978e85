#pragma once

#include <string>

#include "screen/model/screen.hpp"

namespace tapsight {

/// What a control is for, by its label. Only if it has none does its icon or its id count.
enum class Purpose { back, earlier, later, decrease, increase, confirm, close };

/// Whether a control has this purpose. False if the control is not visible, or is covered.
bool has_purpose(const Screen& screen, const Entry& entry, Purpose purpose);

/// All that a line says: its label, its texts and its value.
std::string wording_of(const Screen& screen, const Entry& entry);

}  // namespace tapsight
