#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/os/files.hpp"

// What has changed on disk under a development server. `server` is the answer of the page's `devServer` tool.

namespace tapsight {

struct EditedFile {
  std::string name;  ///< From the server's folder, or absolute.
  double time = 0;   ///< As `change_time` gives it. For a deleted file, its folder's.
  bool is_deleted = false;
};

/// The folder that has the page's files: the one that the server names, or else the caller's or one above it.
Result<Path> server_folder(const Json& server, const Path& caller_folder);

/// The page's files that have changed since just before it loaded, and in any case the newest one. Newest first.
std::vector<EditedFile> edited_page_files(const Json& server, const Path& folder);

/// The folder's other files that have changed since the page loaded. Newest first.
Result<std::vector<EditedFile>> other_edited_files(const Json& server, const Path& folder);

/// Whether it is a style sheet that Vite may build into another one, or the settings for such a build.
bool is_imported_style(const Json& server, const EditedFile& other);

/// Whether a file that the page never asks for still shapes it, and the page has yet to catch up with the file.
bool is_behind(const Json& server, const Path& folder, const EditedFile& other);

}  // namespace tapsight
