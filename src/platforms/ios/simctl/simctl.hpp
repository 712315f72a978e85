#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/os/subprocess.hpp"

namespace tapsight {

struct SimulatorRow {
  std::string udid;
  std::string name;
  std::string system;  ///< Such as "iOS 26.4".
  std::string state;   ///< "Shutdown", "Booting", "Booted" and so on.
  Path data;
};

/// The iOS simulators of `simctl list -j devices`, the newest system first.
std::vector<SimulatorRow> parse_simulators(std::string_view json);

/// Maps process ids to bundle ids for the apps in `launchctl list`, including SpringBoard, which is the home screen.
std::map<pid_t, std::string> parse_running_apps(std::string_view listing);

inline constexpr std::string_view k_springboard = "com.apple.springboard";

/// Xcode's tools, through xcrun.
class Xcode {
 public:
  explicit Xcode(Environment environment) : m_environment(std::move(environment)) {}

  Result<Path> xcrun() const;
  /// The environment for a program that uses Xcode.
  Environment tool_environment() const;

  Result<ProcessResult> run(std::vector<std::string> words, const Cancel& cancel, Millis max_wait = 60s,
                            std::string_view input = {}, const Environment& extra_variables = {}) const;

  /// The folder of the Xcode in use. The command line tools alone are refused.
  Result<Path> developer_folder(const Cancel& cancel) const;
  Result<std::vector<SimulatorRow>> simulators(const Cancel& cancel) const;

 private:
  Environment m_environment;
};

/// `simctl` for one simulator.
class Simctl {
 public:
  Simctl(Xcode xcode, std::string udid) : m_xcode(std::move(xcode)), m_udid(std::move(udid)) {}

  const Xcode& xcode() const { return m_xcode; }
  const std::string& udid() const { return m_udid; }

  /// Runs `simctl VERB UDID REST`. Fails only if simctl cannot run, or if the simulator is not running.
  Result<ProcessResult> attempt(const std::string& verb, std::vector<std::string> rest, const Cancel& cancel,
                                Millis max_wait = 60s, std::string_view input = {},
                                const Environment& extra_variables = {}) const;

  /// Like `attempt`, but returns the output, and any non-zero exit status is an error.
  Result<std::string> run(const std::string& verb, std::vector<std::string> rest, const Cancel& cancel,
                          Millis max_wait = 60s, std::string_view input = {}) const;

  Result<SimulatorRow> row(const Cancel& cancel) const;
  Result<std::map<pid_t, std::string>> running_apps(const Cancel& cancel) const;

  /// Waits for a boot that is nearly done. Returns SpringBoard's process id, which identifies that boot.
  Result<pid_t> wait_for_boot(Millis max_wait, const Cancel& cancel) const;

  /// Copies the text to the simulator's pasteboard, and fails unless it can be read back.
  Result<> set_pasteboard(std::string_view text, const Cancel& cancel) const;

  /// The error for a simulator that cannot be used. `what` completes "the simulator ...", as "is shut down" does.
  Failure stale_error(std::string_view what) const;

 private:
  Xcode m_xcode;
  std::string m_udid;
};

/// A failed tool's output, shortened and quoted for an error message.
std::string error_output_of(const ProcessResult& finished);

}  // namespace tapsight
