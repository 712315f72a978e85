#pragma once

#include "explore/outcome.hpp"

namespace tapsight {

struct ExploreOptions {
  Millis time_limit{};
  Millis watch{};
  size_t jobs = 1;
  Path save_to;
  Path against;
};

/// Explores or compares the app on the device, and then puts its data back. An error that ends the walk early is left
/// in `exploration`, so that what was found is not lost.
Result<ExploreOutcome> explore_app(Exploration& exploration, Host& host, const std::string& device,
                                   const ExploreScope& scope, const ExploreOptions& options);

}  // namespace tapsight
