#pragma once

#include "device/conditions.hpp"
#include "engine/session.hpp"

// Changes a device's conditions. How to undo each is on disk before it is made, so a crash loses nothing.

namespace tapsight {

enum class Lasting {
  until_reset,  ///< The user asked for it.
  briefly,      ///< The command that made it undoes it. One that is found later was left by a crash.
};

Result<Adjustable*> adjustable(Session& session);

/// Makes all the changes or none, and gives the conditions as they then read.
Result<std::map<Condition, ConditionState>> change_conditions(Session& session, const Conditions& wanted,
                                                              Lasting lasting);

/// Undoes the brief changes, and with `until_reset` the others too. Gives their conditions. What fails stays on record.
Result<std::vector<Condition>> undo_conditions(Session& session, Lasting lasting);

/// For a process that takes over a device. It leaves a notice if there was anything to undo.
void undo_interrupted_changes(Session& session);

/// Those that `undo_conditions` would put back.
Result<std::set<Condition>> changed_conditions(const Session& session);

}  // namespace tapsight
