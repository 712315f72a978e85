#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Whether the entry at this index lies just after a nameless control, whose caption it may be as well as the next
/// one's.
bool may_caption_previous(const Screen& screen, ptrdiff_t text);

/// Labels each unlabelled control with its caption, and removes the caption's own line.
void adopt_captions(Screen& screen);

}  // namespace tapsight
