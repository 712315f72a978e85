#include "platforms/jvm/app_store.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "platforms/folder_swap.hpp"
#include "platforms/jvm/confinement.hpp"
#include "protocols/uiautomator/uiautomator.hpp"

namespace tapsight {
namespace {

namespace fs = std::filesystem;

constexpr int k_jvm_api_level = 35;
constexpr const char* k_real_device_hint = "start an emulator or attach a phone, and run the same command";

struct NativeFramework {
  const char* library;
  const char* name;
  const char* web_build;
};

/// An app with one of these cannot show anything without it. Other native libraries often serve only one feature.
constexpr auto k_native_frameworks = std::to_array<NativeFramework>({
    {"flutter", "Flutter", "flutter run -d web-server"},
    {"reactnative(jni)?|hermes(vm)?", "React Native", "npx expo start --web"},
    {"unity|il2cpp", "Unity", ""},
    {"monodroid|monosgen-2.0", ".NET", ""},
    {"godot_android", "Godot", ""},
    {"UE4|Unreal", "Unreal", ""},
    {"Qt[56]Core.*", "Qt", ""},
    {"NativeScript", "NativeScript", ""},
    {"SDL[23]", "SDL", ""},
    {"gdx", "libGDX", ""},
});

/// Links are copied as links, so that none leads the copy out of the app's folder.
Result<> copy_app_files(const Path& from, const Path& to) {
  std::error_code error;
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
  return error ? fail_errno("copy " + display_path(from), error.value()) : Result<>();
}

}  // namespace

Result<Apk> read_runnable_apk(const Path& file) {
  Apk apk = TRY(read_apk(file));
  for (const auto& [pattern, name, web_build] : k_native_frameworks) {
    for (const std::string& library : apk.native_libraries) {
      if (RE2::FullMatch(library, fmt::format(R"(lib({})\.so)", pattern))) {
        return fail(Code::unsupported,
                    fmt::format("this is a {} app, and the built-in device cannot run its {}", name, escape(library)),
                    *web_build == '\0' ? k_real_device_hint
                                       : fmt::format("{}; or open its web build: {}", k_real_device_hint, web_build));
      }
    }
  }
  if (apk.min_sdk > k_jvm_api_level) {
    return fail(Code::unsupported,
                fmt::format("the app needs API level {}, and the built-in device has {}", apk.min_sdk, k_jvm_api_level),
                k_real_device_hint);
  }
  if (!apk.debuggable && !can_confine()) {
    return fail(Code::unsupported, "this system cannot keep an app from your files, so only a debuggable build may run",
                "open your own debug build; or " + std::string(k_real_device_hint));
  }
  return apk;
}

std::vector<std::string> AppStore::packages() const {
  std::set<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(m_folder, ignored)) {
    if (fs::exists(entry.path() / "base.apk", ignored)) {
      names.insert(entry.path().filename());
    }
  }
  return {names.begin(), names.end()};
}

Result<> AppStore::check_installed(const std::string& package) const {
  const std::vector<std::string> installed = packages();
  if (std::ranges::count(installed, package) > 0) {
    return {};
  }
  const std::string suggestion = nearest_word(package, installed);
  return fail(Code::not_found, fmt::format("no app {} is installed", quote(cut(package, 100))),
              suggestion.empty() ? "tapsight open FILE.apk" : "did you mean " + suggestion);
}

Result<> AppStore::install(const Path& file, const std::string& package) const {
  const Path folder = folder_of(package);
  std::error_code error;
  fs::create_directories(folder, error);
  fs::copy_file(file, folder / "new.apk", fs::copy_options::overwrite_existing, error);
  if (!error) {
    fs::rename(folder / "new.apk", folder / "base.apk", error);
  }
  forget_screens(package);
  return error ? fail_errno("install " + display_path(file), error.value()) : Result<>();
}

Result<> AppStore::change(const AppChange& change) const {
  switch (change.kind) {
    case AppChange::Kind::stop:
      forget_screens(change.app);
      return {};
    case AppChange::Kind::uninstall:
      remove_path(folder_of(change.app));
      remove_path(browser_folder_of(change.app));
      return {};
    case AppChange::Kind::clear:
      remove_path(folder_of(change.app) / "data");
      remove_path(browser_folder_of(change.app));
      return {};
    default:
      return change_permissions(change);
  }
}

void AppStore::forget_screens(const std::string& package) const {
  remove_path(folder_of(package) / "data/system/task");
}

Result<> AppStore::change_permissions(const AppChange& change) const {
  const Path file = folder_of(change.app) / "data/system/permissions.json";
  std::set<std::string> names = TRY(read_apk(folder_of(change.app) / "base.apk")).permissions;
  if (change.kind != AppChange::Kind::reset_permissions && change.permission != "all") {
    const std::string name = full_permission_name(change.permission);
    if (!names.contains(name)) {
      return fail(Code::open_failed, "the app does not ask for " + escape(name),
                  "it must be a runtime permission in the app's manifest");
    }
    names = {name};
  }
  Json answers = parse_json(read_file(file, size_t{1} << 20U).value_or(""));
  answers = answers.is_object() ? answers : Json::object();
  for (const std::string& name : names) {
    if (change.kind == AppChange::Kind::grant) {
      answers[name] = "granted";
    } else {
      answers.erase(name);
    }
  }
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  return write_file(file, json_line(answers));
}

Result<SavedData> AppStore::save_data(const std::string& package, const Path& checkpoint) const {
  std::error_code ignored;
  fs::create_directories(folder_of(package) / "data", ignored);
  TRY(copy_app_files(folder_of(package) / "data", checkpoint / "data"));
  for (const char* name : {"tmp", "app/cache", "app/code_cache", "system/task"}) {
    remove_path(checkpoint / "data" / name);
  }
  return SavedData{package, "the files, keys and permissions of " + package,
                   "alarms, jobs, notifications or the storage of WebViews"};
}

Result<> AppStore::load_data(const std::string& package, const Path& checkpoint) const {
  const FolderSwap data(folder_of(package), {"data"});
  TRY(copy_app_files(checkpoint / "data", TRY(data.begin()) / "data"));
  TRY(data.swap());
  return data.finish();
}

Result<> AppStore::roll_back_data(const std::string& package) const {
  const FolderSwap data(folder_of(package), {"data"});
  TRY(data.roll_back());
  return data.finish();
}

}  // namespace tapsight
