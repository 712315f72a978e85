#pragma once

#include "engine/locate/related.hpp"

namespace tapsight {

/// Something that should be true of the screen, or of the app's values.
struct Expectation {
  Target target;
  std::string value_name;  ///< If set, the check is about this value of the app's, and not about `target`.
  bool gone = false;
  std::optional<std::string> value;
  std::vector<std::string> states;
};

/// The states that a check can ask for.
const std::vector<std::string>& state_names();

struct CheckMatch {
  View view;
  std::string line;          ///< The line that describes what was found.
  std::vector<Entry> found;  ///< The element that the line describes, if any.
};

/// Records the check's line as shown. A check prints only that line, so the caller learns nothing else.
void record_found(Session& session, const CheckMatch& match);

/// Looks until the expectation holds. With no time to wait, it looks once and fails as an assertion.
/// A screen that cannot be read gives a device error, and never counts as "gone".
Result<CheckMatch> await_condition(Session& session, const Expectation& expected, Millis timeout);

/// The same, but the expectation must still hold once the screen is idle: an app may roll back an optimistic update.
Result<CheckMatch> await_stable_condition(Session& session, const Expectation& expected, Millis timeout,
                                          Millis max_wait);

}  // namespace tapsight
