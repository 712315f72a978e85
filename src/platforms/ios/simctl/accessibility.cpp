#include "platforms/ios/simctl/accessibility.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr const char* k_preferences_domain = "com.apple.Accessibility";
/// Has `0` or `unset` for each preference that was turned on. `restore_accessibility` in later releases reads it too.
constexpr const char* k_old_values_domain = "dev.tapsight.accessibility.v1";

/// Returns the domain's top-level values that are single words. A domain that does not exist has none.
Result<Environment> read_domain(const Simctl& simctl, const char* domain, const Cancel& cancel) {
  static const RE2 row(R"( {4}(\w+) = (\w+);)");
  Environment values;
  for (const std::string& line : split(TRY(simctl.attempt("spawn", {"defaults", "read", domain}, cancel)).out, '\n')) {
    if (std::string key, value; RE2::FullMatch(line, row, &key, &value)) {
      values[key] = value;
    }
  }
  return values;
}

Result<bool> turn_on(const Simctl& simctl, std::vector<std::string> keys, const Cancel& cancel) {
  const Environment values = TRY(read_domain(simctl, k_preferences_domain, cancel));
  std::erase_if(keys, [&](const std::string& key) { return value_in(values, key) == "1"; });
  if (keys.empty()) {
    return false;
  }
  const Environment old_values = TRY(read_domain(simctl, k_old_values_domain, cancel));
  for (const std::string& key : keys) {
    if (!old_values.contains(key)) {
      const char* old_value = values.contains(key) ? "0" : "unset";
      TRY(simctl.run("spawn", {"defaults", "write", k_old_values_domain, key, "-string", old_value}, cancel));
    }
    TRY(simctl.run("spawn", {"defaults", "write", k_preferences_domain, key, "-bool", "true"}, cancel));
  }
  return true;
}

}  // namespace

Result<bool> enable_accessibility(const Simctl& simctl, const Cancel& cancel) {
  return turn_on(simctl, {"AccessibilityEnabled", "ApplicationAccessibilityEnabled"}, cancel);
}

Result<bool> enable_automation_mode(const Simctl& simctl, const Cancel& cancel) {
  return turn_on(simctl, {"AutomationEnabled"}, cancel);
}

Result<bool> restore_accessibility(const Simctl& simctl, const Cancel& cancel) {
  const Environment old_values = TRY(read_domain(simctl, k_old_values_domain, cancel));
  for (const auto& [key, value] : old_values) {
    if (value == "unset") {
      TRY(simctl.attempt("spawn", {"defaults", "delete", k_preferences_domain, key}, cancel));
    } else {
      TRY(simctl.run("spawn", {"defaults", "write", k_preferences_domain, key, "-bool", "false"}, cancel));
    }
    TRY(simctl.run("spawn", {"defaults", "delete", k_old_values_domain, key}, cancel));
  }
  return !old_values.empty();
}

}  // namespace tapsight
