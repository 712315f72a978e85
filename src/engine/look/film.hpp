#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace tapsight {

/// Collects a screencast's frames during one command. Frames may arrive on any thread.
class Film {
 public:
  struct Frame {
    Instant time;
    std::string jpeg;
  };

  /// Takes a frame, unless it is the same as the one before. Outside a recording only the newest is kept.
  void add(std::string_view jpeg, Instant now = Clock::now());

  /// Starts a recording, whose first frame is the newest one.
  void start(Instant now = Clock::now());

  /// A recording starts again at its first input, so that the search for a target is not in it.
  void note_input(Instant now = Clock::now());

  /// Ends the recording. Returns its first and last frames and others spread evenly between them, `count` at most.
  std::vector<Frame> finish(size_t count);

 private:
  void keep_only_newest(Instant now);

  std::mutex m_mutex;
  std::vector<Frame> m_frames;
  size_t m_changes = 0;  ///< How many frames have arrived since the first.
  size_t m_stride = 1;   ///< A long recording keeps only one frame in this many, and the newest.
  bool m_is_recording = false;
  bool m_has_input = false;
};

}  // namespace tapsight
