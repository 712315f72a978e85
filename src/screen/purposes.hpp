#pragma once

#include <string>

#include "screen/screen.hpp"

namespace tapsight {

/// What a control's label, icon or id says that it is for.
enum class Purpose { back, earlier, later, decrease, increase, confirm };

/// False for one that is out of sight or covered.
bool serves(const Screen& screen, const Entry& entry, Purpose purpose);

/// All that a line says: its label, its texts and its value.
std::string wording_of(const Screen& screen, const Entry& entry);

}  // namespace tapsight
