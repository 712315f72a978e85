#pragma once

#include <memory>
#include <optional>

#include "device/abilities.hpp"
#include "engine/look/film.hpp"
#include "engine/look/hit_check.hpp"
#include "engine/look/view.hpp"
#include "engine/memory/memory.hpp"
#include "engine/recover/recovery.hpp"

namespace tapsight {

/// One device, and the state that lasts as long as the device is in use. Commands use it through a `Session`.
class DeviceState {
 public:
  /// `folder` is the device's private folder.
  DeviceState(std::unique_ptr<Device> device, Path folder, Memory memory);

  Device& device() { return *m_device; }
  const Path& folder() const { return m_folder; }
  Memory& memory() { return m_memory; }
  const Memory& memory() const { return m_memory; }

  Result<View> look(const LookOptions& options, const Shown* before_input, const Cancel& cancel);

  /// The screen's bounds at the last look.
  const Rect& bounds() const { return m_bounds; }

  /// Invalidates the cached state of the screen, after input or another change.
  void note_change();

  std::optional<Point> held_finger() const { return m_held_finger; }
  void hold_finger(std::optional<Point> point, Millis expiry);
  void abandon_held_finger(std::string why);

  Result<> ensure_screencast(const Cancel& cancel);
  Film& film() { return *m_film; }

  /// Lifts a held finger that has expired, and stops a screencast that has no viewer.
  void check_timers();

  /// Services the device between commands. Returns false once the device has disconnected.
  bool idle(const Cancel& wake);

  /// Whether a held finger or a recording needs this process to keep running.
  bool must_stay_alive() const { return m_held_finger || m_has_screencast; }

  /// Moves the device's new reports into the journal. Failed requests are dropped unless `with_requests` is set,
  /// so that a poll that keeps failing does not appear in every answer.
  void collect_reports(bool with_requests = false);

  /// Writes what must survive a crash: the next ref, and the secrets.
  void save_essentials();

 private:
  Result<std::optional<ProbeStats>> recover(Tree& tree, const LookOptions& options, const Cancel& cancel);
  void identify(Screen& screen);

  std::unique_ptr<Device> m_device;
  Path m_folder;
  Memory m_memory;
  Recovery m_recovery;
  SeenTree m_seen;
  Instant m_last_input;
  bool m_input_since_look = false;
  Rect m_bounds;
  size_t m_saved_secrets_revision = 0;
  int m_saved_next_ref = 1;
  std::optional<Point> m_held_finger;
  Instant m_hold_deadline;
  bool m_has_screencast = false;
  std::shared_ptr<Film> m_film = std::make_shared<Film>();  ///< Shared with the device's frame sink.
};

}  // namespace tapsight
