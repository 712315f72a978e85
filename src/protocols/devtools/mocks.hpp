#pragma once

#include <vector>

#include "protocols/devtools/cdp.hpp"

namespace tapsight {

/// How to handle the requests whose address matches a pattern.
struct Mock {
  std::string pattern;  ///< `*` is any text. With no `*`, any address that contains the pattern matches.
  int status = 0;       ///< 0 lets the request go on to its server.
  std::string body;
  Millis delay{};
  bool fails = false;
  int uses = 0;
};

/// The regular expression that an address must match in full.
std::string mock_regex(const Mock& mock);

/// Such as `"/api/cart" answers 500`.
std::string describe_mock(const Mock& mock);

Json mocks_json(const std::vector<Mock>& mocks);
std::vector<Mock> mocks_from(const Json& saved);

class Mocks {
 public:
  const std::vector<Mock>& all() const { return m_mocks; }
  void replace(std::vector<Mock> mocks) { m_mocks = std::move(mocks); }

  /// Makes the session pause the requests that may match a mock.
  int post_patterns(Cdp& cdp, const std::string& session) const;

  /// Answers a `Fetch.requestPaused` event. The newest mock that matches decides.
  void answer(Cdp& cdp, const Json& paused_event, const std::string& session);

 private:
  std::vector<Mock> m_mocks;
};

}  // namespace tapsight
