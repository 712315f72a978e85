#include "platforms/ios/simctl/simulator_apps.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "platforms/ios/ios_device.hpp"

namespace tapsight {

Result<std::vector<std::string>> SimulatorApps::list(bool system_too) const {
  const std::string property_list = TRY(m_simctl.run("listapps", {}, m_cancel));
  const Finished converted =
      TRY(m_simctl.xcode().run({"plutil", "-convert", "json", "-o", "-", "-"}, m_cancel, 60s, property_list));
  const Json apps = parse_json(converted.out);
  if (!apps.is_object()) {
    return fail(Code::device_unavailable, "the list of apps cannot be read: " + error_output_of(converted));
  }
  std::vector<std::string> ids;
  for (const auto& app : apps.items()) {
    if (system_too || text_at(app.value(), "ApplicationType") == "User") {
      ids.push_back(app.key());
    }
  }
  return ids;
}

Result<Path> SimulatorApps::container(const std::string& app, const char* kind) const {
  // An id that began with a dash would be taken for an option.
  const Finished found =
      app.starts_with('-') ? Finished{1} : TRY(m_simctl.attempt("get_app_container", {app, kind}, m_cancel));
  return found.status == 0 ? Result<Path>(split(found.out, '\n')[0]) : not_installed(app, TRY(list(true)));
}

Result<pid_t> SimulatorApps::launch(const std::string& app, const Environment& variables) const {
  Environment passed_on;
  for (const auto& [name, value] : variables) {
    passed_on["SIMCTL_CHILD_" + name] = value;
  }
  const Finished launched = TRY(m_simctl.attempt("launch", {app}, m_cancel, 120s, "", passed_on));
  if (pid_t process = 0; launched.status == 0 && RE2::PartialMatch(launched.out, R"(: (\d+))", &process)) {
    return process;
  }
  TRY(container(app, "app"));
  return fail(Code::open_failed, fmt::format("cannot open {}: {}", quote(app), error_output_of(launched)),
              "check that it was built for this simulator");
}

Result<> SimulatorApps::act(const std::string& verb, std::vector<std::string> rest, std::string hint,
                            Millis max_wait) const {
  const Finished finished = TRY(m_simctl.attempt(verb, std::move(rest), m_cancel, max_wait));
  if (finished.status == 0 || finished.error.find("found nothing to terminate") != std::string::npos) {
    return {};
  }
  return fail(Code::open_failed, fmt::format("simctl {} failed: {}", verb, error_output_of(finished)), std::move(hint));
}

Result<> SimulatorApps::open_url(const std::string& url) const {
  return act("openurl", {url}, "check that an installed app takes it: tapsight app list");
}

// simctl has no verb for this, so the app's folders are emptied from outside.
Result<> SimulatorApps::clear(const std::string& app) const {
  const Path data = TRY(container(app, "data"));
  if (data.parent_path() != TRY(m_simctl.row(m_cancel)).data / "Containers/Data/Application") {
    return fail(Code::open_failed, escape(app) + " has no data folder of its own",
                "only an installed app can be cleared");
  }
  TRY(act("terminate", {app}, "tapsight doctor"));
  // The preferences daemon caches them, and would write them back.
  TRY(m_simctl.attempt("spawn", {"defaults", "delete", data / "Library/Preferences" / app}, m_cancel));
  std::error_code ignored;
  for (const char* folder : {"Documents", "Library", "tmp"}) {
    std::filesystem::remove_all(data / folder, ignored);
  }
  for (const char* folder : {"Documents", "Library/Caches", "Library/Preferences", "tmp"}) {
    std::filesystem::create_directories(data / folder, ignored);
  }
  return {};
}

Result<> SimulatorApps::change(const AppChange& change) const {
  using Kind = AppChange::Kind;
  if (change.kind == Kind::install) {
    return act("install", {change.app}, "it takes an .app folder that was built for the simulator", 10min);
  }
  TRY(container(change.app, "app"));  // simctl reports no error for an app that is not installed.
  if (change.kind == Kind::clear) {
    return clear(change.app);
  }
  if (change.kind == Kind::stop || change.kind == Kind::uninstall) {
    return act(change.kind == Kind::stop ? "terminate" : "uninstall", {change.app},
               "the simulator may protect this app");
  }
  return act("privacy", {change.kind == Kind::grant ? "grant" : "revoke", change.permission, change.app},
             "it takes calendar, contacts, location, location-always, photos, microphone, motion, reminders or all");
}

}  // namespace tapsight
