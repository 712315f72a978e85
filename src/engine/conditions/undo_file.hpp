#pragma once

#include "engine/session.hpp"

// Files that say how to undo a change to a device. A phone or a simulator stays changed when this machine restarts, and
// emulators share their serials, so their files are kept beside the checkpoints, under the device's lasting id.

namespace tapsight {

/// The device's file of this kind, such as "conditions", if it has one.
std::optional<Path> find_undo_file(Session& session, const std::string& kind);

Result<> write_undo_file(Session& session, const std::string& kind, const Json& content);
void remove_undo_file(Session& session, const std::string& kind);

}  // namespace tapsight
