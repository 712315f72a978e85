#pragma once

#include <functional>

#include "platforms/android/adb/adb_server.hpp"

namespace tapsight {

struct ShellOutput {
  std::string out;
  std::string error;
  int status = 0;

  /// Both streams as one line, for an error message.
  std::string said() const;
};

struct ShellWait {
  Millis limit = 20s;
  const Cancel* cancel = nullptr;
  bool acts = false;  ///< The script changes something, so a broken link leaves the outcome unknown.
};

/// Gives a file's bytes to the function that it is passed, a part at a time.
using ByteSource = std::function<Result<>(const std::function<Result<>(std::string_view)>&)>;

/// One device behind an adb server. It holds no connection, so any thread may use it.
class Adb {
 public:
  Adb(AdbServer server, std::string serial) : m_server(std::move(server)), m_serial(std::move(serial)) {}

  const AdbServer& server() const { return m_server; }
  const std::string& serial() const { return m_serial; }

  /// Opens one of the device's services. The stream is empty if the device refuses it, as for a socket that is not
  /// there.
  Result<AdbStream> open(std::string_view service) const;

  /// Runs a script in the device's shell. Put each word from outside through `shell_word`.
  Result<ShellOutput> shell(std::string_view script, const ShellWait& wait = {}) const;

  /// Like `shell`, but returns as soon as `enough` accepts the output so far, and leaves the script running.
  Result<ShellOutput> shell_until(std::string_view script, const ShellWait& wait,
                                  const std::function<bool(const ShellOutput&)>& enough) const;

  /// Writes a read-only file.
  Result<> push(const std::string& path, const ByteSource& source) const;

 private:
  Result<AdbStream> transport() const;

  AdbServer m_server;
  std::string m_serial;
};

/// Reads the shell protocol's frames, until the exit status or `enough`.
Result<ShellOutput> read_shell_output(AdbStream& stream, Instant deadline, const Cancel* cancel,
                                      const std::function<bool(const ShellOutput&)>& enough);

/// The error for input whose connection broke after the input was sent.
Failure input_lost(const Error& cause);

}  // namespace tapsight
