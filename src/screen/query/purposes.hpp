#pragma once

#include <string>

#include "screen/model/screen.hpp"

namespace tapsight {

/// What a control is for. The label decides, or the icon and the id if there is no label.
enum class Purpose { back, earlier, later, decrease, increase, confirm, close };

/// Whether a control has this purpose. False if the control is not visible, or is covered.
bool has_purpose(const Screen& screen, const Entry& entry, Purpose purpose);

/// An entry's label, texts and value, joined with spaces.
std::string full_text(const Screen& screen, const Entry& entry);

}  // namespace tapsight
