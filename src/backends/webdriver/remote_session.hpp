#pragma once

#include <optional>
#include <string>

#include "backends/webdriver/w3c_link.hpp"
#include "base/files.hpp"
#include "screen/tree.hpp"

namespace tapsight {

/// All that it takes to start a session. It holds credentials.
struct SessionPlan {
  std::string url;
  std::string ca_file;
  Json capabilities;

  bool operator==(const SessionPlan&) const = default;
};

/// What a server has granted.
struct SessionFacts {
  std::string id;
  Platform platform = Platform::web;  ///< What is read: a page, or an app's own tree.
  std::string system;                 ///< The server's `platformName`, in lower case.
  std::string devtools;               ///< The path that takes DevTools commands, if there is one.
  std::string name;                   ///< Fit to print.
};

/// A session on a WebDriver server. It is kept in its device's folder, so it outlives any one process.
class RemoteSession {
 public:
  /// `device` is tapsight's id for it. On success it takes the place of the folder's last one.
  static Result<RemoteSession> start(const std::string& device, const Path& folder, const SessionPlan& plan,
                                     const Cancel& cancel);

  /// It asks the server nothing, so the session may have expired.
  static Result<RemoteSession> load(const std::string& device, const Path& folder);
  static bool is_kept_in(const Path& folder);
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

  /// As `send`, and whatever is still down after a failure is let go.
  Result<> act(const Json& actions, const Cancel& cancel, Millis duration);

  /// Fails unless the server still has it. That also puts off its expiry. One that has ended is `Code::no_device`.
  Result<> check(const Cancel& cancel);

  /// One that has already ended counts as success.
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
