#pragma once

#include <pthread.h>

#include <atomic>
#include <functional>
#include <system_error>

#include "base/interface.hpp"

namespace tapsight {

/// A thread with a stack of 8 MB, which is joined by the destructor. Trees are read by recursion, and on macOS a
/// `std::thread` has only 512 KB.
class Thread final : Interface {
 public:
  explicit Thread(std::function<void()> work) : m_work(std::move(work)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{8} << 20U);
    const int error = pthread_create(&m_thread, &attributes, run, this);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
      throw std::system_error(error, std::generic_category(), "cannot start a thread");
    }
  }
  ~Thread() override { pthread_join(m_thread, nullptr); }

  bool has_finished() const { return m_finished; }

 private:
  static void* run(void* self) {
    static_cast<Thread*>(self)->m_work();
    static_cast<Thread*>(self)->m_finished = true;
    return nullptr;
  }

  std::function<void()> m_work;
  std::atomic<bool> m_finished = false;
  pthread_t m_thread{};
};

}  // namespace tapsight
