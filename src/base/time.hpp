#pragma once

#include <algorithm>
#include <chrono>

namespace tapsight {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Millis = std::chrono::milliseconds;
using namespace std::chrono_literals;

inline Instant after(Millis delay) {
  return Clock::now() + delay;
}

inline bool passed(Instant deadline) {
  return Clock::now() >= deadline;
}

inline Millis time_left(Instant deadline) {
  return std::max(0ms, std::chrono::ceil<Millis>(deadline - Clock::now()));
}

inline double seconds(Millis duration) {
  return static_cast<double>(duration.count()) / 1000;
}

}  // namespace tapsight
