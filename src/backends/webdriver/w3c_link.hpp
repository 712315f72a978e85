#pragma once

#include <string>

#include "base/fd.hpp"
#include "base/json.hpp"
#include "base/result.hpp"

namespace tapsight {

struct W3cReply {
  Json value;
  std::string session;  ///< Where the server names it beside the value, as WebDriverAgent does.
  std::string error;    ///< The protocol's name for a failure, such as "no such element". Empty on success.
  std::string message;
};

/// A server that speaks W3C WebDriver's JSON over HTTP.
class W3cLink {
 public:
  /// `name` stands for the server in messages, and `remedy` is the hint for one that cannot be reached.
  static Result<W3cLink> to(const std::string& url, std::string name, std::string remedy);

  /// A GET if `body` is null, and otherwise a POST. It fails only if no reply came, and then `Error::sent` says
  /// whether the request had left.
  Result<W3cReply> call(const std::string& path, const Json& body, Millis patience, const Cancel& cancel) const;

  /// The reply's value, or its error as ours.
  Result<Json> value_of(W3cReply reply) const;

 private:
  std::string m_host;
  std::string m_port;
  std::string m_prefix;
  std::string m_name;
  std::string m_remedy;
};

}  // namespace tapsight
