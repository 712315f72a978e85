#include "backends/ios/private_simulator.hpp"

#include <cstdint>
#include <vector>

#include "base/text.hpp"

namespace tapsight::private_touch {
namespace {

Result<objc::Object> find_booted_device(const objc::Runtime& runtime, const std::string& udid,
                                        const std::string& developer_folder) {
  constexpr uint64_t k_booted = 3;
  objc::Object error = nullptr;
  objc::Object context =
      runtime.send(TRY(runtime.find_class("SimServiceContext")),
                   "sharedServiceContextForDeveloperDir:error:", TRY(runtime.string(developer_folder)), &error);
  objc::Object set = runtime.send(context, "defaultDeviceSetWithError:", &error);
  if (set == nullptr) {
    return runtime.failure("CoreSimulator lists no simulators", error);
  }
  objc::Object key = runtime.send(runtime.send(TRY(runtime.find_class("NSUUID")), "alloc"),
                                  "initWithUUIDString:", TRY(runtime.string(udid)));
  objc::Object device = runtime.send(runtime.send(set, "devicesByUDID"), "objectForKey:", key);
  if (device == nullptr || runtime.send<uint64_t>(device, "state") != k_booted) {
    return fail(Code::device_unavailable, fmt::format("{} is not a booted simulator", escape(udid)));
  }
  return device;
}

Result<std::string> core_simulator_version(const objc::Runtime& runtime) {
  objc::Object bundle =
      runtime.send(TRY(runtime.find_class("NSBundle")), "bundleForClass:", TRY(runtime.find_class("SimDevice")));
  return runtime.text(runtime.send(bundle, "objectForInfoDictionaryKey:", TRY(runtime.string("CFBundleVersion"))));
}

}  // namespace

bool has_input_service(std::string_view core_simulator_version) {
  std::vector<double> parts;
  for (const std::string& part : split(core_simulator_version, '.')) {
    parts.push_back(parse_number(part).value_or(0));
  }
  return parts >= std::vector<double>{1155, 4};
}

Result<std::unique_ptr<Digitizer>> open_digitizer(const std::string& udid, const std::string& developer_folder) {
  const objc::Runtime runtime = TRY(objc::Runtime::load());
  TRY(objc::load_library("/Library/Developer/PrivateFrameworks/CoreSimulator.framework/CoreSimulator"));
  objc::Object device = TRY(find_booted_device(runtime, udid, developer_folder));
  return has_input_service(TRY(core_simulator_version(runtime))) ? open_input_service(runtime, device)
                                                                 : open_indigo(runtime, device, developer_folder);
}

}  // namespace tapsight::private_touch
