#include "daemon/worker.hpp"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

namespace tapsight {
namespace {

/// Without this, the allocator would keep all the memory that one read of a huge web page has used.
void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

Worker::~Worker() {
  m_stopping = true;
  m_cancel.raise();
  m_wake.raise();
}

void Worker::start(Request request) {
  const std::scoped_lock lock(m_mutex);
  m_cancel.reset();
  m_request = std::move(request);
  m_wake.raise();
}

std::optional<Result<Reply>> Worker::take_outcome() {
  const std::scoped_lock lock(m_mutex);
  return std::exchange(m_outcome, std::nullopt);
}

void Worker::loop() {
  while (true) {
    std::unique_lock lock(m_mutex);
    m_wake.reset();
    const std::optional<Request> request = std::exchange(m_request, std::nullopt);
    lock.unlock();
    if (m_stopping) {
      return;
    }
    std::optional<Result<Reply>> outcome;
    if (request) {
      outcome = m_runner.run(*request, m_cancel);
    } else {
      m_runner.idle(m_wake);
    }
    const bool device_changed = m_has_device.exchange(m_runner.has_device()) != m_runner.has_device();
    const bool keep_alive_changed =
        m_must_stay_alive.exchange(m_runner.must_stay_alive()) != m_runner.must_stay_alive();
    if (request) {
      lock.lock();
      m_outcome = std::move(outcome);
      lock.unlock();
      m_changed.raise();
      return_free_memory();
    } else if (device_changed || keep_alive_changed) {
      m_changed.raise();
    }
  }
}

}  // namespace tapsight
