#pragma once

#include "base/json.hpp"
#include "base/os/fd.hpp"

namespace tapsight {

struct AgentReply {
  Json header;
  std::string body;
};

/// A connection to a running agent.
class AgentLink {
 public:
  AgentLink() = default;
  explicit AgentLink(Fd socket) : m_socket(std::move(socket)) {}

  /// Whether the link is open at both ends.
  bool is_open();

  /// Sends a request and waits for the reply. A failure closes the link, so the agent drops the request and any touch.
  Result<AgentReply> call(const Json& request, Millis timeout, const Cancel* cancel);

 private:
  Fd m_socket;
  MessageReader m_reader{'\n', size_t{128} << 20U};
};

}  // namespace tapsight
