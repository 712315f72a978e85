#include "backends/ios/objc_runtime.hpp"

#include <dlfcn.h>

#include "base/text.hpp"

namespace tapsight::objc {

Result<> load_library(const std::string& path) {
  if (dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL) == nullptr) {
    return fail(Code::device_unavailable, "cannot load a library: " + escape(cut(dlerror(), 300)));
  }
  return {};
}

Result<void*> find_symbol(const char* name) {
  void* symbol = dlsym(RTLD_DEFAULT, name);
  if (symbol == nullptr) {
    return fail(Code::unsupported, fmt::format("this Mac's frameworks have no {}", name));
  }
  return symbol;
}

Result<Runtime> Runtime::load() {
  if (!load_library("/usr/lib/libobjc.A.dylib")) {
    return fail(Code::unsupported, "it needs a Mac");
  }
  TRY(load_library("/System/Library/Frameworks/Foundation.framework/Foundation"));
  Runtime runtime;
  runtime.m_send = TRY(find_symbol("objc_msgSend"));
  runtime.m_selector = TRY(find_function<void*(const char*)>("sel_registerName"));
  runtime.m_class = TRY(find_function<Object(const char*)>("objc_getClass"));
  auto* const open_pool = TRY(find_function<void*()>("objc_autoreleasePoolPush"));
  open_pool();
  return runtime;
}

Result<Object> Runtime::find_class(const char* name) const {
  Object found = m_class(name);
  if (found == nullptr) {
    return fail(Code::unsupported, fmt::format("this Mac's frameworks have no class {}", name));
  }
  return found;
}

Result<Object> Runtime::string(const std::string& text) const {
  return send(TRY(find_class("NSString")), "stringWithUTF8String:", text.c_str());
}

std::string Runtime::text(Object string) const {
  const char* bytes = send<const char*>(string, "UTF8String");
  return bytes != nullptr ? bytes : "";
}

Failure Runtime::failure(const std::string& what, Object error) const {
  const std::string cause = text(send(error, "localizedDescription"));
  return fail(Code::device_unavailable, cause.empty() ? what : what + ": " + escape(cause));
}

Result<Callback*> Callback::make(Judge judge) {
  constexpr int k_global = 1 << 28;  // Copying such a block gives the block itself.
  static constexpr Descriptor k_descriptor{0, sizeof(Block)};
  void* isa = TRY(find_symbol("_NSConcreteGlobalBlock"));
  auto* callback = new Callback;
  callback->m_block = {isa, k_global, 0, &invoke, &k_descriptor, callback};
  callback->m_judge = std::move(judge);
  return callback;
}

void Callback::invoke(Block* block, Object argument) {
  Callback& callback = *block->owner;
  const std::scoped_lock lock(callback.m_mutex);
  callback.m_judgement = callback.m_judge(argument);
  callback.m_called.raise();
}

std::optional<std::string> Callback::wait(Instant deadline) {
  m_called.wait_until(deadline);
  const std::scoped_lock lock(m_mutex);
  m_called.reset();
  return std::exchange(m_judgement, std::nullopt);
}

}  // namespace tapsight::objc
