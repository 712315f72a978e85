#include "engine/look/screencast.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "device/abilities.hpp"

namespace tapsight {

Path latest_frame_path(const Path& folder) {
  return folder / "frame.jpg";
}

Result<Fd> join_screencast(const Path& folder) {
  Fd lock_file = open_file(folder / "film.lock", O_RDWR | O_CREAT);
  if (!lock_file || flock(lock_file.get(), LOCK_SH) != 0) {
    return fail_errno("lock a file in " + display_path(folder), errno);
  }
  return lock_file;
}

bool has_screencast_viewer(const Path& folder) {
  const Fd lock_file = open_file(folder / "film.lock", O_RDWR);
  return lock_file && flock(lock_file.get(), LOCK_EX | LOCK_NB) != 0;
}

Result<> start_screencast(Device& device, const Path& folder, const std::shared_ptr<Film>& film, const Cancel& cancel) {
  const Path frame = latest_frame_path(folder);
  remove_path(frame);
  SystemServices& services = *TRY(ability<SystemServices>(device, "be filmed", "tapsight screenshot"));
  TRY(services.start_filming([frame, film](std::string_view jpeg) {
    film->add(jpeg);
    std::ignore = write_file(frame, jpeg);
  }));
  for (const Instant deadline = after(5s); !std::filesystem::exists(frame);) {
    if (passed(deadline) || cancel.raised() || !device.idle(after(10ms), cancel)) {
      services.stop_filming();
      return fail(Code::device_unavailable, "the device sends no frames", "tapsight ui");
    }
  }
  return {};
}

void stop_screencast(Device& device, const Path& folder) {
  if (auto* services = dynamic_cast<SystemServices*>(&device)) {
    services->stop_filming();
  }
  remove_path(latest_frame_path(folder));
}

}  // namespace tapsight
