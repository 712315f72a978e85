#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// The sub-verbs of `snapshot`, which read a stored bundle.
std::vector<Verb> snapshot_queries();

}  // namespace tapsight
