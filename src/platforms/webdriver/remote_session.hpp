#pragma once

#include <optional>
#include <string>

#include "base/os/files.hpp"
#include "protocols/w3c/w3c_link.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

inline constexpr std::string_view k_webdriver_device = "webdriver";

/// All that it takes to start a session. It holds credentials.
struct SessionPlan {
  std::string url;
  HttpsSettings https;
  Json capabilities;
};

/// What a server has granted.
struct SessionFacts {
  std::string id;
  std::string platform = "web";  ///< What is read: a page, or an app's own tree.
  std::string system;            ///< The server's `platformName`, in lower case.
  std::string devtools;          ///< The path that takes DevTools commands, if there is one.
  std::string name;              ///< Safe to print.
};

/// A session on a WebDriver server. It is kept in its device's folder, so it outlives any one process.
class RemoteSession {
 public:
  /// `device` is tapsight's id for the session. On success, the session replaces the one saved in the folder.
  static Result<RemoteSession> start(const std::string& device, const Path& folder, const SessionPlan& plan,
                                     const Cancel& cancel);

  /// It asks the server nothing, so the session may have expired.
  static Result<RemoteSession> load(const std::string& device, const Path& folder);
  static bool is_saved_in(const Path& folder);
  static void forget(const Path& folder);

  const SessionPlan& plan() const { return m_plan; }
  const SessionFacts& facts() const { return m_facts; }
  const ServerUrl& server() const { return m_link.url(); }
  const Path& folder() const { return m_folder; }
  Instant last_call() const { return m_last_call; }

  /// False once it has been stopped, or started anew.
  bool is_current() const;

  /// A GET if `body` is null. It fails if no reply came or the session has ended; any other refusal is in the reply.
  Result<W3cReply> attempt(const std::string& path, const Json& body, const Cancel& cancel, Millis duration = 0ms);

  /// A request that changes nothing on the screen.
  Result<Json> ask(const std::string& path, const Json& body, const Cancel& cancel);
  Result<Json> value_of(Result<W3cReply> reply) const;

  /// Input, which takes about `duration`. A failure that may have come after it was sent is `Code::outcome_unknown`.
  Result<> send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration = 0ms);

  /// Like `send`, but releases any keys and fingers that are still down after an error.
  Result<> act(const Json& actions, const Cancel& cancel, Millis duration);

  /// Checks that the server still has the session, which also delays its expiry. `Code::no_device` if it has ended.
  Result<> check(const Cancel& cancel);

  /// Succeeds if the session has already ended.
  Result<> end(const Cancel& cancel) const;

 private:
  RemoteSession(std::string device, Path folder, SessionPlan plan, W3cLink link);
  static Result<RemoteSession> linked(const std::string& device, const Path& folder, const SessionPlan& plan);
  Result<> learn(const Json& granted);
  Result<> save() const;
  std::string route(const std::string& path) const;

  std::string m_device;
  Path m_folder;
  SessionPlan m_plan;
  SessionFacts m_facts;
  W3cLink m_link;
  Instant m_last_call = Clock::now();
};

}  // namespace tapsight
