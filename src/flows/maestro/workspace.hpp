#pragma once

#include <set>

#include "base/os/files.hpp"

namespace tapsight {

struct TagFilter {
  std::set<std::string> include;  ///< Unless this is empty, a flow needs one of these tags.
  std::set<std::string> exclude;
};

bool is_maestro_file(const Path& file);

/// Whether the flow's header has tags that the filter lets through. A damaged flow passes, so that it is reported.
bool has_wanted_tags(const Path& flow, const TagFilter& filter);

/// The flows that Maestro would run for a folder, in order: the top-level ones, or those that config.yaml selects.
Result<std::vector<Path>> maestro_flows_in(const Path& folder, TagFilter filter);

}  // namespace tapsight
