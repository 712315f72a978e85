#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "base/os/thread.hpp"
#include "daemon/command_runner.hpp"

namespace tapsight {

/// The only thread that uses the device. It runs one request at a time, and handles the device's events in between.
class Worker {
 public:
  /// `changed` is raised when a request has finished, or when `has_device` or `must_stay_alive` has changed.
  Worker(CommandRunner& runner, Cancel& changed) : m_runner(runner), m_changed(changed) {}
  ~Worker();

  /// The previous request's outcome must have been taken.
  void start(Request request);
  void cancel() { m_cancel.raise(); }
  std::optional<Result<Reply>> take_outcome();

  bool has_device() const { return m_has_device; }
  bool must_stay_alive() const { return m_must_stay_alive; }

 private:
  void loop();

  CommandRunner& m_runner;
  Cancel& m_changed;
  Cancel m_wake;
  Cancel m_cancel;
  std::mutex m_mutex;  ///< Guards the request and the outcome.
  std::optional<Request> m_request;
  std::optional<Result<Reply>> m_outcome;
  std::atomic<bool> m_has_device = false;
  std::atomic<bool> m_must_stay_alive = false;
  std::atomic<bool> m_stopping = false;
  Thread m_thread{[this] { loop(); }};
};

}  // namespace tapsight
