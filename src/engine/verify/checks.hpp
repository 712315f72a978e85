#pragma once

#include "engine/look/locate.hpp"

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
  std::vector<Entry> found;  ///< The element that the line is of, if it is of one.
};

/// Records a check's line as shown. That is all that it prints, and so all that it proves.
void record_found(Session& session, const CheckMatch& met);

/// Looks until the expectation holds. With no time to wait, it looks once and fails as an assertion.
/// A screen that cannot be read is its own error, and never counts as "gone".
Result<CheckMatch> await_condition(Session& session, const Expectation& expected, Millis timeout);

/// The same, but the expectation must still hold once the screen is idle: an app may undo what it showed in advance.
Result<CheckMatch> await_lasting_condition(Session& session, const Expectation& expected, Millis timeout,
                                           Millis max_wait);

}  // namespace tapsight
