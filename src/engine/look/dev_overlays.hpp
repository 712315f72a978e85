#pragma once

#include "screen/model/screen.hpp"

namespace tapsight {

/// Something that React Native's development build has put over the app.
struct DevOverlay {
  uint64_t uid = 0;  ///< Of the entry that has its message.
  std::string line;  ///< What it is, what it says, and the command that dismisses it.
};

/// Recognises red boxes and LogBox's banners by their texts and sizes, since few of their ids reach a tree. That is a
/// guess, so it only adds a line to an answer.
std::vector<DevOverlay> find_dev_overlays(const Screen& screen);

}  // namespace tapsight
