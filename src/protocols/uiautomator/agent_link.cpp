#include "protocols/uiautomator/agent_link.hpp"

namespace tapsight {
namespace {

Failure agent_link_error(Io io) {
  if (io == Io::cancelled) {
    return fail(Code::cancelled, "cancelled");
  }
  if (io == Io::timed_out) {
    return fail(Code::timeout, "the agent on the device does not answer", "try again");
  }
  return fail(Code::device_unavailable, "the link to the agent on the device broke", "try again");
}

}  // namespace

bool AgentLink::is_open() {
  // The agent only sends replies, so a readable socket means the end of the stream.
  if (m_socket && wait_readable(m_socket.get(), Clock::now()) != Io::timed_out) {
    m_socket.close();
  }
  return static_cast<bool>(m_socket);
}

Result<AgentReply> AgentLink::call(const Json& request, Millis timeout, const Cancel* cancel) {
  const Instant deadline = after(timeout);
  std::string line;
  Io io = m_socket ? write_all(m_socket.get(), json_line(request) + "\n", deadline) : Io::closed;
  io = io == Io::done ? m_reader.read(m_socket.get(), line, deadline, cancel) : io;
  if (io != Io::done) {
    *this = {};
    return agent_link_error(io);
  }
  const size_t tab = std::min(line.find('\t'), line.size());
  AgentReply reply{parse_json(std::string_view(line).substr(0, tab))};
  reply.body = std::move(line.erase(0, tab + 1));
  return reply;
}

}  // namespace tapsight
