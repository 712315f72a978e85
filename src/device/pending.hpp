#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace tapsight {

/// Work in progress that may still change the screen. A device only reports it, and `decide_idle` judges it.
struct Pending {
  enum class Kind {
    busy,          ///< The app reports that it is busy.
    loading,       ///< A page, its code, a picture, a window or a download.
    request,       ///< A request that input began, or other such work that is certain to end.
    motion,        ///< An animation, a scroll, or a tree that keeps changing.
    timer,         ///< A short timer that input began.
    slow_timer,    ///< A timer of a second or two, a poll or an awaited message, which often changes nothing more.
    long_timer,    ///< A timer of up to 30 seconds, which is too long to wait for after every action.
    lingering,     ///< A longer or routine timer, or a poll or an animation loop that input began and that goes on.
    late_request,  ///< A request that has run too long to wait for, or one that the app repeats regularly.
    spinner,
    blank,
    cosmetic,     ///< An animation that does not affect the outline.
    looping,      ///< Motion that does not end, or that the device cannot rule out. A target may be moving.
    unconfirmed,  ///< The device cannot tell whether its tree is still, so two reads must be equal.
    unseen,       ///< Work that the device cannot trace to input, such as a poll, may yet have an effect.
    blinking,     ///< Something has gone dark, and may come back by itself. `what` is its text.
  };

  Kind kind = Kind::motion;
  std::string what;
};

/// The names that the agents use, in the order of `Pending::Kind`.
inline constexpr std::array<std::string_view, 16> k_pending_names = {
    "busy",        "loading", "request", "motion",   "timer",   "slowTimer",   "longTimer", "lingering",
    "lateRequest", "spinner", "blank",   "cosmetic", "looping", "unconfirmed", "unseen",    "blinking"};

/// Appends an agent's list of `{kind, what}`.
inline void add_pending(std::vector<Pending>& pending, const Json& list) {
  for (const Json& item : list) {
    if (const auto* name = std::ranges::find(k_pending_names, text_at(item, "kind")); name != k_pending_names.end()) {
      pending.push_back({static_cast<Pending::Kind>(name - k_pending_names.begin()), text_at(item, "what")});
    }
  }
}

}  // namespace tapsight
