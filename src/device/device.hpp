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

/// The part of a device's folder that holds its data, such as a browser's profile. `daemon stop` deletes it.
inline constexpr std::string_view k_kept_data = "profiles";

struct ReadRequest {
  bool whole = false;                  ///< Include offscreen content, on platforms that omit it by default.
  std::string css;                     ///< Mark the web elements that match.
  std::string id;                      ///< The id of an element that must get a node of its own.
  std::string xpath;                   ///< Mark the web elements that it selects.
  bool locators = false;               ///< Give web elements their whole `Origin`.
  bool css_is_guess = false;           ///< The selector may be a label, so a screen with no page is no error.
  bool appearance = false;             ///< Say how web elements are drawn.
  bool await_pending_draw = false;     ///< A touch or a check follows, so wait for changes that are not yet drawn.
  std::vector<Pending::Kind> awaited;  ///< A device that can wait need not answer while one of these is pending.
};

/// What an app says about itself: docs/app-state.md.
struct AppState {
  Json values;        ///< An object, or null if it publishes none.
  std::string fault;  ///< Why its values could not be read.
  bool busy = false;
  bool held = false;

  /// From a kit's answer.
  static AppState from(const Json& said) {
    return {member(said, "values"), text_at(said, "fault"), flag_at(said, "busy"), flag_at(said, "held")};
  }
};

struct Reading {
  Tree tree;
  std::vector<Pending> pending;
  AppState app;
  std::string toast;                     ///< A toast that the latest input has brought up, and that is still shown.
  std::vector<std::string> brief_texts;  ///< What that input brought up, and has gone again.
  bool restyled = false;                 ///< The last touch has changed how its target is drawn.
  std::string missed_tap;                ///< The tag of what took the last tap, after its target had moved away.
  bool is_off = false;     ///< The screen is dark or locked, so a blank tree is all that there is to wait for.
  bool downloads = false;  ///< The page has asked for a download since the last read.
  bool cut_short = false;  ///< The tree is over the limit of size or depth, and a part is missing.
};

struct InputTraits {
  double touch_slop = 0;     ///< How far a finger travels before content follows it.
  double least_travel = 1;   ///< How far past the slop a drag must go, so that it is never taken for a tap.
  bool eased_drags = false;  ///< An exact drag must cross the slop in one move, and slow down before it stops.
  bool back_key = true;
};

/// What every platform supplies. All lengths are in the screen's units. The engine builds everything else on this, and
/// on the optional interfaces of abilities.hpp.
///
/// A failed input sets `Error::sent`, and is never tried again by the device.
class Device : public Interface {
 public:
  virtual InputTraits traits() const = 0;

  /// The screen as it is now.
  virtual Result<Reading> read(const ReadRequest& request, const Cancel& cancel) = 0;

  /// If it fails or is cancelled midway, the fingers come up without a click.
  virtual Result<> touch(const TouchPath& path, const Cancel& cancel) = 0;

  /// Cancels the fingers that a path left down, without a click.
  virtual void abandon_touch() = 0;

  /// Refuses a text that `type` could not send, before anything is erased for it.
  virtual Result<> check_typing(std::string_view /*text*/, const Cancel& /*cancel*/) { return {}; }

  /// Types any text at the focus.
  virtual Result<> type(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> press(Key key, const Cancel& cancel) = 0;

  /// The screen as a PNG file: in the device's pixels if `full`, and otherwise with at least one for each unit.
  virtual Result<std::string> capture(bool full, const Cancel& cancel) = 0;

  /// Services the connection until `until`, or until `wake` is raised. False once the device has gone.
  virtual bool idle(Instant until, const Cancel& wake) = 0;

  /// Ends whatever was started to drive the device.
  virtual void shut_down() = 0;

  /// Like `shut_down`, but data that would be lost with it stays in `k_kept_data` for the next start.
  virtual void suspend() { shut_down(); }

  /// Releases the device unchanged, so that another process can take it over within the given time.
  virtual void hand_over(Millis max_wait) = 0;
};

}  // namespace tapsight
