#pragma once

#include "device/conditions.hpp"
#include "engine/session.hpp"

// Changes a device's conditions. The original values are saved to disk first, so that a crash loses nothing.

namespace tapsight {

enum class Lifetime {
  until_reset,  ///< The change lasts until `conditions --reset`.
  temporary,    ///< The command undoes the change before it ends, unless it crashes.
};

/// The device's interface for conditions, or an error if it has none.
Result<StateControl*> adjustable(Session& session);

/// Makes all the changes or none, and returns the new states of the conditions.
Result<std::map<Condition, ConditionState>> change_conditions(Session& session, const Conditions& wanted,
                                                              Lifetime lifetime);

/// Undoes the temporary changes, and with `until_reset` all changes. Returns the conditions that were restored. A
/// change that cannot be undone stays in the file.
Result<std::vector<Condition>> undo_conditions(Session& session, Lifetime lifetime);

/// Undoes the temporary changes that a crashed process left behind, and adds a notice if there were any.
void undo_interrupted_changes(Session& session);

/// The conditions that `undo_conditions` would restore.
Result<std::set<Condition>> changed_conditions(Session& session);

}  // namespace tapsight
