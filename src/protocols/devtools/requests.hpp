#pragma once

#include <deque>
#include <optional>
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
  std::string session;

  bool is_from_script() const { return type == "Fetch" || type == "XHR"; }

  /// Returns the status, the failure or "pending".
  std::string outcome() const {
    if (status != 0) {
      return std::to_string(status);
    }
    return failure.empty() ? "pending" : failure;
  }
};

/// The latest requests of a page, from DevTools events. Their bodies stay in the browser.
class Requests {
 public:
  /// Records an event. Returns a description if a document, a script, a style sheet or a fetch has just failed.
  std::optional<std::string> on_event(const std::string& method, const Json& params, const std::string& session);
  const std::deque<PageRequest>& all() const { return m_requests; }

  void clear() { m_requests.clear(); }

 private:
  std::deque<PageRequest> m_requests;
};

}  // namespace tapsight
