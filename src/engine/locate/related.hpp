#pragma once

#include <functional>

#include "engine/locate/locate.hpp"

namespace tapsight {

/// Finds the wanted control that an entry refers to: the entry itself, the wheel that it is a row of, the only such
/// control inside it, or the control that it is the caption of.
std::optional<Entry> related_control(const Screen& screen, const Entry& entry,
                                     const std::function<bool(const Entry&)>& is_wanted);

/// The control that directly follows a text, beside it or below it. Null if the text could belong to another.
const Entry* control_after_caption(const Screen& screen, const Entry& caption);

/// Finds a widget in a later view, if it is still visible and not covered. Setting its value may change everything that
/// identifies it, except its handle and its position.
std::optional<Found> follow_widget(View view, const Found& widget);

}  // namespace tapsight
