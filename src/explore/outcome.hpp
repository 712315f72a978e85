#pragma once

#include "explore/saved_map.hpp"

namespace tapsight {

/// All that one `explore` has found.
struct ExploreOutcome {
  const Exploration& exploration;
  Millis time{};
  bool was_interrupted = false;
  bool has_restored = true;  ///< False if the device could not save the app's data.
  std::optional<SavedMap> saved;
  std::optional<FlowRun> compared;
  size_t first_new_screen = 0;  ///< After a comparison, the screens from this one on are not in the saved map.

  /// The steps to print for a finding.
  static Steps steps_of(const Finding& finding);

  /// How many screens differ from the saved map, or are new.
  size_t count_differences() const;

  /// The line that says how much was covered, and those that say what was not.
  std::string heading() const;
  std::vector<std::string> remarks() const;

  /// Such as `leaked-value "$NaN": … (on 2 more screens)`.
  std::string finding_line(const Finding& finding) const;

  std::string text() const;
  Json json() const;

  /// A self-contained page that shows the screens as a tree of pictures.
  std::string html() const;
};

}  // namespace tapsight
