#pragma once

#include <functional>

#include "platforms/android/adb/adb_server.hpp"
#include "protocols/uiautomator/route.hpp"

namespace tapsight {

struct ShellOutput {
  std::string out;
  std::string error;
  int status = 0;

  /// Both streams as one line, for an error message.
  std::string summary() const;
};

struct ShellOptions {
  Millis timeout = 20s;
  const Cancel* cancel = nullptr;
  bool has_effects = false;  ///< The script has side effects, so a broken connection leaves the outcome unknown.
};

/// Passes a file's bytes to a callback, one chunk at a time.
using ByteSource = std::function<Result<>(const std::function<Result<>(std::string_view)>&)>;

/// One device behind an adb server. It holds no connection, so any thread may use it.
class Adb {
 public:
  Adb(AdbServer server, std::string serial) : m_server(std::move(server)), m_serial(std::move(serial)) {}

  const AdbServer& server() const { return m_server; }
  const std::string& serial() const { return m_serial; }

  /// Opens one of the device's services. The stream has no socket if the device refuses, as when nothing listens.
  Result<AdbStream> open(std::string_view service) const;

  /// Runs a script in the device's shell. Quote untrusted words with `shell_quote`.
  Result<ShellOutput> shell(std::string_view script, const ShellOptions& options = {}) const;

  /// Like `shell`, but returns as soon as `is_complete` accepts the output, and leaves the script running.
  Result<ShellOutput> shell_until(std::string_view script, const ShellOptions& options,
                                  const std::function<bool(const ShellOutput&)>& is_complete) const;

  /// Writes a read-only file.
  Result<> push(const std::string& path, const ByteSource& source) const;

 private:
  Result<AdbStream> connect_to_device() const;

  AdbServer m_server;
  std::string m_serial;
};

/// Reads the shell protocol's frames, until the exit status arrives or `is_complete` accepts the output.
Result<ShellOutput> read_shell_output(AdbStream& stream, Instant deadline, const Cancel* cancel,
                                      const std::function<bool(const ShellOutput&)>& is_complete);

}  // namespace tapsight
