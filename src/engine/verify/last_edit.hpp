#pragma once

#include "engine/session.hpp"

namespace tapsight {

struct LoadedEdit {
  View view;
  std::string line;  ///< Names the last edit, and says whether it is in one of the page's files.
};

/// Waits until a page from Vite or Metro runs the files as they are on disk, and then looks at it. Time only ever
/// decides when to give up.
Result<LoadedEdit> await_last_edit(Session& session, const Path& caller_folder, Millis timeout, Millis max_settle);

}  // namespace tapsight
