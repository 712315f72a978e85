#pragma once

#include <string>
#include <vector>

#include "base/os/subprocess.hpp"

namespace tapsight {

/// An Appium server on this machine's loopback address.
class LocalAppium {
 public:
  /// `home` is tapsight's state folder.
  LocalAppium(const Path& home, int port);

  /// The servers that tapsight has started and that are still running.
  static std::vector<LocalAppium> running(const Path& home);
  static bool was_ever_started(const Path& home);

  /// Returns once the server responds. `features` are the insecure features to allow.
  Result<> start(const std::vector<std::string>& features, const Cancel& cancel);
  void stop();

  /// Whether a server that tapsight started is running on this port.
  bool is_ours() { return m_process.runs(); }
  std::vector<std::string> features() const;

  /// The version of the server that answers on the port, whoever started it.
  Result<std::string> version(const Cancel& cancel) const;

  int port() const { return m_port; }
  std::string url() const;
  Path log() const { return file("log"); }

 private:
  Path file(std::string_view kind) const;

  Path m_folder;
  int m_port;
  BackgroundProcess m_process;
};

// Checks of what a local server needs. Each returns a line for `doctor`.
Result<std::string> check_node();
Result<std::string> check_appium();
Result<std::string> check_appium_drivers();

}  // namespace tapsight
