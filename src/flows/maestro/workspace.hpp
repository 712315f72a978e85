#pragma once

#include <set>

#include "flows/player.hpp"
#include "verbs/spec/arguments.hpp"

namespace tapsight {

bool is_maestro_file(const Path& file);

struct TagFilter {
  std::set<std::string> include;  ///< Unless this is empty, a flow needs one of these tags.
  std::set<std::string> exclude;
};

/// Chooses the Maestro flows for one `run`, by its options and by config.yaml.
class MaestroWorkspace {
 public:
  static Result<MaestroWorkspace> from(const Arguments& arguments);

  /// The tags that the options give.
  const TagFilter& tags() const { return m_tags; }

  /// Whether to run a file that the command line names. Tags do not apply if it is the only one.
  bool wants(const Path& file) const;

  /// The flows that Maestro would run for a folder, in order: the top-level ones, or those that its config selects.
  Result<std::vector<Path>> flows_in(const Path& folder);

  /// Reads a flow. Under `continueOnFailure: false`, it will fail with no step if an earlier one of its sequence has.
  Result<Statements> read(const Path& file, const Variables& variables) const;

 private:
  Result<> note_sequence(const Json& config, const std::vector<Path>& sequence);

  TagFilter m_tags;
  bool m_has_one_word = false;
  bool m_shares_one_device = true;
  Path m_config_file;  ///< From `--config`, or empty.
  Json m_config;

  /// For each flow of a sequence that stops at a failure: where the sequence keeps the name of the flow that failed.
  std::map<Path, std::shared_ptr<std::string>> m_sequence_failures;
};

}  // namespace tapsight
