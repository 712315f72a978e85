#include "engine/look/film.hpp"

#include <algorithm>

namespace tapsight {
namespace {

/// An odd number, so that every second frame includes the first and the last.
constexpr size_t k_max_film_frames = 129;

std::vector<Film::Frame> spread_evenly(const std::vector<Film::Frame>& frames, size_t count) {
  if (frames.size() <= count) {
    return frames;
  }
  std::vector<Film::Frame> chosen;
  chosen.reserve(count);
  const size_t gaps = std::max<size_t>(1, count - 1);
  for (size_t i = 0; i < count; ++i) {
    chosen.push_back(frames[(i * (frames.size() - 1) + gaps / 2) / gaps]);
  }
  return chosen;
}

}  // namespace

void Film::add(std::string_view jpeg, Instant now) {
  const std::scoped_lock lock(m_mutex);
  if (!m_frames.empty() && m_frames.back().jpeg == jpeg) {
    return;
  }
  if (!m_is_recording) {
    m_frames.clear();
  } else if (m_changes % m_stride != 0) {
    m_frames.pop_back();
  } else if (m_frames.size() == k_max_film_frames) {
    m_frames = spread_evenly(m_frames, k_max_film_frames / 2 + 1);
    m_stride *= 2;
  }
  ++m_changes;
  m_frames.push_back({now, std::string(jpeg)});
}

void Film::start(Instant now) {
  const std::scoped_lock lock(m_mutex);
  m_is_recording = true;
  m_has_input = false;
  keep_only_newest(now);
}

void Film::note_input(Instant now) {
  const std::scoped_lock lock(m_mutex);
  if (m_is_recording && !m_has_input) {
    m_has_input = true;
    keep_only_newest(now);
  }
}

std::vector<Film::Frame> Film::finish(size_t count) {
  const std::scoped_lock lock(m_mutex);
  std::vector<Frame> chosen = spread_evenly(m_frames, count);
  m_is_recording = false;
  keep_only_newest(Clock::now());
  return chosen;
}

void Film::keep_only_newest(Instant now) {
  if (!m_frames.empty()) {
    m_frames.erase(m_frames.begin(), m_frames.end() - 1);
    m_frames[0].time = now;
  }
  m_changes = 0;
  m_stride = 1;
}

}  // namespace tapsight
