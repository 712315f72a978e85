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

/// Returns the companion's build date. An old companion can read the screen, but its input fails or is lost.
Result<std::string> check_companion_age(const Path& program, const Cancel& cancel);

/// One call with one message each way, on a channel that is ready.
Io call_companion(GrpcChannel& channel, const std::string& rpc, const std::string& request, Instant deadline,
                  const Cancel& cancel);

/// The `idb_companion` of one simulator. It is started when it is needed, and again if it has died.
class Companion {
 public:
  /// `check_boot` runs before every call, since no call may reach a simulator that is starting.
  Companion(Simctl simctl, Environment environment, Path folder, Path socket,
            std::function<Result<>(const Cancel&)> check_boot);

  /// A call that changes nothing, or that is safe to repeat. It fails if the companion or the simulator is not
  /// there; any other status is in the reply.
  Result<GrpcReply> ask(const std::string& rpc, const std::string& request, const Cancel& cancel);

  /// The message of a reply whose status is 0.
  static Result<std::string> message_of(GrpcReply reply);

  /// On an error or a cancel, all keys and fingers are released.
  Result<> play(const HidScript& script, const Cancel& cancel);
  /// One event that the companion times by itself.
  Result<> play(const std::string& message, Millis duration, const Cancel& cancel);
  void release_all();
  /// Lifts what was down when an earlier process was killed.
  void release_leftovers();

  void stop();
  const Path& socket() const { return m_socket; }

 private:
  Result<> start(const Cancel& cancel);
  Result<> connect(const Cancel& cancel);
  Result<> connect_for_input(const Cancel& cancel);
  Result<GrpcReply> checked_reply();
  Io stream(const HidScript& script, const Cancel* cancel);
  Result<> end_input(Io io, Millis duration, const Cancel& cancel);
  HidScript release_script() const;
  void save_release_script(HidScript lifts) const;
  void play_ignoring_errors(const HidScript& script);

  Simctl m_simctl;
  Environment m_environment;
  Path m_folder;
  Path m_socket;
  std::function<Result<>(const Cancel&)> m_check_boot;
  Resident m_process;
  std::optional<GrpcChannel> m_channel;
  bool m_pauses = false;  ///< After each input event.
  std::optional<Point> m_finger;
  std::set<std::pair<HidEvent::Kind, int>> m_pressed;
};

}  // namespace tapsight
