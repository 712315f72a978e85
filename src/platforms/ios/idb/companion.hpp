#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "platforms/ios/idb/grpc.hpp"
#include "platforms/ios/simctl/simctl.hpp"
#include "protocols/xcuitest/hid.hpp"

namespace tapsight {

Result<Path> find_companion(const Environment& environment);

/// Returns the companion's build date, or fails if it is so old that its input would be lost.
Result<std::string> check_companion_age(const Path& program, const Cancel& cancel);

/// Sends one request and waits for its reply, which stays in the channel. The channel must be ready.
Io call_companion(GrpcChannel& channel, const std::string& rpc, const std::string& request, Instant deadline,
                  const Cancel& cancel);

/// The `idb_companion` of one simulator. It is started when it is needed, and again if it has died.
class Companion {
 public:
  /// `check_boot` runs before every call, since no call may reach a simulator that is starting.
  Companion(Simctl simctl, Environment environment, Path folder, Path socket,
            std::function<Result<>(const Cancel&)> check_boot);

  /// Makes a call that is safe to repeat. Fails if the companion or the simulator is not running, and returns any other
  /// gRPC status in the reply.
  Result<GrpcReply> ask(const std::string& rpc, const std::string& request, const Cancel& cancel);

  /// Like `ask`, but returns the response message, and any gRPC error is a failure.
  Result<std::string> call(const std::string& rpc, const std::string& request, const Cancel& cancel);
  static Result<std::string> message_of(GrpcReply reply);

  /// Sends input events. On an error or a cancel, all keys and fingers are released.
  Result<> play(const HidScript& script, const Cancel& cancel);
  /// Sends one event, such as a pinch, that the companion plays by itself.
  Result<> play(const std::string& message, Millis duration, const Cancel& cancel);
  void release_all();
  /// Releases the keys and fingers that a killed process left down.
  void release_stuck_input();

  void stop();
  const Path& socket() const { return m_socket; }

 private:
  Result<> start(const Cancel& cancel);
  Result<> connect(const Cancel& cancel);
  Result<bool> measure_pauses(const Cancel& cancel);
  Result<> connect_for_input(const Cancel& cancel);
  Result<GrpcReply> take_checked_reply();
  Io stream(const HidScript& script, const Cancel* cancel);
  Result<> end_input(Io io, Millis duration, const Cancel& cancel);
  HidScript release_script() const;
  void save_release_script(HidScript releases) const;
  void play_ignoring_errors(const HidScript& script);

  Simctl m_simctl;
  Environment m_environment;
  Path m_folder;
  Path m_socket;
  std::function<Result<>(const Cancel&)> m_check_boot;
  BackgroundProcess m_process;
  std::optional<GrpcChannel> m_channel;
  bool m_pauses_after_events = false;
  std::optional<Point> m_held_finger;
  std::set<std::pair<HidEvent::Kind, int>> m_pressed;
};

}  // namespace tapsight
