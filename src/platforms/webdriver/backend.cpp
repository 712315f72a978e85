#include "base/text.hpp"
#include "platforms/registry.hpp"
#include "platforms/webdriver/local_appium.hpp"
#include "platforms/webdriver/remote_device.hpp"

namespace tapsight {
namespace {

Result<std::unique_ptr<Device>> open_remote(const std::string& id, const Path& folder, const DeviceSettings& settings) {
  std::unique_ptr<RemoteDevice> device = remote_device(TRY(RemoteSession::load(id, folder)));
  if (settings.environment.empty()) {
    device->end_on_shut_down();
  }
  return device;
}

Result<AttachedDevice> describe_remote(const std::string& id, const Path& folder) {
  const RemoteSession session = TRY(RemoteSession::load(id, folder));
  return AttachedDevice{.id = id,
                        .state = "session",
                        .name = session.info().name + " at " + session.server().origin(),
                        .platform = session.info().platform};
}

/// Checks Node.js and Appium, but only for a user who runs a local Appium.
void check_local_appium(const Path& home, const DoctorContext& doctor) {
  const bool needed = !environment_value("TAPSIGHT_APPIUM").empty() || !LocalAppium::running(home).empty();
  if (needed || LocalAppium::was_ever_started(home)) {
    doctor.report("node", check_node(), needed);
    const Result<std::string> appium = check_appium();
    doctor.report("appium", appium, needed);
    if (appium) {
      doctor.report("drivers", check_appium_drivers(), needed);
    }
  }
}

void check_webdriver(const DoctorContext& doctor) {
  if (const Result<Path> home = doctor.host.state_folder()) {
    check_local_appium(*home, doctor);
  }
  for (const DeviceStatus& device : doctor.host.devices().value_or(std::vector<DeviceStatus>())) {
    if (is_remote(device.id)) {
      const Result<Reply> status = doctor.host.run({"session", "status", "--device", device.id});
      doctor.report("session", status.map([](const Reply& reply) { return reply.text; }), true);
    }
  }
}

Result<std::string> remote_details(const std::string& id, Host& host) {
  return escape(text_at(TRY(host.run({"session", "status", "--device", id})).data, "name"));
}

std::vector<std::string> stop_local_appiums(const Path& home) {
  std::vector<std::string> stopped;
  for (LocalAppium& server : LocalAppium::running(home)) {
    server.stop();
    stopped.push_back("Appium at " + server.url());
  }
  return stopped;
}

const RegisterBackend webdriver_backend([] {
  return Backend{
      .name = "webdriver",
      .platform = "web",
      .ids = "webdriver and webdriver:NAME are the devices of tapsight session.",
      .variables = {{"TAPSIGHT_APPIUM", "The path of appium, for server start, if it is not on PATH."},
                    {.name = "APPIUM_SERVER_URL",
                     .help = "The server for session start. For https, SSL_CERT_FILE, HTTPS_PROXY and NO_PROXY apply.",
                     .is_private = true}},
      .remote = true,
      .has_id = [](const std::string& id) -> Result<bool> {
        return id == k_webdriver_device || is_named_id(id, k_webdriver_device);
      },
      .open = open_remote,
      .is_in_use = RemoteSession::is_saved_in,
      .describe = describe_remote,
      .doctor = check_webdriver,
      .details = remote_details,
      .stop_servers = stop_local_appiums};
});

}  // namespace
}  // namespace tapsight
