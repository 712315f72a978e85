#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// `ios setup`, `ios boot` and `ios reboot`.
std::vector<Verb> ios_setup_subverbs();

}  // namespace tapsight
