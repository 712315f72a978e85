#pragma once

#include <atomic>

#include "daemon/protocol.hpp"

namespace tapsight {

/// The `Host` of the command line. It chooses the device, and builds requests from commands and the environment.
class TerminalHost final : public Host {
 public:
  enum class Output {
    text,
    json,  ///< Standard output gets only the final line of JSON, so `show` writes to standard error.
    none,  ///< Nothing is printed. The host of a `DeviceClient` uses this.
  };

  explicit TerminalHost(Output output, const Cancel* cancel = nullptr,
                        std::string caller = environment_value("TAPSIGHT_CALLER"))
      : Host(cancel), m_output(output), m_caller(std::move(caller)) {}

  Result<Arguments> parse(const std::vector<std::string>& words) override;
  Result<Reply> run_parsed(Arguments arguments) override;
  std::unique_ptr<Host> client_host(const Cancel& cancel, const std::string& caller) override;
  Result<Reply> serve(const Arguments& arguments) override;
  void progress(std::string_view text) override;
  Result<Reply> on_device(const Arguments& arguments) override;
  Result<Reply> call_procedure(const std::string& device, const ProcedureCall& call) override;
  Result<std::string> chosen_device(const Arguments& arguments) override;
  Result<Path> device_folder(const std::string& id) override;
  Result<Path> state_folder() override;
  Result<std::vector<DeviceStatus>> devices() override;
  Result<bool> stop(const std::string& id) override;
  bool has_daemons() const override;
  bool owns_streams() const override { return m_output != Output::none; }
  void show(std::string_view text) override;

 private:
  Result<Reply> send(const std::string& device, Request request, bool sends_input);
  void report_refusal(const std::string& device, const std::string& line, const Error& error);

  Output m_output;
  std::string m_caller;
  std::atomic<int> m_messages_sent = 0;  ///< How many requests and refusals have gone to daemons.
  bool m_is_showing_progress = false;
};

/// Writes a line, unless it is empty. False if it could not be written.
bool print_line(int fd, std::string_view text);

}  // namespace tapsight
