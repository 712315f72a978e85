#include "verbs/common/install.hpp"

#include "base/text.hpp"
#include "platforms/registry.hpp"
#include "protocols/apk/apk.hpp"

namespace tapsight {

Result<std::string> device_for_apk(const Arguments& arguments, Host& host) {
  Arguments on_android = arguments;
  on_android.platform = "android";
  Result<std::string> device = host.chosen_device(on_android);
  if (!device && device.error().code == Code::no_device && !arguments.has("--device") &&
      environment_value("TAPSIGHT_DEVICE").empty()) {
    device = std::string(k_built_in_android_device);
  }
  return device;
}

Result<Path> prepare_install(Arguments& arguments, Host& host) {
  Path file = std::filesystem::absolute(path_of_file(arguments.words[0]));
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return fail(Code::bad_input, "there is no file " + quote(arguments.words[0]), "give the app's built file");
  }
  if (!is_android_package_file(file)) {
    return file;
  }
  const std::string device = TRY(device_for_apk(arguments, host));
  const Backend& backend = *TRY(backend_of(device));
  if (backend.prepare_install != nullptr) {
    TRY(backend.prepare_install(file, host));
  }
  arguments.options["--device"] = {device};
  return file;
}

}  // namespace tapsight
