#include "daemon/home.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/os/process.hpp"
#include "base/os/state_folders.hpp"
#include "base/text.hpp"

namespace tapsight {

Path home_path() {
  const std::string configured = environment_value("TAPSIGHT_HOME");
  const Path home = configured.empty() ? default_home() : std::filesystem::absolute(configured).lexically_normal();
  return home.has_filename() ? home : home.parent_path();
}

Result<Path> prepare_home() {
  Path home = home_path();
  std::error_code ignored;
  std::filesystem::create_directories(home.parent_path(), ignored);
  TRY(ensure_private_directory(home, geteuid(), 0002));
  return home;
}

Result<Fd> DeviceFolder::try_lock() const {
  Fd lock = open_file(path / "lock", O_RDWR | O_CREAT | O_NOFOLLOW);
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) {
    return lock;
  }
  return errno == EWOULDBLOCK ? Result<Fd>(Fd()) : fail_errno("lock " + display_path(path / "lock"), errno);
}

Result<DeviceFolder> prepare_device_folder(const std::string& id) {
  const Path home = TRY(prepare_home());
  DeviceFolder folder{id, home / fmt::format("{:016x}", hash_text(id))};
  TRY(ensure_private_directory(folder.path, geteuid(), 0077));
  if (access((folder.path / "id").c_str(), F_OK) != 0) {
    if (access(folder.path.c_str(), W_OK) != 0) {
      return fail_errno("write in " + display_path(folder.path), errno);
    }
    TRY(write_file(folder.path / "id", id));
  }
  return folder;
}

Result<std::vector<DeviceFolder>> known_device_folders() {
  std::vector<DeviceFolder> folders;
  std::error_code ignored;
  const Path home = TRY(prepare_home());
  for (const auto& entry : std::filesystem::directory_iterator(home, ignored)) {
    const Result<std::string> id = read_file(entry.path() / "id", 65536);
    if (id && ensure_private_directory(entry.path(), geteuid(), 0077)) {
      folders.push_back({*id, entry.path()});
    }
  }
  std::ranges::sort(folders, {}, &DeviceFolder::id);
  return folders;
}

}  // namespace tapsight
