#pragma once

#include <array>
#include <string>

#include "bundle/bundle.hpp"

// The five files of a bundle.

namespace tapsight {

inline constexpr int k_bundle_version = 1;

struct Artifact {
  const char* name;
  const char* file;
};

inline constexpr auto k_artifacts = std::to_array<Artifact>({{"compact", "compact.yml"},
                                                             {"full", "full.yml"},
                                                             {"refs", "refs.json"},
                                                             {"index", "index.json"},
                                                             {"meta", "meta.json"}});

/// In the order of `k_artifacts`. With `boxes`, the compact tree has bounds too.
std::array<std::string, k_artifacts.size()> render_artifacts(const Bundle& bundle, bool boxes);

}  // namespace tapsight
