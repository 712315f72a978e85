#pragma once

#include "base/text.hpp"
#include "flows/maestro/find_selector.hpp"
#include "flows/maestro/scripts.hpp"

namespace tapsight {

inline constexpr Millis k_maestro_timeout = 17s;
inline constexpr Millis k_maestro_optional_timeout = 7s;
inline constexpr Millis k_maestro_poll_interval = 100ms;

/// What one run of a Maestro flow keeps from step to step.
struct MaestroState {
  MaestroScripts scripts;
  Instant last_input = Clock::now();
  std::string toast;  ///< The latest toast. Maestro's selectors match toasts, which tapsight reports as notices.
  Instant toast_expiry;
  bool has_steps = false;  ///< The flow, or a sub-flow, has a command other than a block.
  bool is_recording = false;
  bool has_chosen_option = false;   ///< The last touch chose from a page's drop-down, which closes its list.
  std::string notification_button;  ///< The pattern of the flow's answer to iOS's notification prompt, if it has one.
  Json page_globals;                ///< The launch arguments of a page, which each of its documents gets.
  std::optional<uint64_t> document_with_globals;
};

/// What one Maestro step works with: tapsight's commands, and Maestro's way of waiting for an element.
class StepContext {
 public:
  StepContext(Player& flow_player, MaestroState& flow_state) : player(flow_player), state(flow_state) {}

  /// Runs a command that sends input or changes the app, and adds its answer to the step's.
  Result<> act(Arguments command);

  /// As `act`, but a failure that the screen or the platform has caused is only noted in the answer.
  Result<> try_act(Arguments command);

  Result<SelectorMatch> find_once(const Json& selector);

  /// Polls until the selector matches. The timeout counts from the last input, and is shorter for an optional step.
  Result<SelectorMatch> wait_for(const Json& selector, bool optional, std::optional<Millis> timeout = {});

  /// Fails unless the condition's `platform`, `true`, `visible` and `notVisible` all hold within the timeout.
  Result<> expect(const Json& condition, Millis timeout);

  /// Converts a Maestro point, in percentages of the screen or in the platform's own units, to a command's target.
  Result<std::string> point_on_screen(const std::string& text, const Rect& screen) const;

  Result<Rect> screen();
  Result<bool> is_platform(std::string_view platform) const;
  void add_to_answer(const std::string& text) { append_line(reply.text, text); }

  Player& player;
  MaestroState& state;
  Reply reply;

 private:
  void note_toasts(const Reply& answer);
  bool matches_toast(const Json& selector) const;
  Result<SelectorMatch> look_for(const Json& selector);
  Result<> answer_notification_prompt();
  Result<> expect_absence(const Json& selector, Millis timeout);
};

struct MaestroPoint {
  Point point;
  bool is_percent = false;
};

/// Parses `50%,20%` or `100,200`.
Result<MaestroPoint> parse_maestro_point(const std::string& text);

/// As `StepContext::point_on_screen`, for a point inside an element. `scale` is `SelectorMatch::scale`.
Result<std::string> point_in_element(const std::string& text, const Rect& frame, double scale);

Failure nothing_matches(const Json& selector, const SelectorMatch& miss);

/// The error for a value that cannot be parsed. It is transient if the value has a `${...}` that is yet to be expanded.
Failure bad_value(const std::string& value, std::string message, std::string hint = {});

}  // namespace tapsight
