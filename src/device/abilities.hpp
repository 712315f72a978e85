#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "device/conditions.hpp"
#include "device/device.hpp"

// The optional interfaces of a device. Where a device has only a part of one, the other methods fail with a hint.

namespace tapsight {

class Ability : public Interface {};

/// The error "this device cannot `action`".
inline Failure device_cannot(std::string_view action, std::string hint) {
  return fail(Code::unsupported, fmt::format("this device cannot {}", action), std::move(hint));
}

/// Returns the device's ability, or the error of `device_cannot`.
template <typename Wanted>
Result<Wanted*> ability(Device& device, std::string_view action, std::string hint) {
  if (auto* found = dynamic_cast<Wanted*>(&device)) {
    return found;
  }
  return device_cannot(action, std::move(hint));
}

/// A log line or an event from the app or the system.
struct Report {
  enum class Kind {
    log,
    toast,
    notification,
    uncaught,
    crash,
    note,         ///< About the device itself, such as that it has restarted.
    download,     ///< The text is the file's path.
    request,      ///< A network request has failed.
    chooser,      ///< A page has opened a file chooser.
    rewrite,      ///< The app changed a field's text when the field lost the focus.
    new_page,     ///< Another document has replaced the page, so the earlier errors are not its own.
    build_error,  ///< From a development server. It is reported again at each read, until it is fixed.
  };
  enum class Level { debug, info, warning, error };

  Kind kind = Kind::log;
  Level level = Level::info;
  std::string text;
  std::string typed;  ///< For a rewrite, the field's previous text.

  static Report note(std::string text) { return {Kind::note, Level::info, std::move(text)}; }
};

struct RunningApp {
  std::string id;        ///< A package, a bundle id or an origin.
  std::string state;     ///< "running", "loading", "not responding" or "crashed".
  std::string in_front;  ///< If the app has crashed, the app that is in the foreground instead.
};

enum class Orientation { portrait, landscape_left, portrait_upside_down, landscape_right };

inline bool is_landscape(Orientation orientation) {
  return orientation == Orientation::landscape_left || orientation == Orientation::landscape_right;
}

/// What an operating system or a browser does around an app: launching, logs, the clipboard, rotation and video.
class SystemServices : public Ability {
 public:
  using FrameSink = std::function<void(std::string_view jpeg)>;

  /// Opens a URL or an app.
  virtual Result<> open(const std::string& /*target*/, const Cancel& /*cancel*/) {
    return device_cannot("open anything", "open it on the device itself");
  }

  /// Returns the reports since the last call, oldest first.
  virtual std::vector<Report> take_reports() { return std::exchange(pending_reports, {}); }
  /// Whether the reports include the app's log.
  virtual bool has_logs() const { return false; }

  virtual Result<RunningApp> foreground_app(const Cancel& /*cancel*/) {
    return device_cannot("say which app runs", "tapsight ui");
  }
  virtual Result<bool> is_running(const std::string& app, const Cancel& cancel) {
    const RunningApp foreground = TRY(foreground_app(cancel));
    return foreground.id == app && foreground.state != "crashed";
  }
  /// Stops `foreground_app` from reporting the last crash.
  virtual void forget_crash() {}

  /// Puts the text on the clipboard and pastes it at the focus.
  virtual Result<> paste(std::string_view /*text*/, const Cancel& /*cancel*/) {
    return device_cannot("paste", "tapsight type TEXT");
  }
  /// Fails if `paste` would fail. The engine calls this before it clears the field.
  virtual Result<> check_pasting(const Cancel& /*cancel*/) { return {}; }
  /// Empties the clipboard if `paste` or `type` has put a text there.
  virtual void clear_clipboard() {}

  virtual Result<Orientation> orientation() { return device_cannot("be turned", "turn it by hand"); }
  virtual Result<> turn(Orientation /*orientation*/, const Cancel& /*cancel*/) {
    return device_cannot("be turned", "turn it by hand");
  }

  /// The sink gets a frame at once, and then whenever the screen changes, during any call on the device.
  virtual Result<> start_filming(FrameSink /*sink*/) {  // NOLINT(performance-unnecessary-value-param)
    return device_cannot("be filmed", "tapsight screenshot");
  }
  virtual void stop_filming() {}

 protected:
  /// Queues a report for `take_reports`.
  void report(Report::Kind kind, std::string text) {
    const auto level = kind == Report::Kind::crash ? Report::Level::error : Report::Level::info;
    pending_reports.push_back({kind, level, std::move(text)});
  }

  /// Polls until the screen has this orientation, and fails if that takes longer than `timeout`.
  Result<> wait_for_orientation(Orientation wanted, const Cancel& cancel, Millis timeout = 3s) {
    if (TRY(poll_until(timeout, 50ms, cancel, [&]() -> Result<bool> { return TRY(orientation()) == wanted; }))) {
      return {};
    }
    return fail(Code::unsupported, "the screen did not turn",
                "the app in front may allow only one orientation, or the rotation lock is on");
  }

  std::vector<Report> pending_reports;
};

/// Detects on the device when the screen is idle, and pauses the live updates that keep it from being idle. Without
/// this ability, the engine waits for two equal trees.
class IdleControl : public Ability {
 public:
  /// False while the device cannot tell, for example because the app has no state kit.
  virtual bool detects_idle(const Cancel& /*cancel*/) { return true; }

  /// Reads the screen once none of `request.awaited` is pending, or at the deadline.
  virtual Result<Reading> read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                         const Cancel& cancel) = 0;

  /// Pauses the app's live updates for `duration`, even if this process exits meanwhile. 0 resumes them.
  virtual Result<> hold_updates(Millis /*duration*/, const Cancel& /*cancel*/) {
    return device_cannot("hold an app's updates", "tapsight help app-protocol");
  }
};

/// Finds the element at a point, even if the tree omits that element.
class HitTester : public Ability {
 public:
  /// Returns the element that a touch would reach, with raw text and no children. Empty if there is none.
  virtual Result<std::optional<Node>> hit_test(Point point, const Cancel& cancel) = 0;
};

struct AppChange {
  enum class Kind { stop, install, uninstall, clear, grant, revoke, reset_permissions };

  Kind kind = Kind::stop;
  std::string app;  ///< The app's id or, for `install`, the absolute path of its file.
  std::string permission;
};

/// Manages installed apps. `SystemServices::open` launches them.
class Apps : public Ability {
 public:
  virtual Result<std::vector<std::string>> installed_apps(bool include_system, const Cancel& cancel) = 0;
  virtual Result<> change_app(const AppChange& change, const Cancel& cancel) = 0;

  /// Stops the app and deletes its data. Where it can, it keeps the keys that the data in a checkpoint may need.
  virtual Result<> delete_app_data(const std::string& app, const Cancel& cancel) {
    return change_app({AppChange::Kind::clear, app}, cancel);
  }

  /// Ends the app's process as the system does when memory is short, so that its next start restores its screens.
  virtual Result<> kill_app(const std::string& /*app*/, const Cancel& /*cancel*/) {
    return device_cannot("end a process and keep its screens", "tapsight app stop APP");
  }

  /// Gives the link that the next `open` gets to this app, and not to the one that the system would choose.
  virtual Result<> open_next_link_with(const std::string& /*app*/) {
    return device_cannot("choose the app for a link", "leave out --with");
  }

  /// The class of the activity in front. Empty if the device does not tell.
  virtual std::string front_activity(const Cancel& /*cancel*/) { return {}; }

  /// The file on this machine from which another device can install the app. Empty if there is none.
  virtual Path installed_file(const std::string& /*app*/) { return {}; }

  /// Copies a picture or a video, given by its absolute path, to the device's gallery.
  virtual Result<> add_media(const Path& /*file*/, const Cancel& /*cancel*/) {
    return device_cannot("add to a gallery", "use a simulator or adb; in a page, use tapsight web upload");
  }
};

class LaunchArguments : public Ability {
 public:
  /// Sets the arguments for the app that the next `open` starts. They are an object of strings, numbers and booleans.
  virtual void set_launch_arguments(const Json& arguments) = 0;
};

/// Loads the state kit into an app that was built without the kit.
class KitLoader : public Ability {
 public:
  virtual Result<> prepare_kit(const Cancel& cancel) = 0;

  /// Makes the next `open` load the kit. Call `prepare_kit` first, and stop the app if it is running.
  virtual void load_kit_on_open() = 0;
};

struct SavedData {
  std::string app;       ///< The argument for `SystemServices::open` that opens the app again.
  std::string contents;  ///< For the user: what was saved.
  std::string left_out;  ///< For the user: what could not be saved.
};

/// Saves, changes and restores the state that a test depends on: the device's conditions and an app's data.
class StateControl : public Ability {
 public:
  /// Returns the current value. Fails if the device could not then set `wanted`, which is empty if nothing will be set.
  virtual Result<ConditionState> read_condition(Condition /*condition*/, const std::string& /*wanted*/,
                                                const Cancel& /*cancel*/) {
    return no_conditions();
  }
  virtual Result<> set_condition(Condition /*condition*/, const std::string& /*value*/, const Cancel& /*cancel*/) {
    return no_conditions();
  }
  virtual Result<> restore_condition(Condition /*condition*/, const Json& /*undo*/) { return no_conditions(); }

  /// Identifies the device even after this machine has restarted. Empty for a device whose state ends with its folder.
  virtual std::string lasting_id() { return {}; }

  /// The platform's name to store with saved data, which can be loaded only on the same platform.
  virtual std::string data_platform() const { return {}; }

  /// Copies an app's data to a folder on this machine. An empty `app` means the foreground app.
  virtual Result<SavedData> save_data(const std::string& /*app*/, const Path& /*folder*/, const Cancel& /*cancel*/) {
    return no_app_data();
  }
  /// Replaces the app's data with the folder's, and leaves the app stopped. The old data is kept until the new is in
  /// place, so that `roll_back_data` can undo a failure or a kill at any point.
  virtual Result<> load_data(const std::string& /*app*/, const Path& /*folder*/, const Cancel& /*cancel*/) {
    return no_app_data();
  }
  /// Puts the old data back if a `load_data` was left unfinished, and otherwise does nothing. It can be repeated.
  virtual Result<> roll_back_data(const std::string& /*app*/) { return {}; }

 private:
  static Failure no_conditions() { return device_cannot("change its conditions", "set them in its own settings"); }
  static Failure no_app_data() {
    return device_cannot("keep an app's data", "use a simulator, adb or the built-in browser");
  }
};

/// Selects an element by a node's handle or by a CSS selector, which also finds hidden elements. The default is <body>.
struct PageElement {
  uint64_t handle = 0;
  std::string css;
};

/// Runs scripts in the foreground web page.
class PageAccess : public Ability {
 public:
  /// Runs one of the tools in agents/web/tools.js.
  virtual Result<Json> use_page_tool(std::string_view tool, const PageElement& element, const Json& request,
                                     bool changes_page, const Cancel& cancel) = 0;

  /// Inserts a text at the focus in one piece, as an input method does. False if the focus is not in a page.
  virtual Result<bool> insert_text(std::string_view /*text*/, const Cancel& /*cancel*/) { return false; }
};

/// Answers an app's network requests in place of their server.
class MockControl : public Ability {
 public:
  /// Returns the active mocks, each with a `description`. `restore_mocks` takes the same list.
  virtual Json mocks(const Cancel& cancel) = 0;
  virtual void restore_mocks(const Json& mocks, const Cancel& cancel) = 0;
};

/// A browser that tapsight runs on this machine.
class LocalBrowser : public Ability {
 public:
  /// Whether the browser is still at the history entry that `open` made, so that going back would leave the app.
  virtual bool is_at_first_page(const Cancel& cancel) = 0;

  /// Sets the folder for downloads, which must be an absolute path.
  virtual Result<> download_to(const std::string& folder) = 0;

  /// Leaves one blank page.
  virtual Result<> close_pages(const Cancel& cancel) = 0;

  /// Deletes all cookies, and the storage of the address's origin.
  virtual Result<> clear_site(const std::string& address, const Cancel& cancel) = 0;

  /// Grants, revokes or resets the permissions of the site whose address is `change.app`.
  virtual Result<> change_site_permission(const AppChange& change) = 0;
};

}  // namespace tapsight
