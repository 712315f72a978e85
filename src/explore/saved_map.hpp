#pragma once

#include "explore/exploration.hpp"
#include "flows/results.hpp"

// The map as a `.screens` file, in which each screen's step is the `batch` that reaches it: docs/explore.md.

namespace tapsight {

/// Refuses a folder in which saving the map would replace a file of the user's.
Result<> check_map_replaceable(const Path& folder);

/// Returns a run whose `saved` has the map's screens.
Result<FlowRun> load_map(const Path& folder);

/// The steps of a saved screen. Only those that `explore` itself takes are accepted.
Result<Steps> steps_of(const SavedScreen& screen);

struct SavedMap {
  Path file;
  size_t unrepeatable = 0;  ///< The screens that were left out, since their steps led elsewhere the second time.
  Coverage coverage;
};

/// Goes to each screen again from the app's saved data, learns its noise, and writes the file.
Result<SavedMap> save_map(Exploration& exploration, Visitor& visitor, const Path& folder, Millis watch);

/// Goes to each saved screen and compares it. Each of `run.results` is then a screen, with its differences as its
/// findings. The screens are added to the map, with only their new controls left to try.
Result<> compare_map(Exploration& exploration, Visitor& visitor, FlowRun& run, const Path& folder, Millis watch);

}  // namespace tapsight
