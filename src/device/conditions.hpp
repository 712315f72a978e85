#pragma once

#include <array>
#include <map>

#include "device/abilities.hpp"

namespace tapsight {

enum class Condition { appearance, font_scale, locale, timezone, location, size, network, animations };

/// As users spell them, in the same order.
inline constexpr std::array<std::string_view, 8> k_condition_names = {
    "appearance", "font-scale", "locale", "timezone", "location", "size", "network", "animations"};

inline std::string condition_name(Condition condition) {
  return std::string(k_condition_names.at(static_cast<size_t>(condition)));
}

/// Values are as users spell them, and have been checked by `parse_conditions`.
using Conditions = std::map<Condition, std::string>;

Result<Conditions> parse_conditions(const std::vector<std::string>& pairs);

/// The two numbers of a size or a location.
Point number_pair(const std::string& value);

bool is_right_to_left(const std::string& locale);

struct ConditionState {
  std::string value;
  Json undo;                   ///< All that `restore_condition` needs. It is saved, so its shape must last.
  std::string app;             ///< Set if the condition belongs to one app.
  bool needs_restart = false;  ///< An app that is running does not notice a change.
};

/// A device whose settings can be changed, and put back.
class Adjustable : public Ability {
 public:
  /// Refuses, with the way out, what this device cannot do. `wanted` is empty if the condition is only being read.
  virtual Result<ConditionState> read_condition(Condition condition, const std::string& wanted,
                                                const Cancel& cancel) = 0;
  virtual Result<> set_condition(Condition condition, const std::string& value, const Cancel& cancel) = 0;
  virtual Result<> restore_condition(Condition condition, const Json& undo) = 0;
};

}  // namespace tapsight
