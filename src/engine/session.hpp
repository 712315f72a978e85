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

  /// Starts a command. The flag must outlive it.
  void begin(std::string caller, const Cancel& cancel);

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

  /// Where a finger is being held down, if one is.
  std::optional<Point> held_finger() const { return m_held_finger; }
  void abandon_held_finger(std::string why);

  /// Waits between two looks of a command.
  Result<> pause(Millis duration);

  /// Looks after the device between commands. False once it has gone.
  bool idle(const Cancel& wake);

  Result<> film();

  /// Whether a held finger or a recording needs this process to stay.
  bool is_engaged() const { return m_held_finger || m_filming; }

  /// Brings the journal up to date.
  void collect_reports();

 private:
  void tend();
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
  Rect m_screen;
  Sent m_sent = Sent::no;
  int m_saved_next_ref = 1;
  std::optional<Point> m_held_finger;
  Instant m_hold_ends;
  bool m_filming = false;
};

}  // namespace tapsight
