#include "platforms/jvm/app_store.hpp"
#include "platforms/jvm/confinement.hpp"
#include "platforms/jvm/jvm_device.hpp"
#include "platforms/jvm/runtime.hpp"
#include "platforms/registry.hpp"
#include "verbs/spec/host.hpp"

namespace tapsight {
namespace {

Result<Path> install_runtime_with_progress(Host& host) {
  const Environment environment = device_environment();
  if (Path folder = TRY(jvm_runtime_folder(environment)); is_runtime_installed(folder)) {
    return folder;
  }
  bool has_announced = false;
  const auto progress = [&](std::string_view line) {
    if (line.starts_with("Downloading") && !std::exchange(has_announced, true)) {
      host.show("downloading Android for the built-in device; that is needed once, and resumes if it is interrupted");
    }
    host.progress(line);
  };
  return install_jvm_runtime(environment, progress, host.cancel());
}

Result<> prepare_jvm_install(const Path& file, Host& host) {
  TRY(read_runnable_apk(file));
  TRY(install_runtime_with_progress(host));
  return {};
}

Result<std::string> describe_jvm_runtime(const DoctorContext& doctor) {
  const JavaInstall java = TRY(find_java(doctor.environment));
  const Path folder =
      TRY(doctor.downloads ? install_runtime_with_progress(doctor.host) : jvm_runtime_folder(doctor.environment));
  return fmt::format("Java {} at {}; Android {}; {}", java.version, display_path(java.home),
                     is_runtime_installed(folder) ? "is ready" : "is set up on first use, or by doctor --download",
                     can_confine() ? "apps are confined" : "apps cannot be confined, so only debuggable builds run");
}

const RegisterBackend jvm_backend([] {
  return Backend{
      .name = "jvm",
      .platform = "android",
      .ids = "jvm is the built-in Android device; jvm:NAME is another, with apps of its own.",
      .variables = {{.name = "TAPSIGHT_MAVEN_MIRROR",
                     .help = "The Maven repository to download the built-in Android device from.",
                     .is_private = true},
                    {"JAVA_HOME"},
                    {"XDG_CACHE_HOME"}},
      .built_in = true,
      .has_id = [](const std::string& id) -> Result<bool> { return id == "jvm" || is_named_id(id, "jvm"); },
      .open =
          [](const std::string& /*id*/, const Path& folder, const DeviceSettings& settings) {
            return open_jvm_device(folder, settings.environment, settings.may_start);
          },
      .is_in_use = jvm_is_in_use,
      .prepare_install = prepare_jvm_install,
      .describe = [](const std::string& id, const Path& folder) -> Result<AttachedDevice> {
        return AttachedDevice{id, jvm_is_in_use(folder) ? "running" : "stopped", "Android 15 on Java 411x914"};
      },
      .doctor =
          [](const DoctorContext& doctor) { doctor.report("jvm", describe_jvm_runtime(doctor), doctor.downloads); }};
});

}  // namespace
}  // namespace tapsight
