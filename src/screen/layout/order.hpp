#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// How tall the Top and Bottom bands are: 120 pt on a typical phone, and in proportion elsewhere.
inline double band_height(const Rect& screen) {
  return screen.height * 120 / 874;
}

/// Puts each entry in a band and all of them in reading order.
///
/// A native screen reads by position, in the direction of most of its texts. The web reads in document order, since
/// inline text has no useful box. A control, a list row, a card or a dialog stays together with what is inside it.
void order_entries(Screen& screen);

}  // namespace tapsight
