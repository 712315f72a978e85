#pragma once

#include <pthread.h>

#include <atomic>
#include <mutex>
#include <optional>

#include "daemon/driver.hpp"

namespace tapsight {

/// The one thread that touches the device. It runs one request at a time, and tends the device in between.
class Worker {
 public:
  /// `news` is raised when a request has finished, or when what the getters below give has changed.
  Worker(Driver& driver, Cancel& news);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// The outcome of the one before must have been taken.
  void start(Request request);
  void cancel() { m_cancel.raise(); }
  std::optional<Result<Reply>> take_outcome();

  bool has_device() const { return m_has_device; }
  bool is_engaged() const { return m_engaged; }

 private:
  void loop();

  Driver& m_driver;
  Cancel& m_news;
  Cancel m_wake;
  Cancel m_cancel;
  std::mutex m_mutex;  ///< Guards the request and the outcome.
  std::optional<Request> m_request;
  std::optional<Result<Reply>> m_outcome;
  std::atomic<bool> m_has_device = false;
  std::atomic<bool> m_engaged = false;
  std::atomic<bool> m_ending = false;
  pthread_t m_thread{};
};

}  // namespace tapsight
