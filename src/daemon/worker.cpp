#include "daemon/worker.hpp"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <system_error>

namespace tapsight {
namespace {

/// One read of a huge page would otherwise stay in the daemon's memory for good.
void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

Worker::Worker(Driver& driver, Cancel& changed) : m_driver(driver), m_changed(changed) {
  // Trees are read by recursion, and on macOS a std::thread has a stack of only 512 KB.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{8} << 20U);
  const auto run = [](void* worker) -> void* {
    static_cast<Worker*>(worker)->loop();
    return nullptr;
  };
  const int error = pthread_create(&m_thread, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start the worker");
  }
}

Worker::~Worker() {
  m_ending = true;
  m_cancel.raise();
  m_wake.raise();
  pthread_join(m_thread, nullptr);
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
    const bool device_changed = m_has_device.exchange(m_driver.has_device()) != m_driver.has_device();
    const bool engagement_changed = m_engaged.exchange(m_driver.must_stay_alive()) != m_driver.must_stay_alive();
    if (request) {
      lock.lock();
      m_outcome = std::move(outcome);
      lock.unlock();
      m_changed.raise();
      return_free_memory();
    } else if (device_changed || engagement_changed) {
      m_changed.raise();
    }
  }
}

}  // namespace tapsight
