#pragma once

#include <string>

#include "base/os/files.hpp"
#include "bundle/artifacts.hpp"

// Bundles on disk, under the working directory.

namespace tapsight {

inline constexpr size_t k_kept_bundles = 20;

/// Writes the bundle atomically, and removes the oldest bundles. Adds the id and file paths to `bundle.meta`.
Result<> store_bundle(Bundle& bundle, bool boxes);

class StoredBundle {
 public:
  /// By its id or its folder, or "latest".
  static Result<StoredBundle> open(const std::string& id);

  /// Whether a word could name a bundle, and so is not a ref.
  static bool is_id(const std::string& word);

  Result<std::string> text(const Artifact& artifact) const;

  /// The list or the object that one of the JSON files has under `key`.
  Result<Json> part(const char* file, const char* key) const;

 private:
  Result<Json> json(const char* file) const;

  Path m_folder;
};

}  // namespace tapsight
