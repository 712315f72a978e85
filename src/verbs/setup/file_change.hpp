#pragma once

#include <functional>

#include "base/os/files.hpp"
#include "verbs/setup/agent_settings.hpp"
#include "verbs/spec/arguments.hpp"

// The changes that `init` makes to files, and how `--uninstall` undoes them.

namespace tapsight {

struct FileChange {
  Path file;
  std::string before;  ///< Empty if there is no such file.
  std::string after;
  bool drops_user_edits = false;
  bool removes_file = false;
  bool removes_folder = false;  ///< The file's folder goes too, if that leaves it empty.
  Json origin;                  ///< Unless null, what to write in the file's `origin_record`.
};

Result<FileChange> unchanged_file(const Path& file);

/// Returns a file's text with tapsight's part, or without it. An error says what is wrong with the text.
using SettingsEdit = std::function<Result<EditedSettings>(const std::string& text, bool has_part)>;

/// The change to a file of the user's that adds tapsight's part, or with `uninstalls` removes it.
Result<FileChange> edited_file(const Path& file, const SettingsEdit& edit, bool uninstalls);

/// Returns the start of the line that reports the change, such as "wrote".
Result<std::string> apply_change(const FileChange& change, const Arguments& arguments);

}  // namespace tapsight
