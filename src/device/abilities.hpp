#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "device/device.hpp"

namespace tapsight {

/// The base of the optional interfaces that only some devices have.
class Ability : public Interface {};

/// Detects on the device when the screen is idle. Without it, the engine waits for equal trees.
class IdleDetector : public Ability {
 public:
  /// False while the device has no source of that information.
  virtual bool detects_idle(const Cancel& /*cancel*/) { return true; }

  /// Blocks while the work that the request awaits is pending. At the deadline it reads anyway.
  virtual Result<Reading> read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                         const Cancel& cancel) = 0;
};

/// Says what is at a point, which finds the elements that a tree leaves out.
class HitTester : public Ability {
 public:
  /// The element that a touch there would reach, without its children and with its text not yet cleaned. Nothing
  /// if the point is blank.
  virtual Result<std::optional<Node>> hit_test(Point point, const Cancel& cancel) = 0;
};

class Opener : public Ability {
 public:
  /// Opens a URL or an app.
  virtual Result<> open(const std::string& what, const Cancel& cancel) = 0;
};

/// A browser, whose back key may lead to whatever was opened before.
class PageHistory : public Ability {
 public:
  /// Whether the page has made no history since it was opened.
  virtual bool is_where_opened(const Cancel& cancel) = 0;
};

/// An element by a node's handle, or by a selector, which also finds hidden elements. With neither, the body.
struct PageElement {
  uint64_t handle = 0;
  std::string css;
};

/// Runs the tools of agents/web/tools.js in the page that is in front.
class PageScripts : public Ability {
 public:
  /// `acts` says that the tool changes the page.
  virtual Result<Json> use_page_tool(std::string_view tool, const PageElement& element, const Json& request, bool acts,
                                     const Cancel& cancel) = 0;

  /// Inserts a text at the focus in one piece, with no key events. False if the focus is not in a page.
  virtual Result<bool> insert_text(std::string_view /*text*/, const Cancel& /*cancel*/) { return false; }
};

/// Answers requests in place of the app's servers.
class Mocking : public Ability {
 public:
  /// A list, in which each mock has a `description`.
  virtual Json mocks(const Cancel& cancel) = 0;
  virtual void restore_mocks(const Json& mocks, const Cancel& cancel) = 0;
};

class Downloader : public Ability {
 public:
  /// `folder` is absolute.
  virtual Result<> download_to(const std::string& folder) = 0;
};

struct AppChange {
  enum class Kind { stop, install, uninstall, clear, grant, revoke, reset_permissions };

  Kind kind = Kind::stop;
  std::string app;  ///< Its id or, to install it, its file's absolute path.
  std::string permission;
};

/// Manages installed apps. `Opener` launches them.
class Apps : public Ability {
 public:
  virtual Result<std::vector<std::string>> installed_apps(bool system_too, const Cancel& cancel) = 0;
  virtual Result<> change_app(const AppChange& change, const Cancel& cancel) = 0;
};

struct SavedData {
  std::string app;       ///< What `Opener` takes to open it again.
  std::string contents;  ///< For the user: what was saved, and what cannot be.
  std::string left_out;
};

/// Copies an app's data to a private folder on this machine, and back.
class AppData : public Ability {
 public:
  /// Data can be loaded only on the platform that saved it.
  virtual std::string data_platform() const = 0;

  /// An empty `app` is the one in front.
  virtual Result<SavedData> save_data(const std::string& app, const Path& folder, const Cancel& cancel) = 0;

  /// Leaves the app stopped. If it fails, the app has the data that it had.
  virtual Result<> load_data(const std::string& app, const Path& folder, const Cancel& cancel) = 0;
};

/// A browser, whose data `Apps` cannot clear.
class SiteData : public Ability {
 public:
  virtual Result<> clear_site(const std::string& address, const Cancel& cancel) = 0;
};

/// Puts the state kit into an app that was built without it.
class KitLoader : public Ability {
 public:
  virtual Result<> prepare_kit(const Cancel& cancel) = 0;

  /// Call it after `prepare_kit`. The next `open` must start an app that is not running.
  virtual void load_kit_on_open() = 0;
};

class LaunchArguments : public Ability {
 public:
  /// An object of texts, numbers and booleans, for the app that the next `open` starts.
  virtual void pass_on_open(const Json& arguments) = 0;
};

class Clipboard : public Ability {
 public:
  /// Puts the text on the clipboard and pastes it at the focus.
  virtual Result<> paste(std::string_view text, const Cancel& cancel) = 0;

  /// Empties the clipboard if `paste` or `type` has put a text there. A device that only types has nothing to do.
  virtual void clear_clipboard() {}

  /// Refuses, before anything is erased for it, if `paste` would.
  virtual Result<> check_pasting(const Cancel& /*cancel*/) { return {}; }
};

/// A log line or an event from the app or the system.
struct Report {
  /// A note is about the device itself, such as that it has restarted. A download is its file's path. A request has
  /// failed. A chooser is one for files, which a page has opened. A rewrite is what the app made of a field's text as
  /// the focus left.
  enum class Kind { log, toast, uncaught, crash, note, download, request, chooser, rewrite };
  enum class Level { debug, info, warning, error };

  Kind kind = Kind::log;
  Level level = Level::info;
  std::string text;
  std::string typed;  ///< For a rewrite, what the field held before.
};

struct RunningApp {
  std::string id;        ///< A package, a bundle id or an origin.
  std::string state;     ///< "running", "loading", "not responding" or "crashed".
  std::string in_front;  ///< The app that has taken the place of one that crashed.
};

class Health : public Ability {
 public:
  /// The reports since the last call, oldest first.
  virtual std::vector<Report> take_reports() = 0;
  virtual Result<RunningApp> foreground_app(const Cancel& cancel) = 0;

  /// For any app, in front or not.
  virtual Result<bool> is_running(const std::string& app, const Cancel& cancel) {
    return foreground_app(cancel).map(
        [&](const RunningApp& front) { return front.id == app && front.state != "crashed"; });
  }

  /// From now on `foreground_app` is about the app in front, not the one that crashed.
  virtual void forget_crash() {}

  /// Whether the app's log is among the reports.
  virtual bool has_logs() const { return true; }
};

/// Pauses the app's live updates.
class UpdateControl : public Ability {
 public:
  /// A duration of 0 ends a hold.
  /// The hold ends by itself after `duration`, even if this process has gone.
  virtual Result<> hold_updates(Millis duration, const Cancel& cancel) = 0;
};

enum class Orientation { portrait, landscape_left, portrait_upside_down, landscape_right };

class Rotatable : public Ability {
 public:
  virtual Result<Orientation> orientation() = 0;
  virtual Result<> turn(Orientation orientation, const Cancel& cancel) = 0;

 protected:
  /// For a device that rotates some time after the request.
  Result<> await_turn(Orientation wanted, const Cancel& cancel, Millis max_wait = 3s) {
    for (const Instant deadline = after(max_wait); TRY(orientation()) != wanted;) {
      if (passed(deadline) || !cancel.wait_until(after(50ms))) {
        return fail(Code::unsupported, "the screen did not turn",
                    "the app in front may allow only one orientation, or the rotation lock is on");
      }
    }
    return {};
  }
};

class Camera : public Ability {
 public:
  using FrameSink = std::function<void(std::string_view jpeg)>;

  /// The sink gets a frame at once and whenever the picture changes, during any call on the device.
  virtual Result<> start_filming(FrameSink sink) = 0;
  virtual void stop_filming() = 0;
};

/// The device's ability, or the error "this device cannot `what`".
template <typename Wanted>
Result<Wanted*> ability(Device& device, std::string_view what, std::string hint) {
  if (auto* found = dynamic_cast<Wanted*>(&device)) {
    return found;
  }
  return fail(Code::unsupported, fmt::format("this device cannot {}", what), std::move(hint));
}

}  // namespace tapsight
