#pragma once

#include "device/abilities.hpp"

namespace tapsight {

/// A regular expression that matches a request's `METHOD URL` in full if the request signs out or, unless
/// `allows_writes`, may change a server's data. It is valid in RE2 and in Java.
std::string guarded_requests(bool allows_writes);

/// The title of the page that a browser shows in place of one that was held back.
inline constexpr std::string_view k_held_page_title = "Held back by tapsight";

/// If saved data has this file, a browser that loads it keeps the cookies that a server has renewed since.
inline constexpr const char* k_keep_sessions_file = "keep-sessions";

struct GuardRules {
  std::string origin;  ///< A page may not leave it.
  bool allows_writes = false;

  bool operator==(const GuardRules&) const = default;
};

/// Keeps an app's requests from reaching their servers, for `explore`.
class RequestGuard : public Ability {
 public:
  /// An empty `rules` lets all requests through again.
  virtual Result<> guard_requests(const std::optional<GuardRules>& rules, const Cancel& cancel) = 0;
  virtual std::vector<std::string> take_held_requests() = 0;
};

/// A request's method and address, without the query.
std::string describe_request(std::string_view method, std::string url);

}  // namespace tapsight
