#pragma once

#include "platforms/backend.hpp"

// The backends that have registered themselves, and the questions that are put to whichever one owns a device.

namespace tapsight {

/// The device that is used when none is attached.
inline constexpr std::string_view k_built_in_device = "web";

/// In the order of their names.
const std::vector<Backend>& all_backends();
std::vector<std::string> platform_names();

/// The backend that matches the id's format, or an error for a mistyped id.
Result<const Backend*> backend_of(const std::string& id);
Result<std::string> platform_of(const std::string& id);

/// As `platform_of`, but a remote device gives what its session shows.
Result<std::string> platform_shown(const std::string& id, const Path& folder);

/// Whether the id is `name:` and something more.
bool is_named_id(const std::string& id, std::string_view name);

bool is_built_in(const std::string& id);
bool is_remote(const std::string& id);

/// The id of the phone that its platform's own tools know by this serial or UDID.
std::string id_of_udid(const std::string& udid);

/// The variables of this process that backends read or pass on. One that is unset is there, and empty.
Environment device_environment();

// Each of these calls the corresponding member of `Backend`.
Attached attached_devices(const Environment& environment, bool idle_too = false);
std::string preferred_device(const Environment& environment);
bool is_in_use(const std::string& id, const Path& folder);
Result<> check_settings(const std::string& id, const Path& folder, const DeviceSettings& settings);
Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings);

/// Whether `session start` has chosen the device, which puts it before others that are in use.
bool is_session(const std::string& id, const Path& folder);

/// Makes a session of a device that is driven directly, until it is stopped.
Result<> keep_as_session(const Path& folder);
/// False if the device was not a session.
bool drop_as_session(const Path& folder);

}  // namespace tapsight
