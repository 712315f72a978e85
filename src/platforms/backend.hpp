#pragma once

#include <memory>

#include "base/os/process.hpp"
#include "device/device.hpp"
#include "verbs/spec/host.hpp"

// What a platform says about itself. Nothing outside its folder knows more. CONTRIBUTING.md has a worked example.

namespace tapsight {

/// The caller's settings for connecting to a device. They are sent with each request.
struct DeviceSettings {
  bool may_start = false;
  bool headed = false;
  Environment environment;  ///< Empty if the device is opened only to be shut down.
};

struct AttachedDevice {
  std::string id;
  std::string state;  ///< "attached" if it can be driven.
  std::string name;
  bool spare = false;    ///< A second route to a listed device, so it is used only when named.
  std::string platform;  ///< Where that differs from its backend's.
};

struct Attached {
  std::vector<AttachedDevice> devices;
  std::vector<std::string> remarks;  ///< Why devices may be missing from the list.
};

/// An environment variable that a backend reads or passes on.
struct Variable {
  const char* name = "";
  std::string_view help;    ///< For `help settings`. Empty to leave it out there.
  bool is_program = false;  ///< A relative path is made absolute, since the daemon has another working directory.
  const char* alias = "";   ///< Another tool's variable, which counts when this one is unset.
  bool is_private = false;  ///< It may hold a password, so it is not sent to the daemon.
};

/// What `doctor` gives to each backend's checks.
struct DoctorContext {
  Host& host;
  Environment environment;
  std::vector<AttachedDevice> attached;  ///< Of all backends.

  /// A failed check that is `needed` makes `doctor` fail.
  std::function<void(const std::string& name, const Result<std::string>& outcome, bool needed)> report;
};

/// The app that `doctor --selftest` drives. Without one it uses a web page.
struct SettingsApp {
  std::string_view id;
  bool rows_are_buttons = false;
  std::string_view home_screen;  ///< The id of what is in front when no app is, if that cannot be launched.
};

/// A platform's own screen recorder, which gets every frame. It writes an MP4 of the screen in portrait.
struct Recorder {
  /// Records until `is_wanted` is false, and calls `on_start` once frames are being taken.
  std::function<Result<>(const Path& output, const Path& log, const std::function<void()>& on_start,
                         const std::function<bool()>& is_wanted)>
      record;
  std::string start_hint;  ///< The hint for when it does not start.
};

/// In each function, `folder` is the device's private folder.
struct Backend {
  std::string_view name;
  std::string_view platform;  ///< As `--platform` and JSON call it.
  std::string_view ids;       ///< A sentence on its devices' ids, for `devices --help`.
  std::vector<Variable> variables;
  bool built_in = false;  ///< tapsight starts its devices itself, on `open`.
  bool remote = false;    ///< Its devices are sessions on a server.
  bool fallback = false;  ///< Its ids have no fixed shape, so it is asked last. `name:SERIAL` is one of them.

  /// Whether the id names one of this backend's devices. It may return an error for an id that is a known mistake.
  Result<bool> (*has_id)(const std::string& id) = nullptr;
  Result<std::unique_ptr<Device>> (*open)(const std::string& id, const Path& folder,
                                          const DeviceSettings& settings) = nullptr;

  // The rest are optional.

  /// Whether tapsight has started or connected to the device, and not released it. Refs outlive a daemon only then.
  bool (*is_in_use)(const Path& folder) = nullptr;

  /// Refuses settings that the device, as it is running, cannot honour.
  Result<> (*check_settings)(const std::string& id, const Path& folder, const DeviceSettings& settings) = nullptr;

  /// Adds the devices that are attached. With `idle_too`, also those that are shut down.
  void (*discover)(Attached& attached, const Environment& environment, bool idle_too) = nullptr;

  /// For a device that tapsight has started itself, and that `discover` cannot find.
  Result<AttachedDevice> (*describe)(const std::string& id, const Path& folder) = nullptr;

  /// The device that the platform's own variable names, which excludes its other devices. Empty if there is none.
  std::string (*preferred)(const Environment& environment) = nullptr;

  void (*doctor)(const DoctorContext& checkup) = nullptr;
  SettingsApp settings_app;

  /// The model, the system and the driver, for the heading of `doctor --selftest`.
  Result<std::string> (*details)(const std::string& id, Host& host) = nullptr;
  std::optional<Recorder> (*recorder)(const std::string& id) = nullptr;

  /// For `daemon stop --all`. `home` is the state folder. Gives the names of what it stopped.
  std::vector<std::string> (*stop_servers)(const Path& home) = nullptr;
};

/// A constant of this type adds a backend to the program.
struct RegisterBackend {
  explicit RegisterBackend(Backend (*describe)());
};

}  // namespace tapsight
