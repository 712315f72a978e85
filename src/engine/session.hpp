#pragma once

#include "engine/device_state.hpp"

namespace tapsight {

/// One command's use of a device. Its state lasts only for that command.
class Session {
 public:
  /// `waited` is the time that the command spent before it yielded to other callers. `cancel` must outlive the session.
  Session(DeviceState& state, std::string caller, const Cancel& cancel, Millis waited = 0ms);

  /// Ends the command and returns its notices. Without `deliver_notices`, they are kept for the next command.
  std::vector<Notice> finish(bool deliver_notices = true);

  Device& device() { return m_state.device(); }
  const Cancel& cancel() const { return m_cancel; }
  const std::string& caller() const { return m_caller; }
  const Path& folder() const { return m_state.folder(); }
  Memory& memory() { return m_state.memory(); }
  const Memory& memory() const { return std::as_const(m_state).memory(); }
  CommandEffects& effects() { return m_effects; }

  Result<View> look(const LookOptions& options = {});

  /// On a device that can hit-test, returns false if the entry has moved or changed since the view was read.
  Result<bool> confirm(const View& view, const Entry& entry);

  /// What this caller knows of the screen.
  const Record& record() const;
  Record& edit_record();

  /// The record that has this element: this caller's, or else that of the caller who saw the element last. Agents may
  /// pass refs to each other.
  const Record* record_with(uint64_t uid) const;

  /// What the caller was last shown; null if nothing.
  const Baseline* baseline() const { return record().baseline ? &*record().baseline : nullptr; }

  /// The screen at this command's first look; null if it has not looked.
  const Baseline* starting_point() const { return m_starting_point ? &*m_starting_point : nullptr; }

  /// Makes the view the caller's baseline, and records the lines that an outline with these options prints.
  void mark_shown(const View& view, const OutlineOptions& options = {});

  /// For a quiet command: records the changes that the command's input caused, up to this view, as known to the caller.
  /// A null view records nothing.
  void mark_changes_known(const View* view);

  /// For a quiet `wait`: treats what has appeared as the delayed result of the caller's last quiet step.
  void mark_result_known(const View& view);

  /// Gives refs to entries of the latest look whose lines are about to be printed, and records them as shown.
  void record_shown(const Screen& screen, std::span<Entry> entries);

  /// Fails if the path leaves the screen. Fingers left down are cancelled after `expiry`.
  Result<> touch(TouchPath path, Millis expiry = 0ms);
  Result<> type(std::string_view text);
  Result<> paste(std::string_view text);
  Result<> press(Key key);

  /// Opens a URL or an app, after which the caller is shown the whole screen.
  Result<> open(const std::string& what);

  /// Sends platform-specific input.
  Result<> send(const std::function<Result<>()>& send);

  /// Invalidates the cached state of the screen, after a change that was not input.
  void note_change();

  /// Whether this command has sent any input.
  Sent sent() const { return m_sent; }

  bool has_dragged() const { return m_dragged; }

  /// Where a finger is being held down, if one is.
  std::optional<Point> held_finger() const { return m_state.held_finger(); }
  void abandon_held_finger(std::string why) { m_state.abandon_held_finger(std::move(why)); }

  /// Waits between two looks of a command.
  Result<> pause(Millis duration);

  /// The deadline for a timeout of this length, less the time that the command waited in earlier turns.
  Instant deadline_for(Millis length) const { return m_turn_start + length - m_waited; }

  /// Whether the command has yielded before, and is being run again.
  bool has_waited() const { return m_waited > 0ms; }

  /// Pauses a waiting command that has sent no input. Periodically it fails and sets `has_yielded`: other callers then
  /// get the device, and the command is run again from its start.
  Result<> pause_or_yield(Millis duration);
  bool has_yielded() const { return m_yielded; }

  Result<> ensure_screencast() { return m_state.ensure_screencast(m_cancel); }
  Film& film() { return m_state.film(); }

  void collect_reports() { m_state.collect_reports(m_has_begun_input); }

 private:
  Result<> deliver(const std::function<Result<>()>& send);

  DeviceState& m_state;
  std::string m_caller;
  const Cancel& m_cancel;
  Instant m_turn_start = Clock::now();
  Millis m_waited;
  uint64_t m_first_log_line;
  CommandEffects m_effects;
  std::optional<Baseline> m_starting_point;
  LinesBefore m_before;
  std::optional<Screen> m_unprinted_screen;  ///< The last look after a press, until the caller is shown the result.
  Sent m_sent = Sent::no;
  bool m_yielded = false;
  bool m_has_begun_input = false;  ///< The command has begun to send input.
  bool m_dragged = false;
  bool m_pressed = false;  ///< The command has changed the screen other than by dragging.
};

}  // namespace tapsight
