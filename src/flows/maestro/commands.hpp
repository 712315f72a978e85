#pragma once

#include "flows/maestro/stage.hpp"

namespace tapsight {

using MaestroWork = std::function<Result<>(Stage&)>;

/// A Maestro command that plays no others, and how it is done with our commands.
struct MaestroCommand {
  std::string_view name;
  std::string_view main_key;  ///< The key that a bare value stands for. `selector` takes the whole value.
  std::string_view keys;      ///< Its other keys, with spaces. Every command takes `label` and `optional`.

  /// Checks a map of the keys and gives the work. The map also has the flow's `appId` and its `folder`.
  Result<MaestroWork> (*plan)(const Json&);
};

/// Touches, keys and checks.
std::vector<MaestroCommand> maestro_screen_commands();

/// The app, the device's settings, and pictures.
std::vector<MaestroCommand> maestro_device_commands();

/// The value at a key, as text.
std::string word_at(const Json& given, const char* key, const char* usual = "");

/// The index of the value among the choices, whatever its case.
Result<size_t> choice_at(const Json& given, const char* key, const std::vector<std::string>& choices,
                         const char* usual = "");

Result<double> amount_at(const Json& given, const char* key, double usual);

/// Work that is one of our commands.
MaestroWork acting(std::vector<std::string> words);

}  // namespace tapsight
