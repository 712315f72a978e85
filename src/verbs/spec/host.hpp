#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "verbs/spec/arguments.hpp"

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
class Host : public Interface {
 public:
  /// Runs a resolved command's `plan` beside the device that its `--device`, or else the usual order, picks.
  virtual Result<Reply> on_device(const Arguments& arguments) = 0;

  /// Runs a whole command line, less the program's name.
  Result<Reply> run(const std::vector<std::string>& words) { return run_parsed(TRY(parse(words))); }

  /// The two halves of `run`.
  virtual Result<Arguments> parse(const std::vector<std::string>& words) = 0;
  virtual Result<Reply> run_parsed(Arguments arguments) = 0;

  /// As `run`, in a process of its own, so that any thread may call it and a cancel ends it.
  virtual Result<Reply> run_in_child(const std::vector<std::string>& words, const Cancel& cancel) = 0;

  /// Runs the front end that the command names, until that ends.
  virtual Result<Reply> serve(const Arguments& arguments) = 0;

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
  virtual bool owns_streams() const = 0;

  /// Shows a line while the command still runs.
  virtual void show(std::string_view text) = 0;

  /// Shows a line that the next one replaces, if a person is watching.
  virtual void progress(std::string_view /*text*/) {}
};

}  // namespace tapsight
