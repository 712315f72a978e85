#pragma once

#include <string>
#include <vector>

#include "base/os/process.hpp"
#include "platforms/native_apps.hpp"
#include "protocols/xcuitest/hid.hpp"

namespace tapsight {

/// The id of the device behind the WebDriverAgent at TAPSIGHT_WDA_URL. `wda:URL` names another.
inline constexpr std::string_view k_runner_id = "wda";

bool is_simulator_id(const std::string& id);

/// The operations behind `tapsight ios`.
class IosControls : public Ability {
 public:
  virtual Result<> hold_button(IosButton button, Millis duration, const Cancel& cancel) = 0;
  virtual Result<> press_chords(const std::vector<Chord>& chords, const Cancel& cancel) = 0;
  virtual Result<DeviceDetails> details(const Cancel& cancel) = 0;
};

enum class Biometrics { enroll, unenroll, match, fail };

/// The operations of `tapsight ios` that need a simulator.
class SimulatorControls : public Ability {
 public:
  virtual Result<> push_notification(const std::string& app, const std::string& payload, const Cancel& cancel) = 0;
  virtual Result<> reset_keychain(const Cancel& cancel) = 0;
  virtual Result<> use_biometrics(Biometrics event, const Cancel& cancel) = 0;
};

}  // namespace tapsight
