#include "base/os/files.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/text.hpp"

namespace tapsight {
namespace {

Failure read_failure(const Path& path, int number) {
  return fail(Code::bad_input,
              fmt::format("cannot read {}: {}", display_path(path), std::generic_category().message(number)),
              "check the path; - reads standard input");
}

/// Stops at the first invalid code unit, so the format's parser then sees a truncated file.
std::string from_utf16(std::string& bytes) {
  std::string out(bytes.size() * 2, '\0');
  char* from = bytes.data();
  char* to = out.data();
  size_t from_left = bytes.size();
  size_t to_left = out.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &from_left, &to, &to_left);
  iconv_close(converter);
  out.resize(out.size() - to_left);
  return out;
}

}  // namespace

Fd open_file(const Path& path, int flags) {
  return Fd(open(path.c_str(), flags | O_CLOEXEC, 0600));
}

std::string display_path(const Path& path) {
  return path == "-" ? "standard input" : escape(path.string());
}

Path path_of_file(const std::string& url_or_path) {
  constexpr std::string_view k_scheme = "file://";
  return url_or_path.starts_with(k_scheme) ? percent_decoded(url_or_path.substr(k_scheme.size())) : url_or_path;
}

std::string file_url(const Path& path) {
  return "file://" + percent_encoded(std::filesystem::absolute(path).string(), "/-._~");
}

Fd try_lock_file(const Path& path) {
  Fd lock = open_file(path, O_RDWR | O_CREAT);
  return lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Fd();
}

Result<> each_chunk(const Path& path, const std::function<Result<>(std::string_view)>& consume) {
  const Fd file = path == "-" ? Fd(dup(STDIN_FILENO)) : open_file(path, O_RDONLY);
  if (!file) {
    return read_failure(path, errno);
  }
  std::array<char, 65536> chunk;
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0) {
      return read_failure(path, errno);
    }
    TRY(consume({chunk.data(), static_cast<size_t>(count)}));
  }
  return {};
}

Result<std::string> read_file(const Path& path, size_t limit) {
  std::string bytes;
  TRY(each_chunk(path, [&](std::string_view chunk) -> Result<> {
    if (bytes.append(chunk).size() > limit) {
      return fail(Code::bad_input,
                  fmt::format("{} is larger than the limit of {} MB", display_path(path), limit >> 20U),
                  "check that it is the right file");
    }
    return {};
  }));
  return bytes;
}

Result<std::string> read_text_file(const Path& path, size_t limit) {
  std::string text = TRY(read_file(path, limit));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = from_utf16(text);
  } else if (text.starts_with("\xEF\xBB\xBF")) {
    text.erase(0, 3);
  }
  if (const size_t bad = std::min(first_invalid_byte(text).value_or(text.size()), text.find('\0')); bad < text.size()) {
    return fail(Code::bad_input, fmt::format("{} is not UTF-8 text (at byte {})", display_path(path), bad),
                "check that it is the right file, and save it as UTF-8");
  }
  return text;
}

Result<> write_file(const Path& path, std::string_view bytes) {
  // A device or a pipe is written in place: renaming over it would replace it.
  std::error_code ignored;
  const std::filesystem::file_status old = std::filesystem::status(path, ignored);
  const bool is_special_file = std::filesystem::is_other(old);
  const Path temporary = is_special_file ? path : Path(fmt::format("{}.{}.tmp", path.string(), getpid()));
  // The new file gets the old one's permissions, so that a private file stays private.
  const auto mode =
      static_cast<mode_t>(std::filesystem::exists(old) ? old.permissions() : std::filesystem::perms{0666});
  const Fd file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
  if (file && write_all(file.get(), bytes, after(60s)) == Io::done &&
      (is_special_file || rename(temporary.c_str(), path.c_str()) == 0)) {
    return {};
  }
  const std::string cause = std::generic_category().message(errno);
  if (!is_special_file) {
    unlink(temporary.c_str());
  }
  return fail(Code::system_error, fmt::format("cannot write {}: {}", display_path(path), cause),
              "choose a folder that exists, is writable and has room");
}

bool is_same_file(int fd, const Path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(fd, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

void remove_path(const Path& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

Result<> ensure_private_directory(const Path& path, uid_t owner, mode_t forbidden_mode) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 &&
      ((mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) || lstat(path.c_str(), &status) != 0)) {
    return fail_errno("create " + display_path(path), errno);
  }
  std::string problem;
  if (S_ISLNK(status.st_mode)) {
    problem = "is a symbolic link";
  } else if (!S_ISDIR(status.st_mode)) {
    problem = "is not a directory";
  } else if (status.st_uid != owner) {
    problem = "belongs to another user";
  } else if ((status.st_mode & forbidden_mode) != 0) {
    problem = fmt::format("is open to other users (mode {:o})", status.st_mode & 0777U);
  } else {
    return {};
  }
  return fail(Code::system_error, fmt::format("{} {}, so it cannot hold tapsight's state", display_path(path), problem),
              "set TAPSIGHT_HOME to a directory of your own with mode 700");
}

}  // namespace tapsight
