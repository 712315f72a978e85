#pragma once

#include "verbs/spec/host.hpp"

namespace tapsight {

/// The hidden argument for a process of `run_in_child`. Its words come on standard input, where `ps` does not show
/// them.
inline constexpr std::string_view k_child_flag = "--run-apart";

/// Serves commands that were typed in a shell: it turns this process's variables into requests.
class TerminalHost final : public Host {
 public:
  enum class Output {
    text,
    json,    ///< Standard output is kept for the one line at the end.
    parent,  ///< This is a child of `run_in_child`, and both streams belong to the parent.
  };

  explicit TerminalHost(Output output) : m_output(output) {}

  Result<Arguments> parse(const std::vector<std::string>& words) override;
  Result<Reply> run_parsed(Arguments arguments) override;
  Result<Reply> run_in_child(const std::vector<std::string>& words, const Cancel& cancel) override;
  Result<Reply> serve(const Arguments& arguments) override;
  void progress(std::string_view text) override;
  Result<Reply> on_device(const Arguments& arguments) override;
  Result<std::string> chosen_device(const Arguments& arguments) override;
  Result<Path> device_folder(const std::string& id) override;
  Result<Path> state_folder() override;
  Result<std::vector<DeviceStatus>> devices() override;
  Result<bool> stop(const std::string& id) override;
  bool has_daemons() const override;
  bool owns_streams() const override { return m_output != Output::parent; }
  void show(std::string_view text) override;

 private:
  Output m_output;
  bool m_progress_shows = false;
};

/// Writes a line, unless it is empty. False if it could not be written.
bool print_line(int fd, std::string_view text);

}  // namespace tapsight
