#pragma once

#include <set>

#include "inspect/saved/saved_screen.hpp"

namespace tapsight {

/// Several looks at one screen, from which to learn what changes by itself.
struct Looks {
  std::vector<SavedScreen> watched;     ///< With no input between them. The first is the one that is saved.
  std::vector<SavedScreen> other_runs;  ///< The first look of each other run.
};

struct LearntScreen {
  SavedScreen screen;           ///< The first look, with patterns for its texts.
  std::set<std::string> brief;  ///< Patterns for the lines that went once, and for the notices that came late.
  bool has_noise = false;
  bool is_undecided = false;  ///< Something has changed just once, and a longer watch may show it to be noise.
};

/// A part is noise if it changed twice while it was watched, or differs in another run. One change is the app's own
/// progress, such as a toast that ends.
LearntScreen learn_noise(const Looks& looks);

}  // namespace tapsight
