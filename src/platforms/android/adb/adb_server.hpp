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

  /// Returns the server's address, in the format of ADB_SERVER_SOCKET.
  std::string address() const;

  Result<Path> program() const;

  /// Connects to the server. A server on this machine is started if it is not running.
  Result<AdbStream> connect() const;

  /// Sends a request that the server answers without a device, and returns the answer.
  Result<std::string> ask(std::string_view request) const;

  Result<std::vector<AdbDevice>> devices() const;

 private:
  std::string variable(const char* name) const { return value_in(m_environment, name); }
  Result<Fd> open_socket() const;

  Environment m_environment;
};

/// Returns `subfolder` in each place where the Android SDK may be installed, joined with colons like PATH.
std::string sdk_folders(const Environment& environment, std::string_view subfolder);

std::vector<AdbDevice> parse_device_list(std::string_view text);

}  // namespace tapsight
