#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/os/fd.hpp"
#include "base/result.hpp"
#include "device/keys.hpp"
#include "device/pending.hpp"
#include "gesture/touch_path.hpp"
#include "screen/model/tree.hpp"

namespace tapsight {

/// The subfolder of a device's folder that holds a browser's profile. `daemon stop` deletes it.
inline constexpr std::string_view k_profiles_folder = "profiles";

/// The file in a device's folder that has a browser's cookies while a checkpoint replaces them. `daemon stop` deletes
/// it.
inline constexpr std::string_view k_site_backup_file = "site-backup.json";

struct ReadRequest {
  bool whole = false;                  ///< Include offscreen content, on platforms that omit it by default.
  std::string css;                     ///< Mark the web elements that match this selector.
  std::string id;                      ///< The id of an element that must get a node of its own.
  std::string xpath;                   ///< Mark the web elements that match this expression.
  bool locators = false;               ///< Also report each web element's tag and selectors.
  bool keyboard_keys = false;          ///< Fill `Tree::keyboard_keys`, even where that takes time.
  bool css_is_guess = false;           ///< `css` may really be a label, so do not fail if there is no web page.
  bool appearance = false;             ///< Report how web elements are drawn.
  bool await_pending_draw = false;     ///< A touch or a check follows, so wait for changes that are not yet drawn.
  std::vector<Pending::Kind> awaited;  ///< An `IdleControl` waits while work of these kinds is pending.
};

/// The state that an app publishes: docs/app-state.md.
struct AppState {
  Json values;        ///< An object, or null if the app publishes no values.
  std::string fault;  ///< Why the values could not be read.
  bool busy = false;
  bool held = false;  ///< The app has paused its live updates.

  /// Parses a state kit's response.
  static AppState from(const Json& response) {
    return {member(response, "values"), text_at(response, "fault"), flag_at(response, "busy"),
            flag_at(response, "held")};
  }
};

struct Reading {
  Tree tree;
  std::vector<Pending> pending;
  AppState app;
  std::string toast;                     ///< A toast that the last input caused, and that is still visible.
  std::vector<std::string> brief_texts;  ///< Texts that the last input showed, and that have gone again.
  bool restyled = false;                 ///< The last touch has changed how its target is drawn.
  std::string missed_tap;                ///< If the last tap's target moved away, the tag of the element that was hit.
  bool screen_is_off = false;            ///< The screen is off or locked, so a blank tree is final.
  bool downloads = false;                ///< The page has asked for a download since the last read.
  bool cut_short = false;                ///< The tree exceeded the size or depth limit, and a part is missing.
};

struct InputTraits {
  double touch_slop = 0;     ///< How far a finger travels before content follows it.
  double min_travel = 1;     ///< How far past `touch_slop` a drag must go, so that it is never taken for a tap.
  bool eased_drags = false;  ///< To scroll exactly, a drag must cross `touch_slop` at once and end slowly.
  bool back_key = true;
  bool guards_typing = false;    ///< `type` itself stops before a key could press a button of a dialog that has opened.
  bool pastes_all_text = false;  ///< `type` pastes ASCII too. It is known once `check_typing` has been called.
  bool may_hide_focus = false;   ///< A field may have the focus although the tree does not say so.
};

/// What every platform supplies. All lengths are in the screen's units. The engine builds everything else on this, and
/// on the optional interfaces of abilities.hpp.
///
/// A failed input sets `Error::sent`, and is never tried again by the device.
class Device : public Interface {
 public:
  virtual InputTraits traits() const = 0;

  /// Reads the screen without waiting.
  virtual Result<Reading> read(const ReadRequest& request, const Cancel& cancel) = 0;

  /// Plays a gesture. If that fails or is cancelled midway, the fingers come up without a click.
  virtual Result<> touch(const TouchPath& path, const Cancel& cancel) = 0;

  /// Cancels the fingers that a path left down, without a click.
  virtual void abandon_touch() = 0;

  /// Fails if `type` could not send the text. The engine calls this before it clears the field.
  virtual Result<> check_typing(std::string_view /*text*/, const Cancel& /*cancel*/) { return {}; }

  /// Types any text at the focus.
  virtual Result<> type(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> press(Key key, const Cancel& cancel) = 0;

  /// Returns a PNG screenshot, in the device's pixels if `full`, and otherwise with at least one pixel per unit.
  virtual Result<std::string> capture(bool full, const Cancel& cancel) = 0;

  /// Handles the device's events until `until`, or until `wake` is raised. Returns false once the device has gone.
  virtual bool idle(Instant until, const Cancel& wake) = 0;

  /// Stops every process and connection that was started to drive the device.
  virtual void shut_down() = 0;

  /// Like `shut_down`, but keeps the device's data in `k_profiles_folder` for the next start.
  virtual void suspend() { shut_down(); }

  /// Releases the device unchanged, so that another process can take it over within the given time.
  virtual void hand_over(Millis max_wait) = 0;
};

/// Calls `is_done`, which returns a `Result<bool>`, until it is true. Returns false on a timeout or a cancellation.
template <typename Predicate>
Result<bool> poll_until(Millis timeout, Millis interval, const Cancel& cancel, Predicate is_done) {
  const Instant deadline = after(timeout);
  while (!TRY(is_done())) {
    if (passed(deadline) || !cancel.wait_until(after(interval))) {
      return false;
    }
  }
  return true;
}

}  // namespace tapsight
