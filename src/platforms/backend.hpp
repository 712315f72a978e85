#pragma once

#include <memory>

#include "base/os/process.hpp"
#include "device/device.hpp"
#include "verbs/spec/host.hpp"

// The interface between a platform and the rest of the program. CONTRIBUTING.md has a worked example.

namespace tapsight {

/// The caller's settings for connecting to a device. They are sent with each request.
struct DeviceSettings {
  bool may_start = false;  ///< Whether to start a built-in device that is not running.
  bool headed = false;
  Environment environment;  ///< Empty if the device is opened only to be shut down.
};

struct AttachedDevice {
  std::string id;
  std::string state;  ///< "attached" if the device can be driven.
  std::string name;
  bool is_alternate = false;  ///< A second connection to a listed device. It is used only when named.
  std::string platform;       ///< Set if the device's platform differs from its backend's.
};

struct Attached {
  std::vector<AttachedDevice> devices;
  std::vector<std::string> remarks;  ///< Why devices may be missing from the list.
};

/// An environment variable that a backend reads or passes on.
struct Variable {
  const char* name = "";
  std::string_view help;    ///< For `help settings`, which omits a variable with no help.
  bool is_program = false;  ///< A relative path is made absolute, since the daemon has another working directory.
  const char* alias = "";   ///< Another tool's variable, which is read when `name` is unset.
  bool is_private = false;  ///< It may hold a password, so it is not sent to the daemon.
};

/// What `doctor` gives to each backend's checks.
struct DoctorContext {
  Host& host;
  Environment environment;
  std::vector<AttachedDevice> attached;  ///< The devices of all backends.
  bool downloads = false;                ///< Whether to download what a device would on its first use.

  /// Prints the outcome of one check. If it has failed and is `needed`, `doctor` fails.
  std::function<void(const std::string& name, const Result<std::string>& outcome, bool needed)> report;
};

/// The app that `doctor --selftest` drives. If a backend has none, the selftest uses a web page.
struct SettingsApp {
  std::string_view id;
  bool rows_are_buttons = false;
  std::string_view home_screen;  ///< The id of the home screen, if it cannot be launched as an app.
};

/// A platform's own screen recorder, which gets every frame. It writes an MP4 of the screen in portrait.
struct Recorder {
  /// Records while `keep_recording` returns true, and calls `on_start` at the first frame.
  std::function<Result<>(const Path& output, const Path& log, const std::function<void()>& on_start,
                         const std::function<bool()>& keep_recording)>
      record;
  std::string start_hint;  ///< The hint for a recording that fails to start.
};

/// In each function, `folder` is the device's private folder.
struct Backend {
  std::string_view name;
  std::string_view platform;  ///< The name in `--platform` and in JSON.
  std::string_view ids;       ///< A sentence about the ids of its devices, for `devices --help`.
  std::vector<Variable> variables;
  bool built_in = false;    ///< tapsight starts its devices itself, on `open`.
  bool has_window = false;  ///< Its devices take `--headed`.
  bool remote = false;      ///< Its devices are sessions on a server.
  bool fallback = false;    ///< Its ids have no fixed format, so other backends get to claim an id first.

  /// Whether the id names one of this backend's devices. It may return an error for an id that is a known mistake.
  Result<bool> (*has_id)(const std::string& id) = nullptr;
  Result<std::unique_ptr<Device>> (*open)(const std::string& id, const Path& folder,
                                          const DeviceSettings& settings) = nullptr;

  // The rest are optional.

  /// Whether tapsight has started or connected to the device, and not released it. If so, a new daemon keeps the refs.
  bool (*is_in_use)(const Path& folder) = nullptr;

  /// Fails if the running device cannot honour the settings.
  Result<> (*check_settings)(const std::string& id, const Path& folder, const DeviceSettings& settings) = nullptr;

  /// Runs in the caller's process before an app's file is installed, to check it and to download what it needs.
  Result<> (*prepare_install)(const Path& file, Host& host) = nullptr;

  /// Adds the devices that are attached. With `include_shut_down`, also those that are shut down.
  void (*discover)(Attached& attached, const Environment& environment, bool include_shut_down) = nullptr;

  /// Describes a device that tapsight has started itself, and that `discover` cannot find.
  Result<AttachedDevice> (*describe)(const std::string& id, const Path& folder) = nullptr;

  /// The device that a variable such as ANDROID_SERIAL selects. Empty if there is none.
  std::string (*preferred)(const Environment& environment) = nullptr;

  void (*doctor)(const DoctorContext& doctor) = nullptr;
  SettingsApp settings_app;

  /// The model, the system and the driver, for the heading of `doctor --selftest`.
  Result<std::string> (*details)(const std::string& id, Host& host) = nullptr;
  std::optional<Recorder> (*recorder)(const std::string& id) = nullptr;

  /// Stops the backend's servers for `daemon stop --all`, and returns their names. `home` is the state folder.
  std::vector<std::string> (*stop_servers)(const Path& home) = nullptr;
};

/// A constant of this type adds a backend to the program.
struct RegisterBackend {
  explicit RegisterBackend(Backend (*describe)());
};

}  // namespace tapsight
