#pragma once

#include <deque>
#include <mutex>

#include "engine/memory/history.hpp"
#include "engine/memory/secrets.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

/// The daemon's latest commands, for the viewer. It is read without waiting for the device, and is never saved.
class Timeline {
 public:
  static Timeline& of_this_process();

  /// A command that has yielded and is run again keeps its entry.
  void begin(const std::string& caller, const std::string& line, bool is_rerun);

  /// `step` is what `history` has recorded for it, if anything. The outcome has been masked.
  void end(const Result<Reply>& outcome, const PastStep* step, const Secrets& secrets);

  /// It waits for the screen, and lets others use the device meanwhile.
  void yield();

  /// Oldest first.
  Json entries() const;

 private:
  Json* current();

  mutable std::mutex m_mutex;
  std::deque<Json> m_entries;
  int64_t m_last_id = 0;
  int64_t m_current_id = 0;
  size_t m_known_secrets = 0;
};

}  // namespace tapsight
