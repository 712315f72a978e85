#pragma once

#include "base/os/files.hpp"
#include "device/device.hpp"

namespace tapsight {

// Filming runs alongside other commands. The process that drives the device keeps the newest frame in a file for as
// long as any viewer holds a lock, which the kernel releases however the viewer exits.

Path newest_frame_path(const Path& folder);

/// Takes a viewer's lock. Keep the result open while frames are wanted.
Result<Fd> claim_film(const Path& folder);

bool film_is_claimed(const Path& folder);

/// Returns once the first frame is in its file.
Result<> start_film(Device& device, const Path& folder, const Cancel& cancel);
void stop_film(Device& device, const Path& folder);

}  // namespace tapsight
