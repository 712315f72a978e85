#pragma once

#include "flows/maestro/step_context.hpp"

namespace tapsight {

using MaestroWork = std::function<Result<>(StepContext&)>;

/// A Maestro command, and how it is carried out with tapsight's commands.
struct MaestroCommand {
  std::string_view name;
  std::string_view main_key;  ///< The key implied by `name: value`. If it is `selector`, a map value goes there too.
  std::string_view keys;      ///< The other keys, separated by spaces. Every command takes `label` and `optional`.

  /// Checks the parameters and returns the work. The flow's `folder` and default `appId` are added to them first.
  Result<MaestroWork> (*plan)(const Json&);
};

/// Touches, keys and checks.
std::vector<MaestroCommand> maestro_screen_commands();

/// The app, the device's settings, and pictures.
std::vector<MaestroCommand> maestro_device_commands();

/// Does nothing unless the flow is recording.
Result<> stop_maestro_recording(StepContext& context);

/// The value at a key, as text.
std::string text_param(const Json& params, const char* key, const char* fallback = "");

/// The index of the value among the choices, ignoring case and punctuation.
Result<size_t> choice_param(const Json& params, const char* key, const std::vector<std::string>& choices,
                            const char* fallback = "");

Result<double> number_param(const Json& params, const char* key, double fallback);

/// Whether the value at the key is true, in any case, quoted or not.
bool flag_param(const Json& params, const char* key);

/// Whether the command, or its selector, is marked `optional`.
bool is_optional(const Json& params);

/// Work that runs a single command.
MaestroWork command_work(Arguments command);

}  // namespace tapsight
