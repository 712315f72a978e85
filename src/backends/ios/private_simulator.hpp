#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "backends/ios/objc_runtime.hpp"
#include "backends/ios/private_contacts.hpp"

namespace tapsight::private_touch {

/// Whether simulators take their input from Xcode 27's service, and may drop Indigo's without a word. That goes by
/// CoreSimulator's version, not the selected Xcode's, because the whole Mac shares the newest CoreSimulator.
bool has_input_service(std::string_view core_simulator_version);

/// Finds a booted simulator in the default set, and opens the digitizer that it listens to.
Result<std::unique_ptr<Digitizer>> open_digitizer(const std::string& udid, const std::string& developer_folder);

// The two kinds. `device` is a SimDevice.
Result<std::unique_ptr<Digitizer>> open_indigo(const objc::Runtime& runtime, objc::Object device,
                                               const std::string& developer_folder);
Result<std::unique_ptr<Digitizer>> open_input_service(const objc::Runtime& runtime, objc::Object device);

}  // namespace tapsight::private_touch
