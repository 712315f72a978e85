#include "daemon/worker.hpp"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

namespace tapsight {
namespace {

/// One read of a huge page would otherwise stay in the daemon's memory for good.
void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

Worker::Worker(Driver& driver, Cancel& news) : m_driver(driver), m_news(news), m_thread([this] { loop(); }) {}

Worker::~Worker() {
  m_ending = true;
  m_cancel.raise();
  m_wake.raise();
  m_thread.join();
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
    if (m_ending) {
      return;
    }
    std::optional<Result<Reply>> outcome;
    if (request) {
      outcome = m_driver.run(*request, m_cancel);
    } else {
      m_driver.idle(m_wake);
    }
    const bool came_or_went = m_has_device.exchange(m_driver.has_device()) != m_driver.has_device();
    const bool engagement_changed = m_engaged.exchange(m_driver.is_engaged()) != m_driver.is_engaged();
    if (request) {
      lock.lock();
      m_outcome = std::move(outcome);
      lock.unlock();
      m_news.raise();
      return_free_memory();
    } else if (came_or_went || engagement_changed) {
      m_news.raise();
    }
  }
}

}  // namespace tapsight
