#include "platforms/folder_swap.hpp"

namespace tapsight {
namespace {

// The old entries are in the first of these folders while some may still be in place, and in the second when none is.
constexpr const char* k_some_old_entries = "moving";
constexpr const char* k_all_old_entries = "old";
constexpr const char* k_new_entries = "new";

bool entry_exists(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

Result<> rename_entry(const Path& from, const Path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  return error ? fail_errno("move " + display_path(from), error.value()) : Result<>();
}

Result<> make_swap_folder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return error ? fail_errno("create " + display_path(path), error.value()) : Result<>();
}

}  // namespace

bool FolderSwap::is_unfinished() const {
  return entry_exists(work_folder());
}

Result<> FolderSwap::move_entries(const Path& from, const Path& to) const {
  for (const std::string& name : m_names) {
    if (entry_exists(from / name)) {
      remove_path(to / name);
      TRY(rename_entry(from / name, to / name));
    }
  }
  return {};
}

Result<Path> FolderSwap::begin() const {
  TRY(roll_back());
  TRY(finish());
  TRY(make_swap_folder(work_folder() / k_new_entries));
  return work_folder() / k_new_entries;
}

Result<> FolderSwap::swap() const {
  const Path work = work_folder();
  TRY(make_swap_folder(work / k_some_old_entries));
  TRY(move_entries(m_folder, work / k_some_old_entries));
  TRY(rename_entry(work / k_some_old_entries, work / k_all_old_entries));
  return move_entries(work / k_new_entries, m_folder);
}

Result<> FolderSwap::roll_back() const {
  const Path work = work_folder();
  if (entry_exists(work / k_all_old_entries)) {
    TRY(move_entries(m_folder, work / k_new_entries));
    TRY(rename_entry(work / k_all_old_entries, work / k_some_old_entries));
  }
  return move_entries(work / k_some_old_entries, m_folder);
}

Result<> FolderSwap::finish() const {
  const Path discarded = m_folder / ".tapsight-gone";
  remove_path(discarded);
  if (is_unfinished()) {
    TRY(rename_entry(work_folder(), discarded));
    remove_path(discarded);
  }
  return {};
}

}  // namespace tapsight
