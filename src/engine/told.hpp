#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "screen/identities.hpp"
#include "screen/meaning.hpp"

namespace tapsight {

/// What each element meant when each caller last learnt of it.
struct Told {
  struct Record {
    std::string caller;
    Meaning meaning;
  };
  std::map<uint64_t, std::vector<Record>> records;  ///< By uid, the latest last.

  /// For a caller that has only been passed the ref, what the latest other one was told. Null if nobody was.
  const Meaning* find(const std::string& caller, uint64_t uid) const;
  void tell(const std::string& caller, uint64_t uid, Meaning meaning);

  /// For an answer that has the element's own line, but not what is around it.
  void tell_line(const std::string& caller, uint64_t uid, Meaning meaning);

  /// Tells of all in view that a ref, a row's number or a name can stand for.
  void tell_visible(const std::string& caller, const Screen& screen);

  /// For a command that printed nothing: what it changed itself is no news, but what had changed before it still is. So
  /// is a new name for a control that it did not aim at.
  void follow(const std::string& caller, const Screen& before, const Screen& now, const std::set<uint64_t>& aimed_at);

  void forget_unknown(const Identities& identities);
};

}  // namespace tapsight
