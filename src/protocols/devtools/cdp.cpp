#include "protocols/devtools/cdp.hpp"

#include "base/text.hpp"

namespace tapsight {

int Cdp::post(const std::string& session, std::string_view method, Json params) {
  Json message = {{"id", ++m_last_id}, {"method", method}, {"params", std::move(params)}};
  if (!session.empty()) {
    message["sessionId"] = session;
  }
  m_closed = m_closed || m_link.send(json_line(message)) != Io::done;
  return m_last_id;
}

void Cdp::post_later(Instant due, const std::string& session, std::string method, Json params) {
  if (passed(due)) {
    post(session, method, std::move(params));
  } else {
    m_delayed.emplace(due, Delayed{session, std::move(method), std::move(params)});
  }
}

CdpReply Cdp::await(int id, const CdpWait& wait) {
  using Status = CdpReply::Status;
  std::string text;
  while (!m_closed) {
    if (wait.interrupt && wait.interrupt()) {
      return {Status::interrupted};
    }
    while (!m_delayed.empty() && passed(m_delayed.begin()->first)) {
      Delayed due = std::move(m_delayed.extract(m_delayed.begin()).mapped());
      post(due.session, due.method, std::move(due.params));
    }
    const Instant until = m_delayed.empty() ? wait.deadline : std::min(wait.deadline, m_delayed.begin()->first);
    const Io io = m_link.receive(text, until, wait.cancel);
    if (io == Io::timed_out && until < wait.deadline) {
      continue;
    }
    m_unresponsive = io != Io::done && (m_unresponsive || (io == Io::timed_out && id >= 0));
    if (io == Io::timed_out || io == Io::cancelled) {
      return {io == Io::timed_out ? Status::timed_out : Status::cancelled};
    }
    m_closed = io != Io::done;
    Json message = m_closed ? Json() : parse_json(text);
    if (member(message, "id") == id) {
      if (message.contains("error")) {
        return {Status::refused, {}, text_at(message["error"], "message")};
      }
      return {Status::ok, std::move(message["result"])};
    }
    if (const std::string method = text_at(message, "method"); !method.empty() && m_listener) {
      m_listener(method, member(message, "params"), text_at(message, "sessionId"));
    }
    // A page that logs without pause must not keep a wait from ending.
    if (passed(wait.deadline + 100ms)) {
      return {Status::timed_out};
    }
  }
  return {Status::closed};
}

CdpReply Cdp::call(const std::string& session, std::string_view method, Json params, const CdpWait& wait) {
  return await(post(session, method, std::move(params)), wait);
}

Result<> CdpReply::check(std::string_view action, Sent sent) const {
  return ok() ? Result<>() : cdp_failure(*this, action, sent);
}

Failure cdp_failure(const CdpReply& reply, std::string_view action, Sent sent) {
  using Status = CdpReply::Status;
  if (reply.status == Status::cancelled) {
    return fail(Code::cancelled, "cancelled", {}, sent);
  }
  std::string cause = reply.status == Status::closed ? "the browser has gone" : "the page does not respond";
  if (reply.status == Status::refused) {
    cause = "the browser said " + quote(reply.error);
  }
  if (sent == Sent::unknown) {
    return fail(Code::outcome_unknown, fmt::format("{} while trying to {}", cause, action),
                "look before trying again: tapsight ui", sent);
  }
  const char* hint =
      reply.status == Status::closed ? "tapsight open URL" : "try again, or start afresh: tapsight open URL";
  const bool is_busy = reply.status != Status::closed && reply.status != Status::refused;
  return as_transient(fail(Code::device_unavailable, fmt::format("could not {}: {}", action, cause), hint, sent),
                      is_busy);
}

}  // namespace tapsight
