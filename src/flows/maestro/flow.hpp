#pragma once

#include "flows/maestro/yaml.hpp"
#include "flows/player.hpp"

// Maestro's flow files, as statements that run tapsight's commands: docs/other-tools.md#maestro.

namespace tapsight {

/// Fails unless the file's documents are a header that names the app, and a list.
Result<> check_flow_layout(const Path& file, const std::vector<Yaml>& documents);

bool is_maestro_command(std::string_view name);

/// Reads and checks a flow with its sub-flows and scripts. The statements share state, so they can be played only once.
Result<Statements> read_maestro_flow(const Path& file, const Variables& preset);

}  // namespace tapsight
