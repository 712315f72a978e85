#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "commands/arguments.hpp"
#include "commands/host.hpp"

namespace tapsight {

class Session;

Options joined(std::initializer_list<Options> groups);

/// The part of a command that runs beside the device.
using Work = std::function<Result<Reply>(Session&)>;

/// A row of the one table that feeds parsing, help and dispatch.
struct Command {
  std::string_view name;
  std::string_view synopsis;  ///< What follows the name.
  std::string_view summary;
  std::string_view details;
  Options options;

  /// Checks the arguments, taking the words that it uses. It runs in the caller's process, so that misuse is found
  /// without a device, and again beside the device.
  Result<Work> (*plan)(Arguments&) = nullptr;

  /// The part that runs in the caller's process, with its files and its standard input. It may call on the device.
  Result<Reply> (*local)(Arguments&, Host&) = nullptr;

  /// For a command of which only some verbs are actions: whether this call is one.
  bool (*answers)(const Arguments&) = nullptr;

  bool acts = false;  ///< It changes something, so it is never run again after a lost reply.
  bool starts_device = false;
  bool bystander = false;  ///< It only watches, and leaves all news for the caller that acts.
  bool diagnoses = false;  ///< It is for looking into a crash, so news of one does not make it fail.
};

}  // namespace tapsight
