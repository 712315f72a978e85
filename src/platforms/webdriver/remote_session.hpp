#pragma once

#include <string>

#include "base/os/files.hpp"
#include "protocols/w3c/w3c_link.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

inline constexpr std::string_view k_webdriver_device = "webdriver";

/// The parameters that start a session. They include credentials.
struct SessionConfig {
  std::string url;
  HttpsSettings https;
  Json capabilities;
};

/// What the server reported about a new session.
struct SessionInfo {
  std::string id;
  std::string platform = "web";  ///< "web" for a page, or "android" or "ios" for an app's native tree.
  std::string system;            ///< The server's `platformName`, in lower case.
  std::string devtools;          ///< The path that takes DevTools commands, if there is one.
  std::string name;              ///< Safe to print.
};

/// A session on a WebDriver server. It is kept in its device's folder, so it outlives any one process.
class RemoteSession {
 public:
  /// `device` is tapsight's id for the session. On success, the session replaces the one saved in the folder.
  static Result<RemoteSession> start(const std::string& device, const Path& folder, const SessionConfig& config,
                                     const Cancel& cancel);

  /// Loads the saved session without contacting the server, so the session may have expired.
  static Result<RemoteSession> load(const std::string& device, const Path& folder);
  static bool is_saved_in(const Path& folder);
  static void forget(const Path& folder);

  const SessionConfig& config() const { return m_config; }
  const SessionInfo& info() const { return m_info; }
  const ServerUrl& server() const { return m_link.url(); }
  const Path& folder() const { return m_folder; }
  Instant last_call() const { return m_last_call; }

  /// False once the saved session has been stopped or replaced.
  bool is_current() const;

  /// Sends a request, as a GET if `body` is null. Fails only if no reply came or the session has ended.
  Result<W3cReply> attempt(const std::string& path, const Json& body, const Cancel& cancel, Millis duration = 0ms);

  /// Sends a request that changes nothing on the screen, and returns the reply's value.
  Result<Json> ask(const std::string& path, const Json& body, const Cancel& cancel);
  Result<Json> value_of(Result<W3cReply> reply) const { return m_link.result_of_query(std::move(reply)); }

  /// Sends input that takes about `duration`. If the input may have arrived before a failure, the code is
  /// `Code::outcome_unknown`.
  Result<> send(const std::string& path, const Json& body, const Cancel& cancel, Millis duration = 0ms);

  /// Like `send`, but releases any keys and fingers that are still down after an error.
  Result<> act(const Json& actions, const Cancel& cancel, Millis duration);

  /// Checks that the server still has the session, which also delays its expiry. `Code::no_device` if it has ended.
  Result<> check(const Cancel& cancel);

  /// Ends the session on the server. It is no error if the session has already ended.
  Result<> end(const Cancel& cancel) const;

 private:
  RemoteSession(std::string device, Path folder, SessionConfig config, WebDriverClient link);
  static Result<RemoteSession> from_config(const std::string& device, const Path& folder, const SessionConfig& config);
  Result<> fill_info(const Json& granted);
  Result<> save() const;
  std::string session_path(const std::string& path) const;

  std::string m_device;
  Path m_folder;
  SessionConfig m_config;
  SessionInfo m_info;
  WebDriverClient m_link;
  Instant m_last_call = Clock::now();
};

}  // namespace tapsight
