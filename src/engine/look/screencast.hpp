#pragma once

#include <memory>

#include "base/os/files.hpp"
#include "device/device.hpp"
#include "engine/look/film.hpp"

namespace tapsight {

// A screencast runs alongside other commands. The process that drives the device keeps the newest frame in a file for
// as long as any viewer holds a lock, which the kernel releases however the viewer exits.

Path latest_frame_path(const Path& folder);

/// Takes a viewer's lock. Keep the result open while frames are wanted.
Result<Fd> join_screencast(const Path& folder);

bool has_screencast_viewer(const Path& folder);

/// Returns once the first frame is in its file. Each frame also goes to `film`.
Result<> start_screencast(Device& device, const Path& folder, const std::shared_ptr<Film>& film, const Cancel& cancel);
void stop_screencast(Device& device, const Path& folder);

}  // namespace tapsight
