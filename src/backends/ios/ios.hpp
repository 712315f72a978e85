#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/ios/hid.hpp"
#include "base/process.hpp"
#include "device/abilities.hpp"

namespace tapsight {

/// The id of the device behind the WebDriverAgent at TAPSIGHT_WDA_URL. `wda:URL` names another.
inline constexpr std::string_view k_runner_id = "wda";

bool is_simulator_id(const std::string& id);

/// What `tapsight ios` does.
class IosControls : public Ability {
 public:
  virtual Result<> hold_button(IosButton button, Millis duration, const Cancel& cancel) = 0;
  virtual Result<> press_chords(const std::vector<Chord>& chords, const Cancel& cancel) = 0;
  virtual Result<std::vector<std::pair<std::string, std::string>>> details(const Cancel& cancel) = 0;
};

bool ios_is_in_use(const Path& folder);

/// Refuses settings other than those that the device is in use with.
Result<> check_ios_settings(const std::string& id, const Path& folder, const Environment& environment);

/// With no environment, it only takes over a device that is in use, in order to let go of it.
Result<std::unique_ptr<Device>> open_ios_device(const std::string& id, const Path& folder,
                                                const Environment& environment);

}  // namespace tapsight
