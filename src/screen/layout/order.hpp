#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// How tall the Top and Bottom bands are: 120 pt on a usual phone, and in proportion elsewhere.
inline double band_height(const Rect& screen) {
  return screen.height * 120 / 874;
}

/// Puts each entry in a band and all of them in reading order.
///
/// A native screen reads by position, in the direction of most of its texts. The web reads in document order, since
/// inline text has no useful box. A control, a list row, a card or a dialog stays together with what is inside it.
void order_entries(Screen& screen);

/// Whether a text with this role is where a screen's title would be: in the top band, below any status bar.
bool may_be_title(const Tree& tree, const Node& node, Role role);

/// Whether a later text is the title in place of an earlier one. Compose lists a top bar after the content.
bool outranks_as_title(const Tree& tree, const Node& later, const Node& earlier);

}  // namespace tapsight
