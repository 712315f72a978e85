#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/fd.hpp"
#include "base/json.hpp"
#include "base/result.hpp"
#include "device/keys.hpp"
#include "gesture/touch_path.hpp"
#include "screen/tree.hpp"

namespace tapsight {

struct ReadRequest {
  bool whole = false;         ///< Also what is out of view, where leaving it out is the default.
  std::string css;            ///< Mark the web elements that match.
  std::string id;             ///< An element that must have a node of its own.
  std::string xpath;          ///< Mark the web elements that it selects.
  bool locators = false;      ///< Give web elements their whole `Origin`.
  bool css_is_guess = false;  ///< The selector may be a label, so a screen with no page is no error.
  bool drawn = false;         ///< A picture is to follow, so what only changes pixels must come to rest too.
  bool watchful = false;      ///< A touch or a verdict is to follow, so a change that is yet to be drawn needs time.
  bool thorough = false;      ///< An action's answer is to follow, so the slow work that it began must end too.
};

/// What an app says about itself: docs/app-state.md.
struct AppState {
  Json values;        ///< An object, or null if it publishes none.
  std::string fault;  ///< Why its values could not be had.
  bool busy = false;
  bool held = false;

  /// From a kit's answer.
  static AppState from(const Json& said) {
    return {member(said, "values"), text_at(said, "fault"), flag_at(said, "busy"), flag_at(said, "held")};
  }
};

struct Reading {
  Tree tree;
  std::string unsettled;  ///< Why the screen is not still; empty if it is.
  bool restless = false;  ///< It counts as still, but some endless motion goes on.
  AppState app;
  bool guessed_still = false;      ///< Only equal trees say that it is still, or a cosmetic animation has yet to end.
  bool downloads = false;          ///< The page has asked for a download since the last read.
  bool cut_short = false;          ///< The tree is over the limit of size or depth, and a part is missing.
  std::string later;               ///< Work that the latest input began, and that this read has not waited for.
  bool later_may_be_idle = false;  ///< It is a timer or a message, which often changes nothing more.
};

struct Traits {
  double touch_slop = 0;     ///< How far a finger travels before content follows it.
  double least_travel = 1;   ///< How far past that it must be sent, so that the drag is never taken for a tap.
  bool eased_drags = false;  ///< An exact drag must cross the slop in one move, and slow down before it stops.
  bool back_key = true;
};

/// What every platform supplies. All lengths are in the screen's units. The engine builds everything else on this, and
/// on the optional interfaces of abilities.hpp.
///
/// A failed input sets `Error::sent`, and is never tried again by the device.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual Traits traits() const = 0;

  /// The screen as it is now.
  virtual Result<Reading> read(const ReadRequest& request, const Cancel& cancel) = 0;

  /// If it fails or is cancelled midway, the fingers come up without a click.
  virtual Result<> touch(const TouchPath& path, const Cancel& cancel) = 0;

  /// Takes away fingers that a path left down, without a click.
  virtual void abandon_touch() = 0;

  /// Types any text at the focus.
  virtual Result<> type(std::string_view text, const Cancel& cancel) = 0;
  virtual Result<> press(Key key, const Cancel& cancel) = 0;

  /// The screen as a PNG file: in the device's pixels if `full`, and otherwise with at least one for each unit.
  virtual Result<std::string> capture(bool full, const Cancel& cancel) = 0;

  /// Looks after the link until the instant, or until `wake` is raised. False once the device has gone.
  virtual bool idle(Instant until, const Cancel& wake) = 0;

  /// Ends whatever was started to drive the device.
  virtual void shut_down() = 0;

  /// Lets go of the device, so that another process can take it over as it is within the given time.
  virtual void hand_over(Millis patience) = 0;
};

}  // namespace tapsight
