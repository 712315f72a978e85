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

  /// Sends a request and waits for its OKAY. Otherwise the error's message is the server's own words.
  Result<> request(std::string_view text, Instant deadline);

  /// Reads a length as four hexadecimal digits, and then that many bytes.
  Result<std::string> read_counted(Instant deadline);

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

/// The adb server that the usual variables name.
class AdbServer {
 public:
  explicit AdbServer(Environment environment) : m_environment(std::move(environment)) {}

  /// As ADB_SERVER_SOCKET spells it.
  std::string address() const;

  Result<Path> program() const;

  /// Starts the server first, if it is on this machine and does not run.
  Result<AdbStream> connect() const;

  /// A request that the server answers itself.
  Result<std::string> ask(std::string_view request) const;

  Result<std::vector<AdbDevice>> devices() const;

 private:
  std::string setting(const char* name) const { return value_in(m_environment, name); }
  Result<Fd> dial() const;

  Environment m_environment;
};

/// Where that part of Android's SDK may be, as a search path: by the usual variables, or where Android Studio puts it.
std::string sdk_folders(const Environment& environment, std::string_view part);

std::vector<AdbDevice> parse_device_list(std::string_view text);

}  // namespace tapsight
