#include <quickjs.h>

#include <memory>

#include "base/javascript.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_memory = size_t{256} << 20U;

/// Half the stack of a thread on macOS.
constexpr size_t k_max_stack = size_t{256} << 10U;

std::string text_of(JSContext* context, JSValue value) {
  size_t length = 0;
  const char* bytes = JS_ToCStringLen(context, &length, value);
  std::string text = bytes == nullptr ? "" : std::string(bytes, length);
  JS_FreeCString(context, bytes);
  return text;
}

class QuickJs final : public JavaScript {
 public:
  QuickJs() {
    JS_SetMemoryLimit(m_runtime.get(), k_max_memory);
    JS_SetMaxStackSize(m_runtime.get(), k_max_stack);
    JS_SetInterruptHandler(m_runtime.get(), is_interrupted, this);
    JSContext* context = m_context.get();
    JS_SetContextOpaque(context, this);
    const JSValue global = JS_GetGlobalObject(context);
    JS_SetPropertyStr(context, global, "askHost", JS_NewCFunction(context, ask_host, "askHost", 1));
    JS_FreeValue(context, global);
  }

  bool evaluate(const std::string& code, const Hooks& hooks, std::string& outcome) override {
    JSContext* context = m_context.get();
    m_hooks = &hooks;
    JS_UpdateStackTop(m_runtime.get());
    const JSValue value = JS_Eval(context, code.c_str(), code.size(), "flow", JS_EVAL_TYPE_GLOBAL);
    const bool threw = JS_IsException(value) != 0;
    const JSValue result = threw ? JS_GetException(context) : value;
    outcome = text_of(context, result);
    JS_FreeValue(context, result);
    return !threw;
  }

 private:
  static int is_interrupted(JSRuntime* /*runtime*/, void* self) {
    return static_cast<QuickJs*>(self)->m_hooks->must_stop() ? 1 : 0;
  }

  static JSValue ask_host(JSContext* context, JSValue /*self*/, int /*count*/, JSValue* arguments) {
    const std::string answer =
        static_cast<QuickJs*>(JS_GetContextOpaque(context))->m_hooks->ask(text_of(context, *arguments));
    return JS_NewStringLen(context, answer.data(), answer.size());
  }

  std::unique_ptr<JSRuntime, decltype(&JS_FreeRuntime)> m_runtime{JS_NewRuntime(), JS_FreeRuntime};
  std::unique_ptr<JSContext, decltype(&JS_FreeContext)> m_context{JS_NewContext(m_runtime.get()), JS_FreeContext};
  const Hooks* m_hooks = nullptr;
};

}  // namespace

JavaScript* tapsight_new_javascript() {
  return std::make_unique<QuickJs>().release();
}

}  // namespace tapsight
