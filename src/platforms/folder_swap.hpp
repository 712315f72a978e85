#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"

namespace tapsight {

/// Replaces some entries of a folder, so that `roll_back` can undo a failure or a kill at any point before `finish`.
/// It works only by renaming, and its whole state is on the disk.
class FolderSwap {
 public:
  FolderSwap(Path folder, std::vector<std::string> names) : m_folder(std::move(folder)), m_names(std::move(names)) {}

  /// Exists from `begin` until `finish`. The caller may keep files of its own there.
  Path work_folder() const { return m_folder / ".tapsight-swap"; }
  bool is_unfinished() const;

  /// Returns an empty folder, for the caller to put the new entries in.
  Result<Path> begin() const;

  /// Moves the old entries aside, and the new ones in.
  Result<> swap() const;

  /// Moves the old entries back.
  Result<> roll_back() const;

  /// Makes the entries that are in place final, and deletes the others.
  Result<> finish() const;

 private:
  Result<> move_entries(const Path& from, const Path& to) const;

  Path m_folder;
  std::vector<std::string> m_names;
};

}  // namespace tapsight
