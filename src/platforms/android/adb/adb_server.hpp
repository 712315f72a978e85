#pragma once

#include <string>
#include <vector>

#include "base/os/process.hpp"

namespace tapsight {

/// One connection to the adb server. After a device's service has been opened on it, it is a pipe to that service.
class AdbStream {
 public:
  explicit AdbStream(Fd socket = {}) : m_socket(std::move(socket)) {}

  Fd& socket() { return m_socket; }

  /// Sends a request and waits for OKAY. On failure, the error's message is the server's text.
  Result<> request(std::string_view text, Instant deadline);

  /// Reads a length as four hexadecimal digits, and then that many bytes.
  Result<std::string> read_length_prefixed(Instant deadline);

  Result<std::string> read(size_t count, Instant deadline, const Cancel* cancel = nullptr);
  Result<> write(std::string_view bytes, Instant deadline);

 private:
  Fd m_socket;
};

struct AdbDevice {
  std::string serial;
  std::string state;  ///< "device" if it is usable.
  std::string model;
};

/// The adb server that ADB_SERVER_SOCKET or ANDROID_ADB_SERVER_* selects.
class AdbServer {
 public:
  explicit AdbServer(Environment environment) : m_environment(std::move(environment)) {}

  /// In the format of ADB_SERVER_SOCKET.
  std::string address() const;

  Result<Path> program() const;

  /// Starts the server first, if it is on this machine and does not run.
  Result<AdbStream> connect() const;

  /// A request that the server answers itself.
  Result<std::string> ask(std::string_view request) const;

  Result<std::vector<AdbDevice>> devices() const;

 private:
  std::string setting(const char* name) const { return value_in(m_environment, name); }
  Result<Fd> open_socket() const;

  Environment m_environment;
};

/// Returns a search path for a subfolder of the Android SDK, by ANDROID_HOME and Android Studio's defaults.
std::string sdk_folders(const Environment& environment, std::string_view subfolder);

std::vector<AdbDevice> parse_device_list(std::string_view text);

}  // namespace tapsight
