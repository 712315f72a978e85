#pragma once

#include "platforms/backend.hpp"

// The list of backends, and functions that forward to the backend of a device.

namespace tapsight {

/// The device that is used when none is attached.
inline constexpr std::string_view k_built_in_device = "web";

/// The device that runs an APK when no Android device is attached.
inline constexpr std::string_view k_built_in_android_device = "jvm";

/// In the order of their names.
const std::vector<Backend>& all_backends();
std::vector<std::string> platform_names();

/// The backend that matches the id's format, or an error for a mistyped id.
Result<const Backend*> backend_of(const std::string& id);
Result<std::string> platform_of(const std::string& id);

/// Like `platform_of`, but for a remote device it returns the platform of the session.
Result<std::string> effective_platform(const std::string& id, const Path& folder);

/// Whether the id has the form `name:SOMETHING`.
bool is_named_id(const std::string& id, std::string_view name);

bool is_built_in(const std::string& id);
bool is_remote(const std::string& id);

/// The command that starts a built-in device, without its `--device`.
std::string start_command(const std::string& id);

/// Returns tapsight's id for the phone with this serial or UDID.
std::string id_of_udid(const std::string& udid);

/// The variables of this process that backends use. An unset variable has an empty value.
Environment device_environment();

// Each of these calls the corresponding member of `Backend`.
Attached attached_devices(const Environment& environment, bool include_shut_down = false);
std::string preferred_device(const Environment& environment);
bool is_in_use(const std::string& id, const Path& folder);
Result<> check_settings(const std::string& id, const Path& folder, const DeviceSettings& settings);
Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings);

/// Whether `session start` has chosen the device, which is then preferred to other devices in use.
bool is_session(const std::string& id, const Path& folder);

/// Records that `session start` has chosen this device, for a device that needs no WebDriver server.
Result<> mark_as_session(const Path& folder);
/// Undoes `mark_as_session`. Returns false if the device was not marked.
bool unmark_session(const Path& folder);

}  // namespace tapsight
