#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/json.hpp"
#include "base/os/fd.hpp"
#include "base/result.hpp"

namespace tapsight {

/// Carries whole DevTools messages: over a launched browser's pipes, or a WebView's socket.
class CdpLink : public Interface {
 public:
  virtual Io send(std::string message) = 0;
  virtual Io receive(std::string& message, Instant deadline, const Cancel* cancel) = 0;
};

/// How a call ended.
struct CdpReply {
  enum class Status { ok, refused, interrupted, timed_out, cancelled, closed };

  Status status = Status::closed;
  Json result;
  std::string error;

  bool ok() const { return status == Status::ok; }
  /// Fails with `cdp_failure` unless the reply is ok.
  Result<> check(std::string_view action, Sent sent = Sent::no) const;
  /// The value that a script returned, for a `Runtime` call.
  const Json& value() const { return member(member(result, "result"), "value"); }
};

/// When to stop waiting.
struct CdpWait {
  Instant deadline = after(10s);
  const Cancel* cancel = nullptr;
  std::function<bool()> interrupt;  ///< Called after each event. The wait ends if it returns true.
};

/// A Chrome DevTools Protocol client. `session` selects a page or a frame, or the browser if it is empty. Events are
/// delivered while a call or `listen` waits.
class Cdp {
 public:
  using Listener = std::function<void(const std::string& method, const Json& params, const std::string& session)>;

  explicit Cdp(CdpLink& link) : m_link(link) {}

  void set_listener(Listener listener) { m_listener = std::move(listener); }

  /// Sends a command and returns its id. Its reply is dropped unless it comes while `await` waits for it.
  int post(const std::string& session, std::string_view method, Json params = Json::object());

  /// Queues a command. It is sent during the first `await`, `call` or `listen` that runs at or after `due`.
  void post_later(Instant due, const std::string& session, std::string method, Json params);
  CdpReply await(int id, const CdpWait& wait);
  CdpReply call(const std::string& session, std::string_view method, Json params = Json::object(),
                const CdpWait& wait = {});

  /// Delivers events until the wait ends.
  CdpReply::Status listen(const CdpWait& wait) { return await(-1, wait).status; }

  bool closed() const { return m_closed; }

  /// Whether a call has timed out, and no message has arrived since.
  bool is_unresponsive() const { return m_unresponsive; }

  /// A process that takes over a link continues the ids, so that it cannot mistake a late reply for its own.
  int last_id() const { return m_last_id; }
  void set_last_id(int id) { m_last_id = id; }

 private:
  struct Delayed {
    std::string session;
    std::string method;
    Json params;
  };

  CdpLink& m_link;
  std::multimap<Instant, Delayed> m_delayed;
  Listener m_listener;
  int m_last_id = 0;
  bool m_closed = false;
  bool m_unresponsive = false;
};

/// The error for a reply that is not ok. `action` completes "could not ...".
Failure cdp_failure(const CdpReply& reply, std::string_view action, Sent sent = Sent::no);

}  // namespace tapsight
