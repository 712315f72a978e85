#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/os/fd.hpp"
#include "base/result.hpp"

namespace tapsight {

using Path = std::filesystem::path;

/// Opens close-on-exec; a new file is private. On failure the result is empty and `errno` says why.
Fd open_file(const Path& path, int flags);

/// Creates a file and locks it until the result is closed. Empty if that fails, or if another process has the lock.
Fd try_lock_file(const Path& path);

/// Streams a file, or standard input for "-". An error from `consume` ends the reading.
Result<> each_chunk(const Path& path, const std::function<Result<>(std::string_view)>& consume);

/// Reads a whole file, or standard input for "-". More than `limit` bytes is refused.
Result<std::string> read_file(const Path& path, size_t limit);

/// As `read_file`, giving UTF-8 without a byte order mark. UTF-16 with a mark is converted; other encodings are
/// refused.
Result<std::string> read_text_file(const Path& path, size_t limit);

/// Replaces a file atomically, so that a failure leaves the old file intact.
Result<> write_file(const Path& path, std::string_view bytes);

bool is_same_file(int fd, const Path& path);

void remove_path(const Path& path);

/// Creates the directory if needed. Checks that it is not a symlink, that `owner` owns it, and that it has none of the
/// permission bits in `forbidden_mode`.
Result<> ensure_private_directory(const Path& path, uid_t owner, mode_t forbidden_mode);

/// The `file:` URL of a path.
std::string file_url(const Path& path);

/// The path that a `file://` URL names. Any other text is a path already.
Path path_of_file(const std::string& url_or_path);

/// How a file is named in messages.
std::string display_path(const Path& path);

}  // namespace tapsight
