#pragma once

#include <memory>
#include <optional>

#include "device/abilities.hpp"
#include "engine/look/hit_check.hpp"
#include "engine/memory/memory.hpp"
#include "engine/recover/recovery.hpp"

namespace tapsight {

inline constexpr Millis k_settle_time = 5s;

/// The wait before an action is shorter, since the action itself checks that its target is not moving.
inline constexpr Millis k_aiming_time = 1500ms;

/// One read of the screen, laid out, with its elements identified and its secrets masked.
struct View {
  Screen screen;
  std::string unsettled;
  bool has_looping_animation = false;
  AppState app;
  std::optional<ProbeStats> probed;  ///< On a device that can hit-test.
  bool idle_is_guess = false;
  std::string later;
  bool later_may_be_noop = false;
  Instant read_at;  ///< When the tree came, which is before any hit tests.
};

struct Look {
  ReadRequest request;
  Millis max_wait = k_settle_time;  ///< 0 reads at once.
  bool after_input = false;
  bool checks_target = false;  ///< `confirm` follows, so recovery need not check anything that it found before.
  bool doubts_all = false;     ///< Nothing that an earlier look found may be assumed.
};

/// One device and the state that is kept for it. It serves one command at a time.
class Session {
 public:
  /// `folder` is the device's private folder.
  Session(std::unique_ptr<Device> device, Path folder, Memory memory);

  /// Starts a command. `waited` is the time that it spent in earlier turns. `cancel` must outlive the command.
  void begin(std::string caller, const Cancel& cancel, Millis waited = 0ms);

  /// Ends a command and returns its notices. Without `deliver_notices`, they are kept for the next command.
  std::vector<Notice> finish(bool deliver_notices = true);

  Device& device() { return *m_device; }
  const Cancel& cancel() const { return *m_cancel; }
  const std::string& caller() const { return m_caller; }
  const Path& folder() const { return m_folder; }
  Memory& memory() { return m_memory; }
  StepFacts& facts() { return m_facts; }

  Result<View> look(const Look& how = {});

  /// On a device that can hit-test, false unless the entry is still where the view has it, and reads the same.
  Result<bool> confirm(const View& view, const Entry& entry);

  /// What the caller was last shown; null if nothing.
  const Baseline* baseline() const;

  /// The screen at this command's first look; null if it has not looked.
  const Baseline* starting_point() const { return m_starting_point ? &*m_starting_point : nullptr; }

  /// Makes the view the caller's baseline.
  void mark_shown(const View& view);

  /// Like `mark_shown` for a quiet action: the caller is assumed to know only what the action changed.
  void mark_changes_known(const View& view);

  /// Gives refs to entries of the latest look whose lines are about to be printed, and records them as shown.
  void record_shown(const Screen& screen, std::span<Entry> entries);

  /// Records every entry as shown, for an answer that includes offscreen elements.
  void record_all_shown(const Screen& screen);

  /// Refuses a path that leaves the screen of the last look. Fingers left down are cancelled after `expiry`.
  Result<> touch(const TouchPath& path, Millis expiry = 0ms);
  Result<> type(std::string_view text);
  Result<> paste(std::string_view text);
  Result<> press(Key key);

  /// Opens a URL or an app, after which the caller is shown the whole screen.
  Result<> open(const std::string& what);

  /// Sends platform-specific input.
  Result<> send(const std::function<Result<>()>& send);

  /// Something other than input has changed the screen, so what was known of it no longer holds.
  void note_change();

  /// Whether this command has sent any input.
  Sent sent() const { return m_sent; }

  /// Whether this command has dragged a finger.
  bool has_dragged() const { return m_dragged; }

  /// Where a finger is being held down, if one is.
  std::optional<Point> held_finger() const { return m_held_finger; }
  void abandon_held_finger(std::string why);

  /// Waits between two looks of a command.
  Result<> pause(Millis duration);

  /// When a wait of this length ends, counting the command's earlier turns.
  Instant end_of_wait(Millis length) const { return m_turn_start + length - m_waited; }

  /// Pauses a waiting command that has sent no input. Periodically it fails and sets `has_yielded`: other callers then
  /// get the device, and the command is run again from its start.
  Result<> pause_or_yield(Millis duration);
  bool has_yielded() const { return m_yielded; }

  /// Services the device between commands. False once the device has gone.
  bool idle(const Cancel& wake);

  Result<> film();

  /// Whether a held finger or a recording needs this process to keep running.
  bool must_stay_alive() const { return m_held_finger || m_filming; }

  /// Moves the device's new reports into the journal.
  void collect_reports();

 private:
  void check_timers();
  void save_new_secrets();
  Result<std::optional<ProbeStats>> recover(Tree& tree, const Look& how);

  std::unique_ptr<Device> m_device;
  Path m_folder;
  Memory m_memory;
  StepFacts m_facts;
  Recovery m_recovery;
  SeenTree m_seen;
  Instant m_last_input;
  bool m_input_since_look = false;
  std::string m_caller;
  const Cancel* m_cancel = nullptr;
  std::optional<Baseline> m_starting_point;
  std::optional<Screen> m_first_screen;
  std::optional<Screen> m_last_screen;  ///< Set after a tap or a key, until the caller is shown the result.
  std::optional<Phrases> m_question;    ///< The open dialog's text at the latest look; emptied by any input.
  Instant m_turn_start;
  Millis m_waited = 0ms;
  bool m_yielded = false;
  bool m_acting = false;  ///< This command has begun to send input.
  bool m_dragged = false;
  bool m_pressed = false;
  size_t m_saved_secrets = 0;
  Rect m_screen;
  Sent m_sent = Sent::no;
  int m_saved_next_ref = 1;
  std::optional<Point> m_held_finger;
  Instant m_hold_ends;
  bool m_filming = false;
};

}  // namespace tapsight
