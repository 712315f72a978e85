#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Whether the text at this index of the entries could be the caption of an unlabelled control just before it.
bool may_caption_previous(const Screen& screen, ptrdiff_t text);

/// Labels each unlabelled control with its caption, and removes the caption's own line.
void adopt_captions(Screen& screen);

}  // namespace tapsight
