#pragma once

#include <deque>
#include <mutex>

#include "engine/memory/history.hpp"
#include "engine/memory/secrets.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {

/// The command as the viewer's timeline shows it, with typed text and URLs that hold a login left out.
std::string timeline_line(const Arguments& arguments, const Secrets& secrets);
std::string timeline_answer(const Error& error);

/// The daemon's latest commands with their answers, for the viewer. It is read without waiting for the device. Unlike
/// the `History`, it has failed and read-only commands too, and is never saved.
class Timeline {
 public:
  static Timeline& of_this_process();

  /// Adds an entry for a command. With `is_rerun`, the command has yielded before, and its waiting entry is reused.
  /// An internal command has an entry only while it runs.
  void begin(const std::string& caller, const std::string& line, bool is_rerun, bool is_internal);

  /// Notes a command that its caller's process refused, from its `caller`, `line` and `answer`. It gets an entry at
  /// the next `list_refused`, since only the thread that runs commands has the secrets to mask it with.
  void note_refused(const Json& command);
  void list_refused(const Secrets& secrets);

  /// `step` is the command's entry in the history, if it has one. The outcome must already be masked.
  void end(const Result<Reply>& outcome, const PastStep* step, const Secrets& secrets);

  /// Marks the current command as waiting for the screen.
  void yield();

  /// Oldest first.
  Json entries() const;

 private:
  Json* current();
  void add(Json entry);

  mutable std::mutex m_mutex;
  std::deque<Json> m_entries;
  std::vector<Json> m_refused;
  int64_t m_last_id = 0;
  int64_t m_current_id = 0;
  size_t m_secrets_revision = 0;
};

}  // namespace tapsight
