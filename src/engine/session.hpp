#pragma once

#include <memory>
#include <optional>

#include "device/abilities.hpp"
#include "engine/memory.hpp"
#include "engine/recovery.hpp"

namespace tapsight {

inline constexpr Millis k_settle_time = 5s;

/// Before an action the wait is shorter, since the action checks by itself that its target stays put.
inline constexpr Millis k_aiming_time = 1500ms;

/// One read, understood, with its elements identified and its secrets hidden.
struct View {
  Screen screen;
  std::string unsettled;
  bool restless = false;
  AppState app;
  std::optional<Probed> probed;  ///< On a device that can hit-test.
  bool guessed_still = false;
  std::string later;
  bool later_may_be_idle = false;
};

struct Look {
  ReadRequest request;
  Millis patience = k_settle_time;  ///< 0 reads at once.
  bool after_input = false;
};

/// One device, and what is remembered of it. It serves one command at a time.
class Session {
 public:
  /// `folder` is the device's private one.
  Session(std::unique_ptr<Device> device, Path folder, Memory memory);

  /// Starts a command, which has `waited` in its earlier turns. The flag must outlive it.
  void begin(std::string caller, const Cancel& cancel, Millis waited = 0ms);

  /// Ends a command, giving what it should say unasked. If it is not `heard`, that waits for the next one.
  std::vector<Notice> finish(bool heard = true);

  Device& device() { return *m_device; }
  const Cancel& cancel() const { return *m_cancel; }
  const std::string& caller() const { return m_caller; }
  const Path& folder() const { return m_folder; }
  Memory& memory() { return m_memory; }
  StepFacts& facts() { return m_facts; }

  Result<View> look(const Look& how = {});

  /// What the caller was last shown; null if nothing.
  const Baseline* baseline() const;

  /// The screen at this command's first look; null if it has not looked.
  const Baseline* starting_point() const { return m_starting_point ? &*m_starting_point : nullptr; }

  /// Makes the view the caller's baseline.
  void mark_shown(const View& view);

  /// The same for an action that prints nothing, whose caller is taken to know only what the action has changed.
  void mark_followed(const View& view);

  /// Gives refs to entries of the latest look whose own lines are about to be printed.
  void tell(const Screen& screen, std::span<Entry> entries);

  /// For an answer that describes what is out of view too.
  void tell_all(const Screen& screen);

  /// Refuses a path that leaves the screen of the last look. Fingers left down are taken away after `expiry`.
  Result<> touch(const TouchPath& path, Millis expiry = 0ms);
  Result<> type(std::string_view text);
  Result<> paste(std::string_view text);
  Result<> press(Key key);

  /// Opens a URL or an app, after which the caller is shown the whole screen.
  Result<> open(const std::string& what);

  /// Input that only one platform has.
  Result<> send(const std::function<Result<>()>& send);

  /// Whether this command has sent any input.
  Sent sent() const { return m_sent; }

  /// Whether a finger has travelled in this command.
  bool has_dragged() const { return m_dragged; }

  /// Where a finger is being held down, if one is.
  std::optional<Point> held_finger() const { return m_held_finger; }
  void abandon_held_finger(std::string why);

  /// Waits between two looks of a command.
  Result<> pause(Millis duration);

  /// When a wait of this length ends, counting the command's earlier turns.
  Instant end_of_wait(Millis length) const { return m_turn_began + length - m_waited; }

  /// Pauses in a wait that has done nothing so far. Once in a while it fails and `has_yielded`: other callers then get
  /// the device, and the command is run again from its start.
  Result<> pause_or_yield(Millis duration);
  bool has_yielded() const { return m_yielded; }

  /// Looks after the device between commands. False once it has gone.
  bool idle(const Cancel& wake);

  Result<> film();

  /// Whether a held finger or a recording needs this process to stay.
  bool is_engaged() const { return m_held_finger || m_filming; }

  /// Brings the journal up to date.
  void collect_reports();

 private:
  void tend();
  void keep_secrets();
  Result<std::optional<Probed>> recover(Tree& tree, const Look& how);

  std::unique_ptr<Device> m_device;
  Path m_folder;
  Memory m_memory;
  StepFacts m_facts;
  Recovery m_recovery;
  bool m_input_since_look = false;
  std::string m_caller;
  const Cancel* m_cancel = nullptr;
  std::optional<Baseline> m_starting_point;
  std::optional<Screen> m_first_screen;
  std::optional<Screen> m_last_screen;  ///< After a tap or a key, until the caller has been told.
  std::optional<Phrases> m_question;    ///< Of this command's latest look; empty once input may have changed it.
  Instant m_turn_began;
  Millis m_waited = 0ms;
  bool m_yielded = false;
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
