// The digitizer before Xcode 27: SimulatorKit builds each Indigo message, and its client delivers it.

#include <cstdint>
#include <thread>

#include "backends/ios/private_simulator.hpp"
#include "base/text.hpp"

namespace tapsight::private_touch {
namespace {

/// Takes two CGPoints, a target, an NSEventType, the size that the points are divided by, and a screen edge.
using BuildMessage = void*(Point*, Point*, uint32_t, uint64_t, double, double, uint32_t);

class IndigoDigitizer final : public Digitizer {
 public:
  IndigoDigitizer(const objc::Runtime& runtime, objc::Object client, BuildMessage* build, objc::Object queue,
                  objc::Callback* delivered)
      : m_runtime(runtime), m_client(client), m_build(build), m_queue(queue), m_delivered(delivered) {}

  Result<> send(const Contact& contact) override {
    void* message = build(contact);
    if (message == nullptr) {
      return fail(Code::device_unavailable, "SimulatorKit would not build a touch");
    }
    m_runtime.send<void>(m_client, "sendWithMessage:freeWhenDone:completionQueue:completion:", message, true, m_queue,
                         m_delivered->block());
    const std::string fault = m_delivered->wait(after(2s)).value_or("no answer");
    if (!fault.empty()) {
      return fail(Code::outcome_unknown, "the simulator did not confirm a touch: " + escape(fault), {}, Sent::unknown);
    }
    return {};
  }

  /// Each message was confirmed as it went.
  Result<> drain() override { return {}; }

 private:
  /// The builder may decline for some 50 ms after two fingers land. It sends nothing, so asking again is safe.
  void* build(const Contact& contact) const {
    constexpr uint32_t k_touch_screen = 0x32;
    constexpr uint64_t k_mouse_down = 1;  // A move is a further down.
    constexpr uint64_t k_mouse_up = 2;
    for (const Instant deadline = after(250ms);; std::this_thread::sleep_for(5ms)) {
      Point first = contact.points.front();
      Point second = contact.points.back();
      void* message = m_build(&first, contact.points.size() > 1 ? &second : nullptr, k_touch_screen,
                              contact.phase == TouchEvent::Phase::up ? k_mouse_up : k_mouse_down, 1, 1, 0);
      if (message != nullptr || passed(deadline)) {
        return message;
      }
    }
  }

  objc::Runtime m_runtime;
  objc::Object m_client;
  BuildMessage* m_build;
  objc::Object m_queue;
  objc::Callback* m_delivered;
};

}  // namespace

Result<std::unique_ptr<Digitizer>> open_indigo(const objc::Runtime& runtime, objc::Object device,
                                               const std::string& developer_folder) {
  const std::string kit = "/SimulatorKit.framework/SimulatorKit";
  if (!objc::load_library(developer_folder + "/../SharedFrameworks" + kit)) {
    TRY(objc::load_library(developer_folder + "/Library/PrivateFrameworks" + kit));
  }
  auto* const build = TRY(objc::find_function<BuildMessage>("IndigoHIDMessageForMouseNSEvent"));
  auto* const make_queue = TRY(objc::find_function<objc::Object(const char*, void*)>("dispatch_queue_create"));
  objc::Object kind = TRY(runtime.find_class("_TtC12SimulatorKit24SimDeviceLegacyHIDClient"));
  objc::Object error = nullptr;
  objc::Object client = runtime.send(runtime.send(kind, "alloc"), "initWithDevice:error:", device, &error);
  if (client == nullptr) {
    return runtime.failure("SimulatorKit cannot reach the simulator", error);
  }
  objc::Callback* delivered = TRY(objc::Callback::make(
      [runtime](objc::Object fault) { return runtime.text(runtime.send(fault, "localizedDescription")); }));
  return std::make_unique<IndigoDigitizer>(runtime, client, build, make_queue("tapsight.touch", nullptr), delivered);
}

}  // namespace tapsight::private_touch
