#pragma once

#include "commands/command.hpp"

namespace tapsight {

/// A verb of `tapsight snapshot` that reads a stored bundle.
struct BundleQuery {
  std::string_view name;
  std::string_view synopsis;
  std::string_view summary;
  std::vector<std::string> options;  ///< Its own, of the command's.
  Result<Reply> (*run)(Arguments&);
};

const std::vector<BundleQuery>& bundle_queries();
Options bundle_query_options();

}  // namespace tapsight
