#pragma once

#include "platforms/ios/simctl/simctl.hpp"
#include "platforms/ios/wda/runner.hpp"

namespace tapsight {

/// Downloads the pinned WebDriverAgent, and builds it for simulators.
Result<> build_own_runner(const Environment& environment, const Cancel& cancel);

/// The WebDriverAgent that `ios setup` has built, on one simulator. It plays the two-finger gestures that the companion
/// cannot.
class OwnRunner {
 public:
  OwnRunner(Simctl simctl, Environment environment, Path folder);

  /// The client of the running WebDriverAgent; empty if none runs.
  std::optional<Runner> find();

  /// Starts WebDriverAgent, which sends the app in front to the background.
  Result<Runner> start(const Cancel& cancel);
  void stop();

 private:
  Simctl m_simctl;
  Environment m_environment;
  Path m_folder;
  BackgroundProcess m_process;
};

}  // namespace tapsight
