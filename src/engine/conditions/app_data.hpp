#pragma once

#include "engine/session.hpp"

namespace tapsight {

/// Replaces an app's data with a checkpoint's. After a failure the app has its old data, or gets it back from
/// `undo_interrupted_restore`.
Result<> replace_app_data(Session& session, StateControl& device, const std::string& app, const Path& checkpoint);

/// Rolls back a `replace_app_data` that was left unfinished. No command may run until this has succeeded.
Result<> undo_interrupted_restore(Session& session);

}  // namespace tapsight
