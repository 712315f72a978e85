#pragma once

#include "engine/act/read_back.hpp"
#include "engine/look/locate.hpp"

// Reads back what a drop-down or a picker holds after a choice.

namespace tapsight {

bool is_option(const Entry& entry);

/// The widget in a later view. One that shows its value as its label may have been drawn anew in the same place.
const Entry* same_widget(const Screen& screen, const Found& widget);

/// Reads the choice back from the widget, or from the option's own state. `others` are the other options' labels.
Result<ReadBack> read_choice(const Screen& screen, const Found& widget, const Entry& choice,
                             const std::vector<std::string>& others);

}  // namespace tapsight
