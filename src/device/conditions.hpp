#pragma once

#include <array>
#include <map>

#include "base/json.hpp"
#include "base/result.hpp"

namespace tapsight {

enum class Condition { appearance, font_scale, locale, timezone, location, size, network, animations };

/// The names that users type, in the order of `Condition`.
inline constexpr std::array<std::string_view, 8> k_condition_names = {
    "appearance", "font-scale", "locale", "timezone", "location", "size", "network", "animations"};

inline std::string condition_name(Condition condition) {
  return std::string(k_condition_names.at(static_cast<size_t>(condition)));
}

/// Values are as users spell them, and have been checked by `parse_conditions`.
using Conditions = std::map<Condition, std::string>;

Result<Conditions> parse_conditions(const std::vector<std::string>& pairs);

/// Parses a size such as "820x1180", or a location such as "35.68,139.77".
Point number_pair(const std::string& value);

bool is_right_to_left(const std::string& locale);

struct ConditionState {
  std::string value;
  Json undo;        ///< The argument for `restore_condition`. It is stored on disk, so its format must not change.
  std::string app;  ///< The app's id, if the condition applies to one app only.
  bool needs_restart = false;  ///< An app sees a new value only after it restarts.
  std::string lasting_harm;    ///< What a change can do to the user's device that `undo` does not mend; usually empty.
};

}  // namespace tapsight
