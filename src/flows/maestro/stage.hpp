#pragma once

#include "flows/maestro/scripts.hpp"

namespace tapsight {

/// What one run of a Maestro flow keeps from step to step.
struct MaestroState {
  MaestroScripts scripts;
  Instant last_input = Clock::now();
  std::string toast;  ///< Maestro finds Android's toasts in the tree. Here they come as notices.
  Instant toast_ends;
  bool is_recording = false;
};

/// What a Maestro command works with: our commands, and Maestro's way of waiting for an element.
class Stage {
 public:
  Stage(Player& own_player, MaestroState& own_state) : player(own_player), state(own_state) {}

  /// Runs a command that sends input or changes the app. Its answer is added to the step's.
  Result<Reply> act(std::vector<std::string> words);

  /// As `act`, but a failure because of the screen or the platform only becomes part of the answer.
  Result<> attempt(std::vector<std::string> words);

  /// Looks once. The data is that of `find_selected`.
  Result<Reply> look_for(Json selector);

  /// Looks until it is there. The wait counts from the last input, and is shorter if the step is optional.
  Result<Reply> find(const Json& selector, bool optional, std::optional<Millis> wait = {});

  /// Fails unless the condition's `platform`, `true`, `visible` and `notVisible` all hold within the wait.
  Result<> expect(const Json& condition, Millis wait);

  /// A point as our commands take it, from percentages of the box or from the platform's own units.
  Result<std::string> point_in(const std::string& written, const Rect& box);

  Result<Rect> screen();
  Result<bool> is_on(std::string_view platform);
  void say(const std::string& text);

  Player& player;
  MaestroState& state;
  Reply reply;

 private:
  Result<Reply> call(std::vector<std::string> words);
  bool shows_toast(const Json& selector) const;
};

inline constexpr Millis k_maestro_wait = 17s;
inline constexpr Millis k_optional_maestro_wait = 7s;

/// The time between two looks for an element.
inline constexpr Millis k_maestro_poll = 100ms;

/// Reads `50%,20%` or `100,200`. The flag says that they are percentages.
Result<std::pair<Point, bool>> read_maestro_point(const std::string& written);

}  // namespace tapsight
