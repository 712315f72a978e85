// The digitizer from Xcode 27 on: XPC dictionaries, sent to the simulator's dtuhidd.

#include <cstdint>
#include <thread>

#include "backends/ios/private_simulator.hpp"
#include "base/text.hpp"

namespace tapsight::private_touch {
namespace {

using objc::Object;

constexpr const char* k_service = "com.apple.coredevice.feature.remote.hid.digitizer";

struct Xpc {
  Object (*make_endpoint)(uint32_t, uint64_t, uint64_t);
  Object (*make_connection)(Object);
  void (*allow_simulator)(Object);
  void (*set_handler)(Object, void*);
  void (*resume)(Object);
  void (*send)(Object, Object);
  void (*ask)(Object, Object, Object, void*);
  Object (*make_dictionary)(const char* const*, const Object*, size_t);
  void (*set_value)(Object, const char*, Object);
  void (*set_string)(Object, const char*, const char*);
  void (*set_bool)(Object, const char*, bool);
  void (*set_double)(Object, const char*, double);
  void (*set_unsigned)(Object, const char*, uint64_t);
  const char* (*get_string)(Object, const char*);
  void* (*type_of)(Object);
  void* error_type;

  Object dictionary() const { return make_dictionary(nullptr, nullptr, 0); }

  Object point(Point at) const {
    Object made = dictionary();
    set_double(made, "x", at.x);
    set_double(made, "y", at.y);
    return made;
  }

  Object message(const char* type, Object payload, bool barrier) const {
    Object made = dictionary();
    set_string(made, "messageType", type);
    set_string(made, "featureIdentifier", k_service);
    set_bool(made, "isBarrier", barrier);
    set_value(made, "payload", payload);
    return made;
  }

  /// Empty unless XPC itself made the object, to say that the peer is not there.
  std::string fault_in(Object object) const {
    if (type_of(object) != error_type) {
      return "";
    }
    const char* description = get_string(object, "XPCErrorDescription");
    return description != nullptr ? escape(description) : "an XPC error";
  }
};

template <typename Signature>
Result<> bind_function(Signature*& function, const char* name) {
  function = TRY(objc::find_function<Signature>(name));
  return {};
}

Result<Xpc> load_xpc() {
  Xpc xpc{};
  TRY(bind_function(xpc.make_endpoint, "xpc_endpoint_create_mach_port_4sim"));
  TRY(bind_function(xpc.make_connection, "xpc_connection_create_from_endpoint"));
  TRY(bind_function(xpc.allow_simulator, "xpc_connection_enable_sim2host_4sim"));
  TRY(bind_function(xpc.set_handler, "xpc_connection_set_event_handler"));
  TRY(bind_function(xpc.resume, "xpc_connection_resume"));
  TRY(bind_function(xpc.send, "xpc_connection_send_message"));
  TRY(bind_function(xpc.ask, "xpc_connection_send_message_with_reply"));
  TRY(bind_function(xpc.make_dictionary, "xpc_dictionary_create"));
  TRY(bind_function(xpc.set_value, "xpc_dictionary_set_value"));
  TRY(bind_function(xpc.set_string, "xpc_dictionary_set_string"));
  TRY(bind_function(xpc.set_bool, "xpc_dictionary_set_bool"));
  TRY(bind_function(xpc.set_double, "xpc_dictionary_set_double"));
  TRY(bind_function(xpc.set_unsigned, "xpc_dictionary_set_uint64"));
  TRY(bind_function(xpc.get_string, "xpc_dictionary_get_string"));
  TRY(bind_function(xpc.type_of, "xpc_get_type"));
  xpc.error_type = TRY(objc::find_symbol("_xpc_type_error"));
  return xpc;
}

class ServiceDigitizer final : public Digitizer {
 public:
  ServiceDigitizer(const Xpc& xpc, Object connection, objc::Callback* events)
      : m_xpc(xpc), m_connection(connection), m_events(events) {}

  Result<> send(const Contact& contact) override {
    using enum TouchEvent::Phase;
    Object payload = m_xpc.dictionary();
    m_xpc.set_value(payload, "pointOne", m_xpc.point(contact.points[0]));
    if (contact.points.size() > 1) {
      m_xpc.set_value(payload, "pointTwo", m_xpc.point(contact.points[1]));
    }
    m_xpc.set_unsigned(payload, "eventType", contact.phase == down ? 0 : contact.phase == up ? 2 : 1);
    m_xpc.set_unsigned(payload, "edge", 0);
    m_xpc.set_unsigned(payload, "target", 0);
    m_xpc.send(m_connection, m_xpc.message("IndigoDigitizerEvent", payload, false));
    return {};
  }

  /// The service confirms no touch, and drops those still in flight when its peer leaves.
  Result<> drain() override {
    std::this_thread::sleep_for(80ms);
    const std::string fault = m_events->wait(Clock::now()).value_or("");
    return fault.empty() ? Result<>() : fail(Code::outcome_unknown, "the simulator's input service left: " + fault);
  }

 private:
  Xpc m_xpc;
  Object m_connection;
  objc::Callback* m_events;
};

/// Connecting and sending succeed even if the service cannot run. Only an answer shows that it is there.
Result<> await_service(const Xpc& xpc, Object connection, objc::Callback& answer) {
  constexpr uint64_t k_key_up = 2;
  Object no_key = xpc.dictionary();
  xpc.set_unsigned(no_key, "usageCode", 0);
  xpc.set_unsigned(no_key, "state", k_key_up);
  xpc.ask(connection, xpc.message("IndigoKeyboardButtonEvent", no_key, true), nullptr, answer.block());
  if (const std::string fault = answer.wait(after(4s)).value_or("no answer"); !fault.empty()) {
    return fail(Code::device_unavailable, "the simulator's input service is not running: " + fault);
  }
  std::this_thread::sleep_for(200ms);  // It answers before it has opened its devices.
  return {};
}

Result<std::unique_ptr<Digitizer>> connect_service(const objc::Runtime& runtime, const Xpc& xpc, Object device) {
  Object error = nullptr;
  const auto port = runtime.send<uint32_t>(device, "lookup:error:", TRY(runtime.string(k_service)), &error);
  Object endpoint = port != 0 ? xpc.make_endpoint(port, 0, 0) : nullptr;
  Object connection = endpoint != nullptr ? xpc.make_connection(endpoint) : nullptr;
  if (connection == nullptr) {
    return runtime.failure("the simulator offers no input service", error);
  }
  const auto judge = [xpc](Object object) { return xpc.fault_in(object); };
  objc::Callback* events = TRY(objc::Callback::make(judge));
  xpc.allow_simulator(connection);
  xpc.set_handler(connection, events->block());
  xpc.resume(connection);
  TRY(await_service(xpc, connection, *TRY(objc::Callback::make(judge))));
  return std::make_unique<ServiceDigitizer>(xpc, connection, events);
}

}  // namespace

Result<std::unique_ptr<Digitizer>> open_input_service(const objc::Runtime& runtime, Object device) {
  const Xpc xpc = TRY(load_xpc());
  // Soon after a boot, launchd may be holding the service back for some seconds.
  for (int attempts_left = 2;; --attempts_left) {
    Result<std::unique_ptr<Digitizer>> digitizer = connect_service(runtime, xpc, device);
    if (digitizer || attempts_left == 0) {
      return digitizer;
    }
    std::this_thread::sleep_for(4s);
  }
}

}  // namespace tapsight::private_touch
