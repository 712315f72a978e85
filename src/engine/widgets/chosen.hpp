#pragma once

#include "engine/locate/locate.hpp"
#include "engine/values/read_back.hpp"

// Reads back what a drop-down or a picker holds after a choice.

namespace tapsight {

bool is_option(const Entry& entry);

/// Finds the widget in a later view. A widget whose label is its value gets a new uid, so its position is used too.
const Entry* same_widget(const Screen& screen, const Found& widget);

/// Reads the choice back from the widget, or from the option's own state. `others` are the other options' labels.
Result<ReadBack> read_choice(const Screen& screen, const Found& widget, const Entry& choice,
                             const std::vector<std::string>& others);

}  // namespace tapsight
