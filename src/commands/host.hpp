#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "commands/arguments.hpp"

namespace tapsight {

struct Reply {
  std::string text;
  Json data = Json::object();
  bool raw = false;  ///< The command has written its own bytes to standard output, so nothing more may go there.
};

struct DeviceStatus {
  std::string id;
  Json daemon;  ///< What its daemon says of itself; null if it has none.
};

/// What a front end does for commands.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  /// Runs a command's `plan` beside the device that its `--device`, or else the usual order, picks.
  virtual Result<Reply> on_device(const Arguments& arguments) = 0;

  /// Runs a whole command line, less the program's name.
  Result<Reply> run(const std::vector<std::string>& words);

  /// The id of the device that these arguments pick.
  virtual Result<std::string> chosen_device(const Arguments& arguments) = 0;
  virtual Result<Path> device_folder(const std::string& id) = 0;

  /// The folder around all the devices' own.
  virtual Result<Path> state_folder() = 0;

  /// The devices that are attached or have a daemon.
  virtual Result<std::vector<DeviceStatus>> devices() = 0;

  /// Ends the device's daemon and whatever was started for it. False if nothing ran.
  virtual Result<bool> stop(const std::string& id) = 0;

  /// Whether devices are driven by a daemon, which outlives the command.
  virtual bool has_daemons() const = 0;

  /// Whether standard input and output are the command's own, to read text from and to write bytes to.
  virtual bool lends_streams() const = 0;

  /// What ends the command early. Null where only a signal does, by ending the process.
  virtual const Cancel* cancel() const { return nullptr; }

  Result<> pause(Millis duration) const;

  /// Shows a line while the command still runs.
  virtual void show(std::string_view text) = 0;
};

}  // namespace tapsight
