#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/os/process.hpp"
#include "verbs/spec/arguments.hpp"

namespace tapsight {

struct Reply {
  std::string text;
  Json data = Json::object();
  bool raw = false;  ///< The command has written its own bytes to standard output, so nothing more may go there.
  Sent sent = Sent::no;
  bool typed_secret = false;  ///< The text that the command typed is a password.
};

/// A call of a `Procedure`, as it travels to the daemon.
struct ProcedureCall {
  std::string name;
  Json input;
};

struct DeviceStatus {
  std::string id;
  Json daemon;  ///< The status that the device's daemon reports; null if there is no daemon.
};

/// What a front end does for commands.
class Host : public Interface {
 public:
  /// Without a `cancel`, a signal ends the process and so the command.
  explicit Host(const Cancel* cancel = nullptr) : m_cancel(cancel) {}

  /// Runs a resolved command's `plan` on the device that `chosen_device` picks.
  virtual Result<Reply> on_device(const Arguments& arguments) = 0;
  virtual Result<Reply> call_procedure(const std::string& device, const ProcedureCall& call) = 0;

  /// Parses and runs a command line, without the program's name.
  Result<Reply> run(const std::vector<std::string>& words) { return run_parsed(TRY(parse(words))); }
  virtual Result<Arguments> parse(const std::vector<std::string>& words) = 0;
  virtual Result<Reply> run_parsed(Arguments arguments) = 0;

  /// Runs the verb's `run_in_client` function, or sends the command to the device if the verb has none.
  Result<Reply> dispatch(Arguments arguments);

  /// A host for a `DeviceClient`, which any thread may use. It leaves the standard streams alone, and its commands end
  /// when `cancel` is raised. With an empty `caller`, they run as this host's caller.
  virtual std::unique_ptr<Host> client_host(const Cancel& cancel, const std::string& caller) = 0;

  /// Runs the MCP server or the viewer, whichever the command names, until that server ends.
  virtual Result<Reply> serve(const Arguments& arguments) = 0;

  /// The id of the device that these arguments pick: by `--device`, or else in the default order.
  virtual Result<std::string> chosen_device(const Arguments& arguments) = 0;
  virtual Result<Path> device_folder(const std::string& id) = 0;

  /// The folder that holds every device's folder.
  virtual Result<Path> state_folder() = 0;

  /// The devices that are attached or have a daemon.
  virtual Result<std::vector<DeviceStatus>> devices() = 0;

  /// Ends the device's daemon and whatever was started for the device. False if nothing was running.
  virtual Result<bool> stop(const std::string& id) = 0;

  /// Whether devices are driven by a daemon, which outlives the command.
  virtual bool has_daemons() const = 0;

  /// Whether the command may read standard input and write to standard output.
  virtual bool owns_streams() const = 0;

  /// Shows a line while the command still runs.
  virtual void show(std::string_view text) = 0;

  /// Shows a line that the next line replaces, if a person is watching.
  virtual void progress(std::string_view /*text*/) {}

  /// For a command that must clean up when it is cancelled. From this call on, a signal no longer ends the process.
  const Cancel& cancel() const { return m_cancel != nullptr ? *m_cancel : cancel_on_signals(); }
  Result<> sleep(Millis time) const { return m_cancel != nullptr ? m_cancel->sleep(time) : Cancel().sleep(time); }

 protected:
  const Cancel* client_cancel() const { return m_cancel; }

 private:
  const Cancel* m_cancel;
};

}  // namespace tapsight
