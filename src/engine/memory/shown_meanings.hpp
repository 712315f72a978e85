#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "screen/identity/identities.hpp"
#include "screen/identity/meaning.hpp"

namespace tapsight {

/// What each element meant when it was last shown to each caller.
struct ShownMeanings {
  struct Record {
    std::string caller;
    Meaning meaning;
  };
  std::map<uint64_t, std::vector<Record>> records;  ///< By uid, the latest last.

  /// Falls back to the latest other caller's record, as the ref may have been passed on. Null if there is none.
  const Meaning* find(const std::string& caller, uint64_t uid) const;
  void record_shown(const std::string& caller, uint64_t uid, Meaning meaning);

  /// For an answer that shows the element's own line, but not its surroundings.
  void record_line(const std::string& caller, uint64_t uid, Meaning meaning);

  /// Records every visible element that a ref, a row number or a name can refer to.
  void record_visible(const std::string& caller, const Screen& screen);

  /// For a command that printed nothing: records its own changes as known to the caller. Changes from before the
  /// command stay unknown, as does a new label on a control that it did not aim at.
  void follow(const std::string& caller, const Screen& before, const Screen& now, const std::set<uint64_t>& aimed_at);

  void forget_unknown(const Identities& identities);
};

}  // namespace tapsight
