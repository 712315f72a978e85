#pragma once

#include <deque>
#include <string>

#include "base/json.hpp"

namespace tapsight {

struct PageRequest {
  std::string id;
  std::string method;
  std::string url;
  std::string type;  ///< As DevTools names it: Document, Fetch, Image and so on.
  int status = 0;    ///< 0 until a response comes.
  std::string failure;
};

/// The latest requests of a page, from DevTools events. Headers and bodies are not kept.
class Requests {
 public:
  void notice(const std::string& method, const Json& params);
  const std::deque<PageRequest>& all() const { return m_requests; }

  void clear() { m_requests.clear(); }

 private:
  std::deque<PageRequest> m_requests;
};

}  // namespace tapsight
