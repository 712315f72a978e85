#pragma once

#include "engine/look/locate.hpp"

namespace tapsight {

/// Fails unless the screen proves that the target is not on it. Having no match is not enough: the screen may be
/// hidden or broken, and the label may be spelt otherwise.
Result<> expect_gone(const Session& session, const Matches& matches, const Target& target);

}  // namespace tapsight
