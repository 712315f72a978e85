#pragma once

#include "commands/host.hpp"

namespace tapsight {

/// Serves commands that were typed in a shell: it turns this process's variables into requests.
class TerminalHost final : public Host {
 public:
  /// With `json`, standard output is kept for the one line at the end.
  explicit TerminalHost(bool json) : m_json(json) {}

  Result<Reply> on_device(const Arguments& arguments) override;
  Result<std::string> chosen_device(const Arguments& arguments) override;
  Result<Path> device_folder(const std::string& id) override;
  Result<Path> state_folder() override;
  Result<std::vector<DeviceStatus>> devices() override;
  Result<bool> stop(const std::string& id) override;
  bool has_daemons() const override;
  bool lends_streams() const override { return true; }
  void show(std::string_view text) override;

 private:
  bool m_json;
};

/// Writes a line, unless it is empty. False if it could not be written.
bool print_line(int fd, std::string_view text);

}  // namespace tapsight
