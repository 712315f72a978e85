#pragma once

#include "engine/session.hpp"

// What `explore` changes on a device, and how that is undone.

namespace tapsight {

/// The caller of `explore`'s own commands, which the history leaves out.
inline constexpr const char* k_explore_caller = "tapsight explore";

/// The file that `explore` keeps locked while it runs.
Path exploration_lock(const Path& device_folder);

/// Saves the app's data. Returns the folder that has it, or an empty path if a phone cannot save it.
Result<Path> begin_exploration(Session& session, const std::string& app, bool is_page);

/// Puts the app's data back, lets its requests through again, and opens it.
Result<> end_exploration(Session& session);

/// Ends an exploration whose process has gone. No command may run until this has succeeded.
Result<> undo_interrupted_exploration(Session& session);

}  // namespace tapsight
