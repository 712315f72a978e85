#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// For `--strip`: films the work, and adds a picture of several of its frames to the reply, as `strip`.
Work with_strip(Work work, bool waits_for_idle);

}  // namespace tapsight
