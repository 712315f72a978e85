#include "platforms/registry.hpp"

#include <set>

#include "base/text.hpp"

namespace tapsight {
namespace {

std::vector<Backend (*)()>& registered_backends() {
  static std::vector<Backend (*)()> registered;
  return registered;
}

/// Returns the backend that the id belongs to, or null.
Result<const Backend*> find_backend(const std::string& id) {
  for (const bool fallback : {false, true}) {
    for (const Backend& backend : all_backends()) {
      if (backend.fallback == fallback && TRY(backend.has_id(id))) {
        return &backend;
      }
    }
  }
  return nullptr;
}

bool backend_has_flag(const std::string& id, bool Backend::*flag) {
  const Backend* backend = find_backend(id).value_or(nullptr);
  return backend != nullptr && backend->*flag;
}

Path session_marker(const Path& folder) {
  return folder / "session";
}

}  // namespace

RegisterBackend::RegisterBackend(Backend (*describe)()) {
  registered_backends().push_back(describe);
}

const std::vector<Backend>& all_backends() {
  static const std::vector<Backend> backends = [] {
    std::vector<Backend> all;
    for (const auto describe : registered_backends()) {
      all.push_back(describe());
    }
    std::ranges::sort(all, {}, &Backend::name);
    return all;
  }();
  return backends;
}

std::vector<std::string> platform_names() {
  std::set<std::string> names;
  for (const Backend& backend : all_backends()) {
    names.emplace(backend.platform);
  }
  return {names.begin(), names.end()};
}

Result<const Backend*> backend_of(const std::string& id) {
  if (const Backend* backend = TRY(find_backend(id))) {
    return backend;
  }
  return fail(Code::no_device, fmt::format("there is no device {}", quote(cut(id, 80))),
              "give an Android serial, a simulator's UDID, wda, or the built-in web or jvm; see tapsight devices");
}

Result<std::string> platform_of(const std::string& id) {
  return std::string(TRY(backend_of(id))->platform);
}

Result<std::string> effective_platform(const std::string& id, const Path& folder) {
  return is_remote(id) ? TRY(TRY(backend_of(id))->describe(id, folder)).platform : platform_of(id);
}

bool is_named_id(const std::string& id, std::string_view name) {
  return id.size() > name.size() + 1 && id.starts_with(name) && id[name.size()] == ':' && escape(id) == id;
}

bool is_built_in(const std::string& id) {
  return backend_has_flag(id, &Backend::built_in);
}

bool is_remote(const std::string& id) {
  return backend_has_flag(id, &Backend::remote);
}

std::string start_command(const std::string& id) {
  return platform_of(id) == "web" ? "tapsight open URL" : "tapsight open FILE.apk";
}

std::string id_of_udid(const std::string& udid) {
  const bool unknown = !udid.empty() && find_backend(udid) == nullptr;
  return unknown ? fmt::format("{}:{}", std::ranges::find(all_backends(), true, &Backend::fallback)->name, udid) : udid;
}

Environment device_environment() {
  Environment environment{{"PATH", environment_value("PATH")}, {"HOME", environment_value("HOME")}};
  for (const Backend& backend : all_backends()) {
    for (const Variable& variable : backend.variables) {
      std::string& value = environment[variable.name];
      if (!variable.is_private) {
        value = environment_value(variable.name);
      }
      if (value.empty()) {
        value = environment_value(variable.alias);
      }
      if (variable.is_program && value.find('/') != std::string::npos) {
        value = std::filesystem::absolute(value);
      }
    }
  }
  return environment;
}

Attached attached_devices(const Environment& environment, bool include_shut_down) {
  Attached attached;
  for (const Backend& backend : all_backends()) {
    if (backend.discover != nullptr) {
      backend.discover(attached, environment, include_shut_down);
    }
  }
  return attached;
}

std::string preferred_device(const Environment& environment) {
  for (const Backend& backend : all_backends()) {
    if (std::string id = backend.preferred == nullptr ? "" : backend.preferred(environment); !id.empty()) {
      return id;
    }
  }
  return {};
}

bool is_in_use(const std::string& id, const Path& folder) {
  const Backend* backend = find_backend(id).value_or(nullptr);
  return backend != nullptr && backend->is_in_use != nullptr && backend->is_in_use(folder);
}

Result<> check_settings(const std::string& id, const Path& folder, const DeviceSettings& settings) {
  const Backend& backend = *TRY(backend_of(id));
  if (settings.headed && !backend.has_window) {
    return fail(Code::usage, "--headed is for the built-in browser", "add --device web");
  }
  return backend.check_settings == nullptr ? Result<>() : backend.check_settings(id, folder, settings);
}

Result<std::unique_ptr<Device>> open_device(const std::string& id, const Path& folder, const DeviceSettings& settings) {
  return TRY(backend_of(id))->open(id, folder, settings);
}

bool is_session(const std::string& id, const Path& folder) {
  return is_remote(id) ? is_in_use(id, folder) : std::filesystem::exists(session_marker(folder));
}

Result<> mark_as_session(const Path& folder) {
  return write_file(session_marker(folder), "");
}

bool unmark_session(const Path& folder) {
  std::error_code ignored;
  return std::filesystem::remove(session_marker(folder), ignored);
}

}  // namespace tapsight
