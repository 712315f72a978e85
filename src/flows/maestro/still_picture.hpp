#pragma once

#include "verbs/spec/procedure.hpp"

namespace tapsight {

/// Whether two pictures of the screen, taken a moment apart, are alike. True if no picture can be taken.
extern const Procedure<Nothing, bool> is_picture_still;

}  // namespace tapsight
