#pragma once

#include "engine/locate/locate.hpp"

namespace tapsight {

inline Failure not_met(std::string message, std::string hint = "tapsight ui") {
  return fail(Code::assertion_failed, std::move(message), std::move(hint));
}

/// Fails unless the screen proves that the target is not on it. Having no match is not enough: the screen may be
/// hidden or broken, and the label may be spelt otherwise.
Result<> expect_gone(const Session& session, const Matches& matches, const Target& target);

}  // namespace tapsight
