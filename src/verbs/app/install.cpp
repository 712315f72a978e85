#include "verbs/app/install.hpp"

#include "base/text.hpp"
#include "platforms/registry.hpp"
#include "protocols/apk/apk.hpp"

namespace tapsight {

Result<Path> prepare_install(Arguments& arguments, Host& host) {
  const Path file = std::filesystem::absolute(path_of_file(arguments.words[0]));
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return fail(Code::bad_input, "there is no file " + quote(arguments.words[0]), "give the app's built file");
  }
  if (!is_android_package_file(file)) {
    return file;
  }
  Arguments on_android = arguments;
  on_android.platform = "android";
  Result<std::string> device = host.chosen_device(on_android);
  if (!device && device.error().code == Code::no_device && !arguments.has("--device") &&
      environment_value("TAPSIGHT_DEVICE").empty()) {
    device = std::string(k_built_in_android_device);
  }
  const Backend& backend = *TRY(device.and_then(backend_of));
  if (backend.prepare_install != nullptr) {
    TRY(backend.prepare_install(file, host));
  }
  arguments.options["--device"] = {*device};
  return file;
}

}  // namespace tapsight
