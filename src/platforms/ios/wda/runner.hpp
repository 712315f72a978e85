#pragma once

#include <string>

#include "gesture/touch_path.hpp"
#include "protocols/w3c/w3c_link.hpp"

namespace tapsight {

/// A client of a WebDriverAgent that the user has started.
class Runner {
 public:
  static Result<Runner> at(const std::string& url);

  /// Sends a GET that needs no session, and returns the reply's value.
  Result<Json> get(const std::string& path, const Cancel& cancel, Millis max_wait = 60s) const;

  /// Sends a request in the session, which is created if there is none. It is a GET if `body` is null.
  Result<W3cReply> attempt(const std::string& path, const Json& body, const Cancel& cancel, Millis max_wait = 60s);
  Result<Json> ask(const std::string& path, const Json& body, const Cancel& cancel);

  /// Sends input. If the input may have arrived before a failure, the code is `Code::outcome_unknown`.
  Result<> send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration = 0ms);
  Result<> send_without_session(const std::string& path, const Cancel& cancel) const;
  Result<> touch(const TouchPath& path, const Cancel& cancel);

 private:
  explicit Runner(WebDriverClient link) : m_link(std::move(link)) {}
  Result<> join_session(const Cancel& cancel);

  WebDriverClient m_link;
  std::string m_session;
};

}  // namespace tapsight
