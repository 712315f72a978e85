#pragma once

#include <set>

#include "base/os/files.hpp"

namespace tapsight {

struct TagFilter {
  std::set<std::string> include;  ///< If it has any, a flow needs one of them.
  std::set<std::string> exclude;
};

bool is_maestro_file(const Path& file);

/// Whether the flow's header has tags that the filter lets through. A damaged flow passes, so that it is reported.
bool has_wanted_tags(const Path& flow, const TagFilter& filter);

/// The flows that Maestro would run for a folder: those at its top, or those that its config.yaml chooses, in its
/// order.
Result<std::vector<Path>> maestro_flows_in(const Path& folder, TagFilter filter);

}  // namespace tapsight
