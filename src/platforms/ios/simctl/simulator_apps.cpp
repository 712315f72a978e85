#include "platforms/ios/simctl/simulator_apps.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "platforms/folder_swap.hpp"
#include "platforms/ios/ios_device.hpp"

namespace tapsight {
namespace {

constexpr std::array k_saved_folders = {"Documents", "Library"};

/// Leaves out caches, and the pipes and sockets that libraries such as Realm keep beside their data.
void copy_app_folder(const Path& from, const Path& to, const char* name, std::error_code& error) {
  namespace fs = std::filesystem;
  fs::create_directories(to / name, error);
  for (fs::recursive_directory_iterator entry(from / name, error), end; !error && entry != end;
       entry.increment(error)) {
    const Path relative = entry->path().lexically_relative(from);
    const fs::file_status status = entry->symlink_status(error);
    if (relative == "Library/Caches" || relative == "Library/SplashBoard") {
      entry.disable_recursion_pending();
    } else if (fs::is_directory(status)) {
      fs::create_directory(to / relative, error);
    } else if (!error && !fs::is_other(status)) {
      fs::copy(entry->path(), to / relative, fs::copy_options::copy_symlinks, error);
    }
    if (error) {
      return;
    }
  }
}

Result<> copy_app_folders(const Path& from, const Path& to) {
  std::error_code error;
  std::filesystem::create_directories(to / "Library/Caches", error);
  for (const char* name : k_saved_folders) {
    if (!error && std::filesystem::exists(from / name, error)) {
      copy_app_folder(from, to, name, error);
    }
  }
  return error ? fail_errno("copy " + display_path(from), error.value()) : Result<>();
}

FolderSwap container_swap(const Path& data) {
  return {data, {"Documents", "Library", "tmp"}};
}

void make_standard_folders(const Path& data) {
  std::error_code ignored;
  for (const char* folder : {"Documents", "Library/Caches", "Library/Preferences", "tmp"}) {
    std::filesystem::create_directories(data / folder, ignored);
  }
}

Path preferences_file(const Path& data, const std::string& app) {
  return data / "Library/Preferences" / (app + ".plist");
}

Path old_preferences_file(const FolderSwap& container) {
  return container.work_folder() / "preferences.plist";
}

/// Does nothing if there is no file at `from`.
Result<> copy_preferences(const Path& from, const Path& to) {
  std::error_code ignored;
  return std::filesystem::exists(from, ignored) ? write_file(to, TRY(read_file(from, size_t{1} << 30U))) : Result<>();
}

}  // namespace

Result<std::vector<std::string>> SimulatorApps::list(bool include_system) const {
  const std::string property_list = TRY(m_simctl.run("listapps", {}, m_cancel));
  const ProcessResult converted =
      TRY(m_simctl.xcode().run({"plutil", "-convert", "json", "-o", "-", "-"}, m_cancel, 60s, property_list));
  const Json apps = parse_json(converted.out);
  if (!apps.is_object()) {
    return fail(Code::device_unavailable, "the list of apps cannot be read: " + error_output_of(converted));
  }
  std::vector<std::string> ids;
  for (const auto& app : apps.items()) {
    if (include_system || text_at(app.value(), "ApplicationType") == "User") {
      ids.push_back(app.key());
    }
  }
  return ids;
}

Result<Path> SimulatorApps::container(const std::string& app, const char* kind) const {
  // An id that began with a dash would be taken for an option.
  const ProcessResult found =
      app.starts_with('-') ? ProcessResult{1} : TRY(m_simctl.attempt("get_app_container", {app, kind}, m_cancel));
  return found.status == 0 ? Result<Path>(split(found.out, '\n')[0]) : not_installed(app, TRY(list(true)));
}

Result<pid_t> SimulatorApps::launch(const std::string& app, const Environment& variables,
                                    std::vector<std::string> arguments) const {
  Environment child_variables;
  for (const auto& [name, value] : variables) {
    child_variables["SIMCTL_CHILD_" + name] = value;
  }
  arguments.insert(arguments.begin(), app);
  const ProcessResult launched = TRY(m_simctl.attempt("launch", arguments, m_cancel, 120s, "", child_variables));
  if (pid_t process = 0; launched.status == 0 && RE2::PartialMatch(launched.out, R"(: (\d+))", &process)) {
    return process;
  }
  TRY(container(app, "app"));
  return fail(Code::open_failed, fmt::format("cannot open {}: {}", quote(app), error_output_of(launched)),
              "check that it was built for this simulator");
}

Result<> SimulatorApps::run_checked(const std::string& verb, std::vector<std::string> rest, std::string hint,
                                    Millis max_wait) const {
  const ProcessResult finished = TRY(m_simctl.attempt(verb, std::move(rest), m_cancel, max_wait));
  if (finished.status == 0 || finished.error.find("found nothing to terminate") != std::string::npos) {
    return {};
  }
  return fail(Code::open_failed, fmt::format("simctl {} failed: {}", verb, error_output_of(finished)), std::move(hint));
}

Result<> SimulatorApps::open_url(const std::string& url) const {
  return run_checked("openurl", {url}, "check that an installed app takes it: tapsight app list");
}

Result<Path> SimulatorApps::data_folder(const std::string& app) const {
  Path data = TRY(container(app, "data"));
  if (data.parent_path() != TRY(m_simctl.row(m_cancel)).data / "Containers/Data/Application") {
    return fail(Code::open_failed, escape(app) + " has no data folder of its own",
                "name an app that you have installed");
  }
  return data;
}

Result<SavedData> SimulatorApps::save(const std::string& app, const Path& folder) const {
  const Path data = TRY(data_folder(app));
  TRY(copy_app_folders(data, folder / "container"));
  // The preferences daemon writes to the disk late, so it is asked for what it holds.
  const ProcessResult held =
      TRY(m_simctl.attempt("spawn", {"defaults", "export", data / "Library/Preferences" / app, "-"}, m_cancel));
  if (held.status == 0 && held.out.find("<key>") != std::string::npos) {
    make_standard_folders(folder / "container");
    TRY(write_file(preferences_file(folder / "container", app), held.out));
  }
  return SavedData{app, "the Documents and Library of " + escape(app), "the keychain, app groups or permissions"};
}

/// The preferences daemon caches an app's preferences and would write them back, so they are replaced through it. If
/// there is no file at `source`, the app is left with none.
Result<> SimulatorApps::replace_preferences(const Path& data, const std::string& app, const Path& source) const {
  const Path domain = data / "Library/Preferences" / app;
  TRY(m_simctl.attempt("spawn", {"defaults", "delete", domain}, m_cancel));
  if (std::error_code ignored; std::filesystem::exists(source, ignored)) {
    TRY(copy_preferences(source, preferences_file(data, app)));
    TRY(m_simctl.attempt("spawn", {"defaults", "import", domain, source}, m_cancel));
  }
  return {};
}

Result<> SimulatorApps::load(const std::string& app, const Path& folder) const {
  const Path saved = folder / "container";
  if (std::error_code ignored; !std::filesystem::is_directory(saved, ignored)) {
    return fail(Code::bad_input, display_path(folder) + " is damaged", "save the checkpoint again");
  }
  const Path data = TRY(data_folder(app));
  const FolderSwap container = container_swap(data);
  const Path staged = TRY(container.begin());
  TRY(copy_app_folders(saved, staged));
  make_standard_folders(staged);
  TRY(run_checked("terminate", {app}, "tapsight doctor"));
  TRY(copy_preferences(preferences_file(data, app), old_preferences_file(container)));
  TRY(container.swap());
  TRY(replace_preferences(data, app, preferences_file(saved, app)));
  return container.finish();
}

Result<> SimulatorApps::roll_back(const std::string& app) const {
  const Result<Path> data = data_folder(app);
  if (!data) {  // An app that has gone, or that has no data folder, has nothing to roll back.
    return is_screen_failure(data.error().code) ? Result<>() : Failure(data.error());
  }
  const FolderSwap container = container_swap(*data);
  if (container.is_unfinished()) {
    TRY(run_checked("terminate", {app}, "tapsight doctor"));
    TRY(container.roll_back());
    // Preferences that have no copy yet have not been touched.
    std::error_code ignored;
    if (std::filesystem::exists(old_preferences_file(container), ignored) ||
        !std::filesystem::exists(preferences_file(*data, app), ignored)) {
      TRY(replace_preferences(*data, app, old_preferences_file(container)));
    }
  }
  return container.finish();
}

Result<> SimulatorApps::push(const std::string& app, const std::string& payload) const {
  TRY(container(app, "app"));
  TRY(m_simctl.run("push", {app, "-"}, m_cancel, 60s, payload));
  return {};
}

Result<> SimulatorApps::add_media(const Path& file) const {
  return run_checked("addmedia", {file.string()}, "it takes a picture or a video");
}

// simctl has no verb for this, so the app's folders are emptied from outside.
Result<> SimulatorApps::clear(const std::string& app) const {
  const Path data = TRY(data_folder(app));
  TRY(run_checked("terminate", {app}, "tapsight doctor"));
  TRY(replace_preferences(data, app, {}));
  for (const char* folder : {"Documents", "Library", "tmp"}) {
    remove_path(data / folder);
  }
  make_standard_folders(data);
  return {};
}

Result<> SimulatorApps::change(const AppChange& change) const {
  using Kind = AppChange::Kind;
  if (change.kind == Kind::install) {
    return run_checked("install", {change.app}, "it takes an .app folder that was built for the simulator", 10min);
  }
  TRY(container(change.app, "app"));  // simctl reports no error for an app that is not installed.
  if (change.kind == Kind::clear) {
    return clear(change.app);
  }
  if (change.kind == Kind::stop || change.kind == Kind::uninstall) {
    return run_checked(change.kind == Kind::stop ? "terminate" : "uninstall", {change.app},
                       "the simulator may protect this app");
  }
  if (change.kind == Kind::reset_permissions) {
    return run_checked("privacy", {"reset", "all", change.app}, "tapsight doctor");
  }
  if (change.permission == "camera" || change.permission == "notifications") {
    return {};  // The companion changes these.
  }
  return run_checked(
      "privacy", {change.kind == Kind::grant ? "grant" : "revoke", change.permission, change.app},
      "it takes calendar, camera, contacts, location, location-always, microphone, motion, notifications, photos, "
      "reminders or all");
}

}  // namespace tapsight
