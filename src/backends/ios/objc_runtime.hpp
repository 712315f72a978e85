#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "base/fd.hpp"
#include "base/result.hpp"

// Objective-C and blocks from plain C++, found at run time, so that this compiles on any system and links nothing.
// Nothing is ever released: the process that uses it lives for one gesture.

namespace tapsight::objc {

using Object = void*;

Result<> load_library(const std::string& path);

/// Looks in every library that is loaded.
Result<void*> find_symbol(const char* name);

template <typename Signature>
Result<Signature*> find_function(const char* name) {
  return reinterpret_cast<Signature*>(TRY(find_symbol(name)));
}

class Runtime {
 public:
  /// Fails anywhere but on a Mac.
  static Result<Runtime> load();

  Result<Object> find_class(const char* name) const;

  /// The types must be exactly the method's. One that does not exist raises an exception, which ends the process.
  template <typename Returned = Object, typename... Arguments>
  Returned send(Object receiver, const char* selector, Arguments... arguments) const {
    return reinterpret_cast<Returned (*)(Object, void*, Arguments...)>(m_send)(receiver, m_selector(selector),
                                                                               arguments...);
  }

  Result<Object> string(const std::string& text) const;

  /// An NSString's text; empty for nil.
  std::string text(Object string) const;

  /// `what`, and then an NSError's description if there is one.
  Failure failure(const std::string& what, Object error) const;

 private:
  void* m_send = nullptr;
  void* (*m_selector)(const char*) = nullptr;
  Object (*m_class)(const char*) = nullptr;
};

/// A block that takes one object, and may be called on any thread.
class Callback {
 public:
  /// Gives the fault that the block's argument stands for, or an empty text.
  using Judge = std::function<std::string(Object)>;

  /// It is never destroyed, since a framework may call it at any later time.
  static Result<Callback*> make(Judge judge);

  void* block() { return &m_block; }

  /// The judgement of the latest call since the last wait. Nothing if no call comes by the deadline.
  std::optional<std::string> wait(Instant deadline);

 private:
  /// The layout in Clang's "Block Implementation Specification".
  struct Descriptor {
    unsigned long reserved;
    unsigned long size;
  };
  struct Block {
    void* isa;
    int flags;
    int reserved;
    void (*invoke)(Block*, Object);
    const Descriptor* descriptor;
    Callback* owner;
  };

  static void invoke(Block* block, Object argument);

  Block m_block{};
  Judge m_judge;
  Cancel m_called;
  std::mutex m_mutex;
  std::optional<std::string> m_judgement;
};

}  // namespace tapsight::objc
