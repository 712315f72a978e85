#pragma once

#include <memory>
#include <optional>

#include "device/abilities.hpp"
#include "engine/look/hit_check.hpp"
#include "engine/look/view.hpp"
#include "engine/memory/memory.hpp"
#include "engine/recover/recovery.hpp"

namespace tapsight {

/// One device, and all that lasts as long as it is in use. Each command works on it through a `Session`.
class DeviceState {
 public:
  /// `folder` is the device's private folder.
  DeviceState(std::unique_ptr<Device> device, Path folder, Memory memory);

  Device& device() { return *m_device; }
  const Path& folder() const { return m_folder; }
  Memory& memory() { return m_memory; }
  const Memory& memory() const { return m_memory; }

  Result<View> look(const Look& how, const Shown* before_input, const Cancel& cancel);

  /// The screen's bounds at the last look.
  const Rect& bounds() const { return m_bounds; }

  /// Input or something else has changed the screen, so what was known of it no longer holds.
  void note_change();

  std::optional<Point> held_finger() const { return m_held_finger; }
  void hold_finger(std::optional<Point> point, Millis expiry);
  void abandon_held_finger(std::string why);

  Result<> film(const Cancel& cancel);

  /// Ends a held finger or a recording whose time has come.
  void check_timers();

  /// Services the device between commands. False once the device has gone.
  bool idle(const Cancel& wake);

  /// Whether a held finger or a recording needs this process to keep running.
  bool must_stay_alive() const { return m_held_finger || m_filming; }

  /// Moves the device's new reports into the journal. A failed request is reported only `with_requests`, so that a poll
  /// that keeps failing is not in every answer.
  void collect_reports(bool with_requests = false);

  /// Writes what must survive a crash: the next ref, and the secrets.
  void save_essentials();

 private:
  Result<std::optional<ProbeStats>> recover(Tree& tree, const Look& how, const Cancel& cancel);
  void identify(Screen& screen);

  std::unique_ptr<Device> m_device;
  Path m_folder;
  Memory m_memory;
  Recovery m_recovery;
  SeenTree m_seen;
  Instant m_last_input;
  bool m_input_since_look = false;
  Rect m_bounds;
  size_t m_saved_secrets = 0;
  int m_saved_next_ref = 1;
  std::optional<Point> m_held_finger;
  Instant m_hold_ends;
  bool m_filming = false;
};

}  // namespace tapsight
